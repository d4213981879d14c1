import type { Scores, Truth } from '../../../src-preload/contract/types/evaluation.ts'
import type { ScoredFrames } from '../../../src-preload/contract/types/methods.ts'
import type { Scoring } from '../../../src-preload/contract/types/runs.ts'
import { InputError } from '../../common/errors.ts'
import {
  commitStagedFile,
  readValues,
  stageValues,
  withScratchDirectory,
  type StagedFile,
} from '../files/storage.ts'
import type { Workspace } from '../types.ts'
import { insertRow, runTransaction } from '../workspace.ts'
export type ScoringKey = Pick<Scoring, 'runId' | 'datasetId' | 'kind'>

/** Only test scorings have `truth` and `classScores`. */
export type ScoringColumns = ScoredFrames & { truth?: Truth }
type ColumnName = keyof ScoringColumns

const COLUMN_TYPES = {
  frame: Int32Array,
  predicted: Int32Array,
  raw: Float32Array,
  calibrated: Float32Array,
  condition: Uint8Array,
  embedding: Float32Array,
  classScores: Float32Array,
  truth: Int32Array,
} satisfies Record<ColumnName, unknown>

const SELECT = `SELECT id, run_id AS runId, dataset_id AS datasetId, recording_id AS recordingId, kind,
  created_at AS createdAt, frame_count AS frameCount FROM scorings`

export const listScorings = ({ db }: Workspace) => db.prepare<[], Scoring>(`${SELECT} ORDER BY id DESC`).all()

export const findScoring = ({ db }: Workspace, { runId, datasetId, kind }: ScoringKey) =>
  db
    .prepare<unknown[], Scoring>(`${SELECT} WHERE run_id = ? AND dataset_id = ? AND kind = ?`)
    .get(runId, datasetId, kind)

export function getScoring({ db }: Workspace, id: number): Scoring {
  const scoring = db.prepare<[number], Scoring>(`${SELECT} WHERE id = ?`).get(id)
  if (!scoring) throw new InputError('Those results are no longer in the workspace.')
  return scoring
}

/** Equal hashes mean equal columns: two scorings of one dataset with one `frame` hash cover the same frames. */
export function getColumnHash({ db }: Workspace, scoringId: number, name: ColumnName): string {
  const hash = db
    .prepare<[number, string], string>('SELECT hash FROM scoring_columns WHERE scoring_id = ? AND name = ?')
    .pluck()
    .get(scoringId, name)
  if (!hash) throw new InputError(`These results have no "${name}" column.`)
  return hash
}

export function readColumn<Name extends ColumnName>(workspace: Workspace, scoringId: number, name: Name) {
  const values = readValues<unknown>(workspace, getColumnHash(workspace, scoringId, name), COLUMN_TYPES[name])
  return values as NonNullable<ScoringColumns[Name]>
}

/** The narrow columns. `embedding`, `classScores` and `truth` are read with `readColumn` when needed. */
export function readScores(workspace: Workspace, scoringId: number): Scores & { frame: Int32Array } {
  return {
    frame: readColumn(workspace, scoringId, 'frame'),
    predicted: readColumn(workspace, scoringId, 'predicted'),
    raw: readColumn(workspace, scoringId, 'raw'),
    calibrated: readColumn(workspace, scoringId, 'calibrated'),
    condition: readColumn(workspace, scoringId, 'condition'),
  }
}

export interface StagedScoring {
  frameCount: number
  columns: Map<string, StagedFile>
}

export async function stageScoring(scratch: string, scored: ScoringColumns): Promise<StagedScoring> {
  const columns = new Map<string, StagedFile>()
  for (const name of Object.keys(COLUMN_TYPES) as ColumnName[]) {
    const values = scored[name]
    if (values) columns.set(name, await stageValues(scratch, values))
  }
  return { frameCount: scored.frame.length, columns }
}

/** Call this in a transaction. */
export function commitStagedScoring(workspace: Workspace, key: ScoringKey, staged: StagedScoring): Scoring {
  const id = insertRow(workspace, 'scorings', {
    run_id: key.runId,
    dataset_id: key.datasetId,
    kind: key.kind,
    created_at: new Date().toISOString(),
    frame_count: staged.frameCount,
  })
  for (const [name, file] of staged.columns) {
    insertRow(workspace, 'scoring_columns', { scoring_id: id, name, hash: commitStagedFile(workspace, file) })
  }
  return getScoring(workspace, id)
}

/** Models and datasets never change, so a scoring that is already there is returned as it is. */
export function addScoring(workspace: Workspace, key: ScoringKey, scored: ScoringColumns): Promise<Scoring> {
  return withScratchDirectory(workspace, async (scratch) => {
    const staged = await stageScoring(scratch, scored)
    return runTransaction(
      workspace,
      () => findScoring(workspace, key) ?? commitStagedScoring(workspace, key, staged),
    )
  })
}
