/** A file lives for as long as a foreign key points to its row. */
export const filesSchema = `
CREATE TABLE files (
  hash TEXT PRIMARY KEY CHECK (length(hash) = 64 AND hash NOT GLOB '*[^0-9a-f]*'),
  bytes INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
`
