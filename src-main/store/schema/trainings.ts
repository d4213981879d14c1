export const trainingsSchema = `
CREATE TABLE studies (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  kind TEXT NOT NULL,
  created_at TEXT NOT NULL,
  dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE
) STRICT;

-- A request to train. It is written before the work starts, so that the work can resume after any stop.
CREATE TABLE trainings (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  created_at TEXT NOT NULL,
  experiment_id INTEGER NOT NULL REFERENCES experiments ON DELETE CASCADE,
  recipe_id INTEGER NOT NULL REFERENCES recipes,
  study_id INTEGER REFERENCES studies ON DELETE CASCADE,
  -- The name under which a study's tables show this training's method.
  arm TEXT,
  state TEXT NOT NULL CHECK (state IN ('queued', 'stopped', 'failed', 'finished')),
  -- The session that has queued it; none after a quit.
  owner TEXT,
  failure TEXT,
  run_id INTEGER UNIQUE REFERENCES runs,
  CHECK ((state = 'finished') = (run_id IS NOT NULL))
) STRICT;

CREATE TABLE curve_points (
  training_id INTEGER NOT NULL REFERENCES trainings ON DELETE CASCADE,
  stage TEXT NOT NULL,
  step INTEGER NOT NULL,
  loss REAL,
  accuracy REAL,
  PRIMARY KEY (training_id, stage, step)
) STRICT;

-- Each series is little-endian float32.
CREATE TABLE exhibit_series (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  kind TEXT NOT NULL,
  class_name TEXT NOT NULL,
  position INTEGER NOT NULL,
  series BLOB NOT NULL,
  PRIMARY KEY (run_id, kind, class_name, position)
) STRICT;
`
