export const demodulationSchema = `
-- What the analyst states in place of the demodulator's choices. It outlives changes to the burst's box.
CREATE TABLE demodulation_overrides (
  recording_id INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
  number INTEGER NOT NULL,
  modulation TEXT,
  symbol_rate REAL CHECK (symbol_rate > 0),
  threshold REAL,
  line_code TEXT,
  PRIMARY KEY (recording_id, number)
) STRICT, WITHOUT ROWID;
`
