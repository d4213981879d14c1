export const burstScoringsMigration = `
-- A scoring covers either a dataset's frames or a recording's bursts. For bursts it holds as long as the scan's
-- revision and the run's δ do. Its columns have a row for each frame that the run cut from a burst.
ALTER TABLE scorings ALTER COLUMN dataset_id DROP NOT NULL;
ALTER TABLE scorings ADD COLUMN recording_id INTEGER REFERENCES scans ON DELETE CASCADE;
ALTER TABLE scorings ADD COLUMN scan_revision INTEGER;
ALTER TABLE scorings ADD COLUMN verdict_acceptance REAL;
ALTER TABLE scorings ADD COLUMN frames_hash TEXT REFERENCES files;
-- The burst number of each row, as int32.
ALTER TABLE scorings ADD COLUMN numbers_hash TEXT REFERENCES files;
CREATE UNIQUE INDEX scorings_by_recording ON scorings (recording_id, run_id);

-- Format 1 reviewed bursts through a hidden dataset. Its scoring, map and clusters move to the recording.
UPDATE scorings
SET dataset_id = NULL, recording_id = b.recording_id, scan_revision = b.revision, verdict_acceptance = b.acceptance,
  frames_hash = d.frames_hash, numbers_hash = d.group_hash
FROM burst_sets b JOIN datasets d ON d.id = b.dataset_id
WHERE scorings.dataset_id = b.dataset_id AND scorings.run_id = b.run_id;
DELETE FROM burst_sets;
DROP TABLE burst_sets;
`
