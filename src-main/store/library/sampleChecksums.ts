import type { Workspace } from '../types.ts'

export interface SampleChecksums {
  fileVersion: string
  checksums: Uint32Array
}

/** Undefined until the recording is first scanned. */
export function findSampleChecksums({ db }: Workspace, recordingId: number): SampleChecksums | undefined {
  const row = db
    .prepare<[number], { fileVersion: string; bytes: Buffer }>(
      'SELECT file_version AS fileVersion, checksums AS bytes FROM sample_checksums WHERE recording_id = ?',
    )
    .get(recordingId)
  return row && { fileVersion: row.fileVersion, checksums: new Uint32Array(new Uint8Array(row.bytes).buffer) }
}

/** Call this in a transaction. `fingerprint` is that of the same samples. */
export function saveSampleChecksums(
  { db }: Workspace,
  recordingId: number,
  { fileVersion, checksums, fingerprint }: SampleChecksums & { fingerprint: string },
): void {
  const bytes = new Uint8Array(checksums.buffer, checksums.byteOffset, checksums.byteLength)
  db.prepare('INSERT OR REPLACE INTO sample_checksums VALUES (?, ?, ?)').run(recordingId, fileVersion, bytes)
  db.prepare('UPDATE recordings SET fingerprint = ? WHERE id = ?').run(fingerprint, recordingId)
}

export function deleteSampleChecksums({ db }: Workspace, recordingId: number): void {
  db.prepare('DELETE FROM sample_checksums WHERE recording_id = ?').run(recordingId)
}
