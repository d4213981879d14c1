import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { getStarterModelPath } from '../../methods/bursts/starterModel.ts'
import type { Context } from '../../queries/context.ts'
import { getLineage } from '../../queries/runs/lineage.ts'
import { STARTER_NAME, STARTER_REFERENCE, findStarterRunId } from '../../queries/runs/starter.ts'
import { getRun, resolveRunReference } from '../../store/runs/runs.ts'
import type { Workspace } from '../../store/types.ts'
import { addImportedRun } from '../../store/runs/importRun.ts'

const pendingImports = new WeakMap<Workspace, Promise<Run>>()

/** The starter model becomes a run on first use, so that results reference it permanently and it can have children. */
export async function ensureStarterRun(context: Context): Promise<Run> {
  const { workspace } = context
  const id = findStarterRunId(workspace)
  if (id !== null) return getRun(workspace, id)
  const pendingImport =
    pendingImports.get(workspace) ??
    addImportedRun(context, getStarterModelPath(), STARTER_NAME).finally(() =>
      pendingImports.delete(workspace),
    )
  pendingImports.set(workspace, pendingImport)
  return pendingImport
}

/** The run in use in the starter model's family. */
export async function resolveDefaultRun(context: Context): Promise<Run> {
  const starter = await ensureStarterRun(context)
  return getLineage(context.workspace, starter.id).find(({ inUse }) => inUse)?.run ?? starter
}

export const resolveRunOrStarter = async (context: Context, reference = STARTER_REFERENCE) =>
  reference === STARTER_REFERENCE
    ? ensureStarterRun(context)
    : resolveRunReference(context.workspace, reference)
