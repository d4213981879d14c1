export const burstsSchema = `
-- The state of the work on one recording. No run means the starter model; no sensitivity, that it was never scanned.
CREATE TABLE scans (
  recording_id INTEGER PRIMARY KEY REFERENCES recordings ON DELETE CASCADE,
  run_id INTEGER REFERENCES runs ON DELETE SET NULL,
  sensitivity TEXT,
  -- Numbers are never used twice, because the label log names bursts by them.
  last_number INTEGER NOT NULL DEFAULT 0,
  -- Counts the changes to its bursts.
  revision INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Frequencies are in cycles a sample from the centre, so that they hold whatever the rate is said to be.
CREATE TABLE bursts (
  recording_id INTEGER NOT NULL REFERENCES scans ON DELETE CASCADE,
  number INTEGER NOT NULL,
  sample_start INTEGER NOT NULL,
  sample_count INTEGER NOT NULL CHECK (sample_count > 0),
  lower REAL NOT NULL,
  upper REAL NOT NULL CHECK (upper > lower),
  -- The box as the detector found it; null for one that the analyst drew.
  found_start INTEGER,
  found_count INTEGER,
  found_lower REAL,
  found_upper REAL,
  -- What the analyst states in place of a measurement.
  stated_centre REAL,
  stated_bandwidth REAL,
  stated_symbol_rate REAL,
  stated_snr_db REAL,
  -- A deleted burst keeps its row, so that a rescan does not bring it back.
  deleted INTEGER NOT NULL CHECK (deleted IN (0, 1)),
  PRIMARY KEY (recording_id, number)
) STRICT;

-- A run's answer on a burst as it is now. Changing the burst removes its answers.
CREATE TABLE burst_verdicts (
  id INTEGER PRIMARY KEY,
  recording_id INTEGER NOT NULL,
  number INTEGER NOT NULL,
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  acceptance REAL NOT NULL,
  verdict TEXT NOT NULL,
  nearest TEXT NOT NULL,
  score REAL NOT NULL,
  reason TEXT NOT NULL,
  centre REAL NOT NULL,
  bandwidth REAL NOT NULL,
  symbol_rate REAL,
  snr_db REAL,
  UNIQUE (recording_id, number, run_id),
  FOREIGN KEY (recording_id, number) REFERENCES bursts ON DELETE CASCADE
) STRICT;

CREATE TABLE burst_votes (
  verdict_id INTEGER NOT NULL REFERENCES burst_verdicts ON DELETE CASCADE,
  position INTEGER NOT NULL,
  class_name TEXT NOT NULL,
  frames INTEGER NOT NULL,
  PRIMARY KEY (verdict_id, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE burst_warnings (
  verdict_id INTEGER NOT NULL REFERENCES burst_verdicts ON DELETE CASCADE,
  position INTEGER NOT NULL,
  message TEXT NOT NULL,
  PRIMARY KEY (verdict_id, position)
) STRICT, WITHOUT ROWID;

-- A recording's bursts as frames for one run, for review: a dataset outside the library whose groups are burst
-- numbers. It has no labels of its own and can be made again.
CREATE TABLE burst_sets (
  dataset_id INTEGER PRIMARY KEY REFERENCES datasets ON DELETE CASCADE,
  recording_id INTEGER NOT NULL REFERENCES scans ON DELETE CASCADE,
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  revision INTEGER NOT NULL,
  acceptance REAL NOT NULL,
  UNIQUE (recording_id, run_id)
) STRICT;

CREATE TRIGGER burst_sets_own_their_frames AFTER DELETE ON burst_sets
BEGIN DELETE FROM datasets WHERE id = old.dataset_id; END;
`
