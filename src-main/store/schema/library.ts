export const librarySchema = `
CREATE TABLE datasets (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE,
  created_at TEXT NOT NULL,
  origin TEXT NOT NULL,
  frame_count INTEGER NOT NULL,
  frame_length INTEGER NOT NULL,
  frames_hash TEXT NOT NULL REFERENCES files,
  label_hash TEXT NOT NULL REFERENCES files,
  snr_hash TEXT NOT NULL REFERENCES files,
  group_hash TEXT NOT NULL REFERENCES files
) STRICT;

CREATE TABLE dataset_classes (
  dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
  position INTEGER NOT NULL,
  name TEXT NOT NULL,
  PRIMARY KEY (dataset_id, position)
) STRICT;

CREATE TABLE dataset_findings (
  dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
  position INTEGER NOT NULL,
  kind TEXT NOT NULL,
  class_name TEXT,
  message TEXT NOT NULL,
  PRIMARY KEY (dataset_id, position)
) STRICT;

-- A recording stays where it is. The chosen_ columns are the analyst's choices, null where the file decides.
CREATE TABLE recordings (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE,
  created_at TEXT NOT NULL,
  path TEXT,
  -- In place of a path, for a recording that Wavesift generated.
  file_hash TEXT REFERENCES files CHECK ((path IS NULL) <> (file_hash IS NULL)),
  fingerprint TEXT NOT NULL,
  format TEXT NOT NULL,
  sample_count INTEGER NOT NULL,
  sample_rate REAL,
  center_frequency REAL,
  chosen_member TEXT,
  chosen_samples TEXT,
  chosen_datatype TEXT,
  chosen_decimal TEXT,
  chosen_channel TEXT,
  chosen_rate REAL,
  chosen_center REAL,
  chosen_swap_iq INTEGER NOT NULL CHECK (chosen_swap_iq IN (0, 1))
) STRICT;
`
