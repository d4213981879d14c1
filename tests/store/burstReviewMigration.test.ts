import Database from 'better-sqlite3'
import { hash } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { getFrameRows } from '../../src-main/queries/frames/rows.ts'
import { getReviewProgress } from '../../src-main/queries/review/progress.ts'
import { listCurrentReviews, openReview } from '../../src-main/queries/review/reviews.ts'
import { getStoredFilePath } from '../../src-main/store/files/layout.ts'
import { createTemporaryContext } from '../support/context.ts'
import { createScratchDirectory } from '../support/examples.ts'
import { copyFixture } from './support.ts'

/** Adds what format 1 stored for a review of the fixture's four bursts, with 25 frames each. */
function addHiddenDataset(directory: string) {
  const db = new Database(join(directory, 'workspace.db'))
  function storeValues(values: Int32Array) {
    const digest = hash('sha256', values)
    mkdirSync(dirname(getStoredFilePath(directory, digest)), { recursive: true })
    writeFileSync(getStoredFilePath(directory, digest), values)
    db.prepare('INSERT INTO files VALUES (?, ?)').run(digest, values.byteLength)
    return digest
  }
  const listFrames = (...numbers: number[]) =>
    Int32Array.from(
      numbers.flatMap((number) => Array.from({ length: 25 }, (_, index) => 25 * (number - 1) + index)),
    )
  db.exec(`
    INSERT INTO datasets SELECT 9, 'the bursts of band', created_at, origin, frame_count, frame_length, frames_hash,
      label_hash, snr_hash, '${storeValues(listFrames(1, 2, 3, 4).map((frame) => 1 + frame / 25))}' FROM datasets WHERE id = 2;
    INSERT INTO burst_sets SELECT 9, 1, 1, revision, 0.7 FROM scans;
    INSERT INTO scorings SELECT 9, 1, 9, kind, created_at, frame_count FROM scorings WHERE id = 2;
    INSERT INTO scoring_columns SELECT 9, name, hash FROM scoring_columns WHERE scoring_id = 2;
    INSERT INTO reviews VALUES (9, 9, 0.7);
    INSERT INTO review_clusters VALUES (9, 0, '${storeValues(listFrames(4, 2))}'), (9, 1, '${storeValues(listFrames(3))}');`)
  db.close()
  return directory
}

const scratch = createScratchDirectory()

test('a format 1 review of bursts keeps its clusters and labels, and loses its hidden dataset', () => {
  const { workspace, close } = createTemporaryContext(
    addHiddenDataset(copyFixture(join(scratch, 'workspace'))),
  )
  onTestFinished(close)
  expect(workspace.db.prepare('SELECT id FROM datasets ORDER BY id').pluck().all()).toEqual([1, 2])
  expect(workspace.db.pragma('foreign_key_check')).toEqual([])
  expect(listCurrentReviews(workspace)[0]).toMatchObject({ id: 9, datasetId: null, recordingId: 1 })
  expect(openReview(workspace, 9).clusters.map((members) => [...members])).toEqual([[4, 2], [3]])
  expect(getReviewProgress(workspace, 9).labels).toEqual([{ label: { kind: 'noise', name: '' }, frames: 1 }])
  const rows = getFrameRows(workspace, {
    recordingId: 1,
    frames: [1, 2],
    scoringIds: [9],
    acceptance: 0.7,
    reveal: false,
  })
  expect(rows.map(({ burst, answers }) => [burst.number, answers[0].verdict])).toEqual([
    [1, 'known'],
    [2, 'unknown'],
  ])
})
