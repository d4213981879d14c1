import { InputError } from '../../common/errors.ts'
import { commitStagedFile, readValues, stageValues, withScratchDirectory } from '../files/storage.ts'
import type { Workspace } from '../types.ts'
import { insertRow, runTransaction } from '../workspace.ts'

const findMapHash = ({ db }: Workspace, scoringId: number) =>
  db.prepare<[number], string>('SELECT places_hash FROM maps WHERE scoring_id = ?').pluck().get(scoringId)

export const hasMap = (workspace: Workspace, scoringId: number) =>
  findMapHash(workspace, scoringId) !== undefined

export function readMap(workspace: Workspace, scoringId: number): Float32Array {
  const hash = findMapHash(workspace, scoringId)
  if (!hash) throw new InputError('These frames have not been mapped yet.')
  return readValues(workspace, hash, Float32Array)
}

export function addMap(workspace: Workspace, scoringId: number, coordinates: Float32Array): Promise<void> {
  return withScratchDirectory(workspace, async (scratch) => {
    const file = await stageValues(scratch, coordinates)
    runTransaction(workspace, () => {
      if (hasMap(workspace, scoringId)) return
      insertRow(workspace, 'maps', { scoring_id: scoringId, places_hash: commitStagedFile(workspace, file) })
    })
  })
}
