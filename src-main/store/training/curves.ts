import type { Progress } from '../../../src-preload/contract/types/methods.ts'
import type { Curve } from '../../../src-preload/contract/types/runs.ts'
import type { Workspace } from '../types.ts'
import { runTransaction } from '../workspace.ts'

export type CurvePoint = NonNullable<Progress['point']> & { stage: string }

/** A resumed training repeats the steps since its checkpoint, and their points replace the earlier ones. */
export function addCurvePoints(workspace: Workspace, trainingId: number, points: CurvePoint[]): void {
  const add = workspace.db.prepare(
    `INSERT INTO curve_points SELECT id, ?, ?, ?, ? FROM trainings WHERE id = ?
    ON CONFLICT DO UPDATE SET loss = excluded.loss, accuracy = excluded.accuracy`,
  )
  runTransaction(workspace, () => {
    for (const { stage, step, loss, accuracy } of points)
      add.run(stage, step, loss, accuracy ?? null, trainingId)
  })
}

/** In the order in which the stages began. */
export function readTrainingCurves({ db }: Workspace, trainingId: number): Curve[] {
  const points = db.prepare<[number, string], Curve['points'][number]>(
    'SELECT step, loss, accuracy FROM curve_points WHERE training_id = ? AND stage = ? ORDER BY step',
  )
  return db
    .prepare<[number], string>(
      'SELECT stage FROM curve_points WHERE training_id = ? GROUP BY stage ORDER BY min(rowid)',
    )
    .pluck()
    .all(trainingId)
    .map((stage) => ({ stage, points: points.all(trainingId, stage) }))
}
