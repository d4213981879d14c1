import type { Metrics } from '../../../src-preload/contract/types/evaluation.ts'
import type { ModelInfo, TrainResult } from '../../../src-preload/contract/types/methods.ts'
import type { Cost, Experiment, Run } from '../../../src-preload/contract/types/runs.ts'
import { InputError } from '../../common/errors.ts'
import { getVerifiedFilePath, commitStagedFile, stageFile, withScratchDirectory } from '../files/storage.ts'
import { addExperiment, getExperiment } from '../training/experiments.ts'
import { addRecipe, getRecipe } from '../training/recipes.ts'
import type { Workspace } from '../types.ts'
import { insertRow, runTransaction } from '../workspace.ts'
import { addCost, getCost } from './costs.ts'
import { findScoring, commitStagedScoring, stageScoring, type ScoringColumns } from './scorings.ts'

export interface NewRun extends Pick<Run, 'name' | 'origin'> {
  parentId?: number
  /** In scratch space; the file is moved into the workspace. */
  modelPath: string
  model: ModelInfo
  experiment?: Experiment
  /** The predictions on the experiment's test frames. */
  test?: ScoringColumns & Pick<TrainResult, 'truth'>
  metrics?: Metrics
  cost?: Cost
}

/** `onInsert` runs in the same transaction, for rows that must exist exactly if the run does. */
export function addRun(workspace: Workspace, run: NewRun, onInsert?: (runId: number) => void): Promise<Run> {
  const { model, experiment } = run
  return withScratchDirectory(workspace, async (scratch) => {
    const modelFile = await stageFile(run.modelPath)
    const test = run.test && (await stageScoring(scratch, run.test))
    return runTransaction(workspace, () => {
      const runId = insertRow(workspace, 'runs', {
        name: run.name,
        created_at: new Date().toISOString(),
        origin: run.origin,
        parent_id: run.parentId ?? null,
        experiment_id: experiment ? addExperiment(workspace, experiment) : null,
        recipe_id: addRecipe(workspace, model.recipe),
        model_hash: commitStagedFile(workspace, modelFile),
        frame_length: model.frameLength,
        parameters: model.parameters,
        acceptance: model.acceptance,
      })
      model.classes.forEach((name, position) =>
        insertRow(workspace, 'run_classes', { run_id: runId, position, name }),
      )
      if (run.metrics) insertRow(workspace, 'run_metrics', { run_id: runId, ...run.metrics })
      if (run.cost) addCost(workspace, runId, run.cost)
      if (test && experiment)
        commitStagedScoring(workspace, { runId, datasetId: experiment.datasetId, kind: 'test' }, test)
      onInsert?.(runId)
      return getRun(workspace, runId)
    })
  })
}

type Row = Omit<Run, 'recipe' | 'classes' | 'experiment' | 'metrics' | 'testScoringId' | 'cost'> & {
  experimentId: number | null
  recipeId: number
}

function selectRuns(workspace: Workspace, clause: string, ...values: (string | number)[]): Run[] {
  const { db } = workspace
  const rows = db.prepare<unknown[], Row>(
    `SELECT id, name, created_at AS createdAt, origin, parent_id AS parentId, experiment_id AS experimentId,
      recipe_id AS recipeId, model_hash AS modelHash, frame_length AS frameLength, parameters, acceptance
    FROM runs ${clause}`,
  )
  const classes = db
    .prepare<[number], string>('SELECT name FROM run_classes WHERE run_id = ? ORDER BY position')
    .pluck()
  const metrics = db.prepare<[number], Metrics>(
    'SELECT accuracy, auroc, oscr, tnr, tpr, ccr, precision, recall, f1 FROM run_metrics WHERE run_id = ?',
  )
  return rows.all(...values).map(({ experimentId, recipeId, ...row }) => {
    const experiment = experimentId === null ? null : getExperiment(workspace, experimentId)
    const test =
      experiment && findScoring(workspace, { runId: row.id, datasetId: experiment.datasetId, kind: 'test' })
    return {
      ...row,
      experiment,
      recipe: getRecipe(workspace, recipeId),
      classes: classes.all(row.id),
      metrics: metrics.get(row.id) ?? null,
      testScoringId: test?.id ?? null,
      cost: getCost(workspace, row.id),
    }
  })
}

export const listRuns = (workspace: Workspace) => selectRuns(workspace, 'ORDER BY id DESC')

export function getRun(workspace: Workspace, id: number): Run {
  const [run] = selectRuns(workspace, 'WHERE id = ?', id)
  if (!run) throw new InputError(`The workspace has no run ${id}.`)
  return run
}

/** A run as the command line names it: by id, or by a name that only it has. */
export function resolveRunReference(workspace: Workspace, reference: string): Run {
  if (/^\d+$/.test(reference)) return getRun(workspace, Number(reference))
  const runs = selectRuns(workspace, 'WHERE name = ?', reference)
  if (runs.length === 1) return runs[0]
  throw new InputError(
    runs.length === 0
      ? `The workspace has no run named "${reference}".`
      : `Runs ${runs.map((run) => run.id).join(', ')} are all named "${reference}". Give the id.`,
  )
}

export const getModelPath = (workspace: Workspace, run: Run) => getVerifiedFilePath(workspace, run.modelHash)

export function saveOperatingPoint({ db }: Workspace, id: number, acceptance: number): void {
  db.prepare('UPDATE runs SET acceptance = ? WHERE id = ?').run(acceptance, id)
}
