export const runsSchema = `
CREATE TABLE experiments (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
  protocol TEXT NOT NULL,
  snr_low REAL,
  snr_high REAL,
  calibration_share REAL NOT NULL,
  test_share REAL NOT NULL,
  training_fraction REAL,
  acceptance REAL NOT NULL,
  seed INTEGER NOT NULL
) STRICT;

CREATE TABLE experiment_classes (
  experiment_id INTEGER NOT NULL REFERENCES experiments ON DELETE CASCADE,
  role TEXT NOT NULL CHECK (role IN ('known', 'unknown')),
  position INTEGER NOT NULL,
  name TEXT NOT NULL,
  PRIMARY KEY (experiment_id, role, position)
) STRICT;

CREATE TABLE recipes (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  method TEXT NOT NULL,
  budget TEXT NOT NULL,
  backbone TEXT NOT NULL,
  objective TEXT NOT NULL,
  scorer TEXT NOT NULL
) STRICT;

CREATE TABLE recipe_settings (
  recipe_id INTEGER NOT NULL REFERENCES recipes ON DELETE CASCADE,
  part TEXT NOT NULL,
  name TEXT NOT NULL,
  number REAL,
  text TEXT,
  flag INTEGER,
  CHECK ((number IS NOT NULL) + (text IS NOT NULL) + (flag IS NOT NULL) = 1),
  PRIMARY KEY (recipe_id, part, name)
) STRICT;

-- A finished model. Only its name and its operating point ever change.
CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  created_at TEXT NOT NULL,
  origin TEXT NOT NULL,
  parent_id INTEGER REFERENCES runs CHECK (parent_id < id),
  experiment_id INTEGER REFERENCES experiments,
  recipe_id INTEGER NOT NULL REFERENCES recipes,
  model_hash TEXT NOT NULL REFERENCES files,
  frame_length INTEGER NOT NULL,
  parameters INTEGER NOT NULL,
  acceptance REAL NOT NULL
) STRICT;

CREATE TABLE run_classes (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  position INTEGER NOT NULL,
  name TEXT NOT NULL,
  PRIMARY KEY (run_id, position)
) STRICT;

CREATE TABLE run_metrics (
  run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
  accuracy REAL NOT NULL,
  auroc REAL,
  oscr REAL,
  tnr REAL,
  tpr REAL NOT NULL,
  ccr REAL NOT NULL,
  precision REAL NOT NULL,
  recall REAL NOT NULL,
  f1 REAL NOT NULL
) STRICT;

CREATE TABLE run_costs (
  run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
  train_frames INTEGER NOT NULL,
  calibration_frames INTEGER NOT NULL,
  test_frames INTEGER NOT NULL,
  train_seconds REAL NOT NULL,
  score_seconds REAL NOT NULL,
  backend TEXT NOT NULL,
  device TEXT NOT NULL,
  precision TEXT NOT NULL,
  device_reason TEXT NOT NULL
) STRICT;

CREATE TABLE run_versions (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  component TEXT NOT NULL,
  version TEXT NOT NULL,
  PRIMARY KEY (run_id, component)
) STRICT;

-- A run's answers on its own test frames, or on a whole dataset that it was applied to.
CREATE TABLE scorings (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
  kind TEXT NOT NULL,
  created_at TEXT NOT NULL,
  frame_count INTEGER NOT NULL,
  UNIQUE (run_id, dataset_id, kind)
) STRICT;

-- Each column is one file of little-endian numbers.
CREATE TABLE scoring_columns (
  scoring_id INTEGER NOT NULL REFERENCES scorings ON DELETE CASCADE,
  name TEXT NOT NULL,
  hash TEXT NOT NULL REFERENCES files,
  PRIMARY KEY (scoring_id, name)
) STRICT;
CREATE INDEX scoring_columns_by_hash ON scoring_columns (hash);
`
