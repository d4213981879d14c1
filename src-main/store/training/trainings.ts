import type { Training, TrainingPlan } from '../../../src-preload/contract/types/runs.ts'
import { InputError } from '../../common/errors.ts'
import { describeStorageError } from '../../common/storageErrors.ts'
import { listLiveSessions } from '../database/sessions.ts'
import type { Workspace } from '../types.ts'
import { insertRow, runTransaction } from '../workspace.ts'
import { addExperiment, getExperiment } from './experiments.ts'
import { addRecipe, getRecipe } from './recipes.ts'

/** The new training is queued, and belongs to this process. */
export function addTraining(workspace: Workspace, plan: TrainingPlan, studyId: number | null = null): number {
  return runTransaction(workspace, () =>
    insertRow(workspace, 'trainings', {
      name: plan.name,
      created_at: new Date().toISOString(),
      experiment_id: addExperiment(workspace, plan.experiment),
      recipe_id: addRecipe(workspace, plan.recipe),
      study_id: studyId,
      arm: plan.arm ?? null,
      state: 'queued',
      owner: workspace.session.id,
    }),
  )
}

type Row = Omit<Training, 'experiment' | 'recipe' | 'elsewhere'> & {
  experimentId: number
  recipeId: number
  owner: string | null
}

/** Final states that could not be written because the disk was full. They override the rows until this session closes. */
const unrecorded = new Map<string, Pick<Training, 'state' | 'failure'>>()
const getStateKey = (owner: string | null, id: number) => `${owner} ${id}`

/** Call this after reading the rows, so that no owner can be newer than the list of sessions. */
function createStateResolver(workspace: Workspace) {
  const live = new Set<string | null>(listLiveSessions(workspace))
  return ({ id, state, owner }: Pick<Row, 'id' | 'state' | 'owner'>) => ({
    state: state === 'queued' && !live.has(owner) ? 'interrupted' : state,
    elsewhere: live.has(owner) && owner !== workspace.session.id,
    ...unrecorded.get(getStateKey(owner, id)),
  })
}

function selectTrainings(workspace: Workspace, condition: string, ...values: number[]): Training[] {
  const rows = workspace.db
    .prepare<number[], Row>(
      `SELECT id, name, created_at AS createdAt, experiment_id AS experimentId, recipe_id AS recipeId,
        study_id AS studyId, arm, state, owner, failure, run_id AS runId
      FROM trainings WHERE ${condition} ORDER BY id`,
    )
    .all(...values)
  const resolveState = createStateResolver(workspace)
  return rows.map(({ experimentId, recipeId, owner, ...row }) => ({
    ...row,
    ...resolveState({ ...row, owner }),
    experiment: getExperiment(workspace, experimentId),
    recipe: getRecipe(workspace, recipeId),
  }))
}

/** Those that belong to no study and have made no run yet. */
export const listUnfinishedTrainings = (workspace: Workspace) =>
  selectTrainings(workspace, 'study_id IS NULL AND run_id IS NULL')

export const listStudyTrainings = (workspace: Workspace, studyId: number) =>
  selectTrainings(workspace, 'study_id = ?', studyId)

export const findRunTraining = (workspace: Workspace, runId: number) =>
  selectTrainings(workspace, 'run_id = ?', runId).at(0)

export function getTraining(workspace: Workspace, id: number): Training {
  const [training] = selectTrainings(workspace, 'id = ?', id)
  if (!training) throw new InputError('That training is no longer in the workspace.')
  return training
}

/** Undefined once it has been removed. */
export const getTrainingState = (workspace: Workspace, id: number) =>
  selectTrainings(workspace, 'id = ?', id).at(0)?.state

export function listStudyTrainingStates(workspace: Workspace, studyId: number): Training['state'][] {
  return workspace.db
    .prepare<[number], Row>('SELECT id, state, owner FROM trainings WHERE study_id = ?')
    .all(studyId)
    .map(createStateResolver(workspace))
    .map(({ state }) => state)
}

/** False once the training has been stopped or removed, here or by another process. */
export const ownsTraining = ({ db, session }: Workspace, id: number) =>
  db.prepare('SELECT 1 FROM trainings WHERE id = ? AND owner = ?').get(id, session.id) !== undefined

/** Queueing a training claims it for this process. One that is finished, or another process's, is left as it is. */
export function setTrainingState(
  workspace: Workspace,
  id: number,
  state: Exclude<Training['state'], 'finished'>,
  failure: string | null = null,
): void {
  runTransaction(workspace, () => {
    if (selectTrainings(workspace, 'id = ?', id).at(0)?.elsewhere) return
    const owner = state === 'queued' ? workspace.session.id : null
    workspace.db
      .prepare('UPDATE trainings SET state = ?, owner = ?, failure = ? WHERE id = ? AND run_id IS NULL')
      .run(state === 'interrupted' ? 'queued' : state, owner, failure, id)
  })
  unrecorded.delete(getStateKey(workspace.session.id, id))
}

/** As `setTrainingState`, but it holds even if what ended the training keeps the database from being written. */
export const endTraining: typeof setTrainingState = (workspace, id, state, failure = null) => {
  try {
    setTrainingState(workspace, id, state, failure)
  } catch (error) {
    if (!describeStorageError(error)) throw error
    unrecorded.set(getStateKey(workspace.session.id, id), { state, failure })
  }
}

/** Takes a queued training from whichever process has it, which then ends its job. */
export function markTrainingStopped({ db }: Workspace, id: number): void {
  db.prepare("UPDATE trainings SET state = 'stopped', owner = NULL WHERE id = ? AND state = 'queued'").run(id)
}

/** Call this in the transaction that adds the run, so that a training is never recorded twice. */
export function finishTraining({ db }: Workspace, id: number, runId: number): void {
  const { changes } = db
    .prepare(
      "UPDATE trainings SET state = 'finished', owner = NULL, failure = NULL, run_id = ? WHERE id = ? AND run_id IS NULL",
    )
    .run(runId, id)
  if (changes === 0)
    throw new InputError('This training was finished or removed by another Wavesift process.')
}

export function removeTraining({ db }: Workspace, id: number): void {
  db.prepare('DELETE FROM trainings WHERE id = ? AND run_id IS NULL').run(id)
}
