import type { Study, TrainingPlan } from '../../../src-preload/contract/types/runs.ts'
import { InputError } from '../../common/errors.ts'
import type { Workspace } from '../types.ts'
import { insertRow, runTransaction } from '../workspace.ts'
import { addTraining, listStudyTrainingStates } from './trainings.ts'

export function addStudy(
  workspace: Workspace,
  { name, kind, datasetId }: Pick<Study, 'name' | 'kind' | 'datasetId'>,
  plans: TrainingPlan[],
): number {
  return runTransaction(workspace, () => {
    const id = insertRow(workspace, 'studies', {
      name,
      kind,
      created_at: new Date().toISOString(),
      dataset_id: datasetId,
    })
    for (const plan of plans) addTraining(workspace, plan, id)
    return id
  })
}

/** A study is in the first of these states that any of its trainings is in. */
const PRECEDENCE = ['queued', 'interrupted', 'stopped', 'failed'] as const

export function listStudies(workspace: Workspace): Study[] {
  return workspace.db
    .prepare<[], Omit<Study, 'state' | 'finished' | 'total'>>(
      'SELECT id, name, kind, created_at AS createdAt, dataset_id AS datasetId FROM studies ORDER BY id DESC',
    )
    .all()
    .map((row) => {
      const states = listStudyTrainingStates(workspace, row.id)
      return {
        ...row,
        state: PRECEDENCE.find((state) => states.includes(state)) ?? 'finished',
        finished: states.filter((state) => state === 'finished').length,
        total: states.length,
      }
    })
}

export function getStudy(workspace: Workspace, id: number): Study {
  const study = listStudies(workspace).find((other) => other.id === id)
  if (!study) throw new InputError(`The workspace has no study ${id}.`)
  return study
}

/** Call this in a transaction. Its finished runs stay, and whichever process is training for it stops. */
export function removeStudy({ db }: Workspace, id: number): void {
  db.prepare('UPDATE trainings SET study_id = NULL, arm = NULL WHERE study_id = ? AND run_id NOT NULL').run(
    id,
  )
  db.prepare('DELETE FROM studies WHERE id = ?').run(id)
}
