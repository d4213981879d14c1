// A backup is a zip archive of the database and the stored files, under the names that they have in a workspace.
import { createHash } from 'node:crypto'
import type { Report } from '../../jobs/types.ts'

export const BACKUP_EXTENSION = 'wavesift-backup'

const REPORT_INTERVAL_MS = 100

/** Streams files sequentially, reporting progress as a fraction of `totalBytes` and verifying each hash. */
export function createVerifyingCopier(stage: string, totalBytes: number, report: Report) {
  let copiedBytes = 0
  let reportedAt = -Infinity
  const started = performance.now()
  return async function* (chunks: AsyncIterable<Buffer>, check: (hash: string) => void) {
    const hash = createHash('sha256')
    for await (const chunk of chunks) {
      hash.update(chunk)
      copiedBytes += chunk.length
      const elapsed = performance.now() - started
      if (elapsed - reportedAt > REPORT_INTERVAL_MS) {
        reportedAt = elapsed
        const secondsLeft = elapsed > 1000 ? ((totalBytes / copiedBytes - 1) * elapsed) / 1000 : undefined
        report({ stage, fraction: copiedBytes / totalBytes, secondsLeft })
      }
      yield chunk
    }
    check(hash.digest('hex'))
  }
}
