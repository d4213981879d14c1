export const reviewSchema = `
-- Where each frame of a scoring lies on its 2-D map, as float32 pairs.
CREATE TABLE maps (
  scoring_id INTEGER PRIMARY KEY REFERENCES scorings ON DELETE CASCADE,
  places_hash TEXT NOT NULL REFERENCES files
) STRICT;

-- The rejects of a scoring at one δ, in clusters. Clustering again replaces the row.
CREATE TABLE reviews (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  scoring_id INTEGER NOT NULL UNIQUE REFERENCES scorings ON DELETE CASCADE,
  acceptance REAL NOT NULL
) STRICT;

-- Members are int32 positions in the dataset, from the most typical to the edge.
CREATE TABLE review_clusters (
  review_id INTEGER NOT NULL REFERENCES reviews ON DELETE CASCADE,
  position INTEGER NOT NULL,
  members_hash TEXT NOT NULL REFERENCES files,
  PRIMARY KEY (review_id, position)
) STRICT;

-- The label log. Labels belong to a dataset's frames or a recording's bursts, and outlive any run.
-- An undo is one more entry.
CREATE TABLE label_entries (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  dataset_id INTEGER REFERENCES datasets ON DELETE CASCADE,
  recording_id INTEGER REFERENCES recordings ON DELETE CASCADE CHECK ((dataset_id IS NULL) <> (recording_id IS NULL)),
  created_at TEXT NOT NULL,
  author TEXT NOT NULL,
  action TEXT NOT NULL,
  target_id INTEGER REFERENCES label_entries ON DELETE CASCADE,
  note TEXT NOT NULL
) STRICT;
CREATE INDEX label_entries_by_dataset ON label_entries (dataset_id);
CREATE INDEX label_entries_by_recording ON label_entries (recording_id);
CREATE INDEX label_entries_by_target ON label_entries (target_id);

-- The frames, or burst numbers, that an entry took from one label to another, as ascending int32. No kind means no label.
CREATE TABLE label_changes (
  entry_id INTEGER NOT NULL REFERENCES label_entries ON DELETE CASCADE,
  old_kind TEXT,
  old_name TEXT,
  new_kind TEXT,
  new_name TEXT,
  frames BLOB NOT NULL
) STRICT;
CREATE INDEX label_changes_by_entry ON label_changes (entry_id);

CREATE TRIGGER label_entries_are_final BEFORE UPDATE ON label_entries
BEGIN SELECT RAISE(ABORT, 'The label log only grows.'); END;
CREATE TRIGGER label_changes_are_final BEFORE UPDATE ON label_changes
BEGIN SELECT RAISE(ABORT, 'The label log only grows.'); END;
CREATE TRIGGER label_entries_stay BEFORE DELETE ON label_entries
WHEN EXISTS (SELECT 1 FROM datasets WHERE id = old.dataset_id)
  OR EXISTS (SELECT 1 FROM recordings WHERE id = old.recording_id)
BEGIN SELECT RAISE(ABORT, 'The label log only grows.'); END;
CREATE TRIGGER label_changes_stay BEFORE DELETE ON label_changes
WHEN EXISTS (SELECT 1 FROM label_entries WHERE id = old.entry_id)
BEGIN SELECT RAISE(ABORT, 'The label log only grows.'); END;

-- How a child run was taught.
CREATE TABLE learnings (
  run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
  mode TEXT NOT NULL,
  source TEXT NOT NULL,
  author TEXT NOT NULL,
  seconds REAL NOT NULL
) STRICT;

CREATE TABLE learning_lessons (
  run_id INTEGER NOT NULL REFERENCES learnings ON DELETE CASCADE,
  class_name TEXT NOT NULL,
  frames INTEGER NOT NULL
) STRICT;

-- Of so many frames that were not taught, how many the parent and the child got right.
CREATE TABLE learning_figures (
  run_id INTEGER NOT NULL REFERENCES learnings ON DELETE CASCADE,
  measure TEXT NOT NULL,
  class_name TEXT,
  frames INTEGER NOT NULL,
  parent_hits INTEGER NOT NULL,
  child_hits INTEGER NOT NULL
) STRICT;

-- The latest adoption in a family of runs names the one in use. A rollback adopts an ancestor.
CREATE TABLE adoptions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  created_at TEXT NOT NULL,
  author TEXT NOT NULL
) STRICT;
`
