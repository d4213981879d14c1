export const sampleChangesSchema = `
-- The samples that a recording's verdicts were computed from, as a little-endian CRC-32 for each block.
CREATE TABLE sample_checksums (
  recording_id INTEGER PRIMARY KEY REFERENCES recordings ON DELETE CASCADE,
  -- The sizes and times of its files when the checksums were computed.
  file_version TEXT NOT NULL,
  checksums BLOB NOT NULL
) STRICT;

-- The bursts whose samples have changed since they were labelled.
CREATE TABLE stale_labels (
  recording_id INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
  number INTEGER NOT NULL,
  PRIMARY KEY (recording_id, number)
) STRICT, WITHOUT ROWID;
`
