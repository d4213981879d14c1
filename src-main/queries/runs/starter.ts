import { hash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { getStarterModelPath } from '../../methods/bursts/starterModel.ts'
import { readModelInfo } from '../../methods/model/modelFile.ts'
import { getModelPath, resolveRunReference } from '../../store/runs/runs.ts'
import type { Workspace } from '../../store/types.ts'
import type { Context } from '../context.ts'

export const STARTER_NAME = 'Starter model'
/** Stands for the starter model wherever the command line takes a run. */
export const STARTER_REFERENCE = 'starter'

let cachedHash: string | undefined
const getStarterHash = () => (cachedHash ??= hash('sha256', readFileSync(getStarterModelPath())))

/** Null until the workspace has needed the starter model of this release. */
export const findStarterRunId = ({ db }: Workspace) =>
  db
    .prepare<[string], number | null>('SELECT min(id) FROM runs WHERE model_hash = ?')
    .pluck()
    .get(getStarterHash()) ?? null

/** What is needed to apply a model. */
export interface ModelReference extends Pick<Run, 'name' | 'classes' | 'acceptance' | 'modelHash'> {
  /** The run's id as text, or `starter`. */
  run: string
  modelPath: string
  /** δ for signal types, where it is not their default. */
  typeAcceptance?: number
}

export function createModelReference(workspace: Workspace, run: Run): ModelReference {
  const { name, classes, acceptance, modelHash } = run
  return {
    run: String(run.id),
    name,
    classes,
    acceptance,
    modelHash,
    modelPath: getModelPath(workspace, run),
  }
}

/** Resolving the starter model does not open the workspace. */
export function resolveModelReference(
  context: Context,
  options: { run?: string; acceptance?: number },
): ModelReference {
  const { run = STARTER_REFERENCE } = options
  const model =
    run === STARTER_REFERENCE
      ? createStarterReference()
      : createModelReference(context.workspace, resolveRunReference(context.workspace, run))
  return { ...model, acceptance: options.acceptance ?? model.acceptance, typeAcceptance: options.acceptance }
}

function createStarterReference(): ModelReference {
  const modelPath = getStarterModelPath()
  const { classes, acceptance } = readModelInfo(modelPath)
  return {
    run: STARTER_REFERENCE,
    name: STARTER_NAME,
    classes,
    acceptance,
    modelHash: getStarterHash(),
    modelPath,
  }
}
