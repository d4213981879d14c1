export const surveysSchema = `
-- A survey's captures are recordings, which the library lists only once the analyst opens one.
ALTER TABLE recordings ADD COLUMN is_listed INTEGER NOT NULL DEFAULT 1 CHECK (is_listed IN (0, 1));
CREATE INDEX recordings_by_path ON recordings (path);

CREATE TABLE surveys (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE,
  created_at TEXT NOT NULL,
  notes TEXT NOT NULL DEFAULT '',
  baseline_id INTEGER REFERENCES surveys ON DELETE SET NULL CHECK (baseline_id <> id),
  acceptance REAL NOT NULL,
  run_id INTEGER REFERENCES runs ON DELETE SET NULL,
  -- The session that is scanning. If that session has ended, the scan was interrupted.
  scan_owner TEXT,
  -- Counts the changes to its captures.
  revision INTEGER NOT NULL DEFAULT 0,
  -- The state of this survey, and of its baseline, from which survey_signals was computed.
  content_key TEXT,
  baseline_key TEXT
) STRICT;

CREATE TABLE survey_sources (
  survey_id INTEGER NOT NULL REFERENCES surveys ON DELETE CASCADE,
  path TEXT NOT NULL,
  PRIMARY KEY (survey_id, path)
) STRICT, WITHOUT ROWID;

-- With an extension, a value for the files that leave the option open. With '*', a value for every file.
CREATE TABLE survey_read_options (
  survey_id INTEGER NOT NULL REFERENCES surveys ON DELETE CASCADE,
  extension TEXT NOT NULL,
  option TEXT NOT NULL,
  value ANY NOT NULL,
  PRIMARY KEY (survey_id, extension, option)
) STRICT, WITHOUT ROWID;

CREATE TABLE survey_captures (
  id INTEGER PRIMARY KEY,
  survey_id INTEGER NOT NULL REFERENCES surveys ON DELETE CASCADE,
  path TEXT NOT NULL,
  extension TEXT NOT NULL,
  -- The sizes and modification times of its files when it was queued.
  file_stamp TEXT NOT NULL,
  state TEXT NOT NULL CHECK (state IN ('pending', 'scanned', 'failed', 'ambiguous')),
  message TEXT,
  -- A Question as JSON, if the state is 'ambiguous'.
  question TEXT,
  recording_id INTEGER REFERENCES recordings ON DELETE CASCADE,
  sha256 TEXT,
  start_time REAL,
  time_source TEXT,
  -- One a line.
  warnings TEXT NOT NULL DEFAULT '',
  -- The state of the recording from which its signatures were computed.
  signature_key TEXT,
  UNIQUE (survey_id, path)
) STRICT;
CREATE INDEX survey_captures_by_survey ON survey_captures (survey_id);
CREATE INDEX survey_captures_by_recording ON survey_captures (recording_id);

-- A burst in physical units, with an id that is unique across recordings. Times are in milliseconds since 1970.
CREATE TABLE burst_signatures (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  recording_id INTEGER NOT NULL,
  number INTEGER NOT NULL,
  time REAL NOT NULL,
  frequency_hz REAL,
  is_radio_frequency INTEGER NOT NULL CHECK (is_radio_frequency IN (0, 1)),
  duration_seconds REAL,
  snr_db REAL,
  signature BLOB NOT NULL,
  -- A PNG as a data URL, rendered on first use.
  thumbnail TEXT,
  UNIQUE (recording_id, number),
  FOREIGN KEY (recording_id, number) REFERENCES bursts ON DELETE CASCADE
) STRICT;

-- A 'named' type is in the library and is matched. A 'group' only holds the bursts that the analyst put together.
-- A deleted type keeps its row, for undo. With a run_id, it applies only to the surveys made with that run.
CREATE TABLE signal_types (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  kind TEXT NOT NULL CHECK (kind IN ('named', 'group', 'clutter', 'deleted')),
  name TEXT NOT NULL,
  notes TEXT NOT NULL,
  run_id INTEGER
) STRICT;
INSERT INTO signal_types VALUES (0, 'clutter', 'Clutter', '', NULL);

-- It has its own copy of the signature, so that the library outlives the captures. No type means no label.
CREATE TABLE signal_labels (
  id INTEGER PRIMARY KEY,
  recording_id INTEGER REFERENCES recordings ON DELETE SET NULL,
  number INTEGER,
  type_id INTEGER REFERENCES signal_types,
  role TEXT NOT NULL CHECK (role IN ('confirmed', 'member', 'doubtful')),
  is_example INTEGER NOT NULL DEFAULT 0 CHECK (is_example IN (0, 1)),
  origin TEXT NOT NULL,
  signature BLOB NOT NULL,
  UNIQUE (recording_id, number)
) STRICT;
CREATE INDEX signal_labels_by_type ON signal_labels (type_id, is_example);

-- The log of signal types and labels. An undo or a redo has no changes of its own: it applies those of its target.
CREATE TABLE signal_entries (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  created_at TEXT NOT NULL,
  author TEXT NOT NULL,
  action TEXT NOT NULL CHECK (action IN ('edit', 'undo', 'redo')),
  target_id INTEGER REFERENCES signal_entries,
  description TEXT NOT NULL
) STRICT;

CREATE TABLE signal_type_changes (
  entry_id INTEGER NOT NULL REFERENCES signal_entries,
  type_id INTEGER NOT NULL REFERENCES signal_types,
  old_kind TEXT NOT NULL,
  old_name TEXT NOT NULL,
  old_notes TEXT NOT NULL,
  new_kind TEXT NOT NULL,
  new_name TEXT NOT NULL,
  new_notes TEXT NOT NULL
) STRICT;
CREATE INDEX signal_type_changes_by_entry ON signal_type_changes (entry_id);

-- label_ids is a JSON array.
CREATE TABLE signal_label_changes (
  entry_id INTEGER NOT NULL REFERENCES signal_entries,
  old_type_id INTEGER REFERENCES signal_types,
  old_role TEXT NOT NULL,
  new_type_id INTEGER REFERENCES signal_types,
  new_role TEXT NOT NULL,
  label_ids TEXT NOT NULL
) STRICT;
CREATE INDEX signal_label_changes_by_entry ON signal_label_changes (entry_id);

CREATE TRIGGER signal_entries_are_final BEFORE UPDATE ON signal_entries
BEGIN SELECT RAISE(ABORT, 'The signal log only grows.'); END;
CREATE TRIGGER signal_entries_stay BEFORE DELETE ON signal_entries
BEGIN SELECT RAISE(ABORT, 'The signal log only grows.'); END;

-- A survey's table, which is computed from the tables above and replaced as a whole.
CREATE TABLE survey_signals (
  survey_id INTEGER NOT NULL REFERENCES surveys ON DELETE CASCADE,
  number INTEGER NOT NULL,
  type_id INTEGER REFERENCES signal_types,
  baseline_number INTEGER,
  modulation TEXT,
  line_code TEXT,
  bandwidth_hz REAL,
  symbol_rate_hz REAL,
  deviation_hz REAL,
  packet_seconds REAL,
  repeat_count REAL,
  repeat_period_seconds REAL,
  frequency_hz REAL,
  is_radio_frequency INTEGER NOT NULL,
  duration_seconds REAL,
  snr_db REAL,
  burst_count INTEGER NOT NULL,
  capture_count INTEGER NOT NULL,
  doubtful_count INTEGER NOT NULL,
  first_seen REAL NOT NULL,
  last_seen REAL NOT NULL,
  medoid_id INTEGER NOT NULL,
  -- Ids of burst_signatures as int32. The members go from the best fit to the doubtful ones, with float32 scores.
  example_ids BLOB NOT NULL,
  member_ids BLOB NOT NULL,
  member_scores BLOB NOT NULL,
  -- For each point of the activity chart, as float64: burst id, time, frequency, is_radio_frequency.
  activity BLOB NOT NULL,
  PRIMARY KEY (survey_id, number)
) STRICT;
`
