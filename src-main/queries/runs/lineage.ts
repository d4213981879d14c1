import type { LineageEntry } from '../../../src-preload/contract/types/review.ts'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { getLearning, listAdoptions } from '../../store/runs/learnings.ts'
import { getRun, listRuns } from '../../store/runs/runs.ts'
import type { Workspace } from '../../store/types.ts'

/** The run and its ancestors, oldest first. */
export function getAncestry(workspace: Workspace, runId: number): Run[] {
  const run = getRun(workspace, runId)
  return run.parentId === null ? [run] : [...getAncestry(workspace, run.parentId), run]
}

/** A run's whole family, each run followed by its descendants. */
export function getLineage(workspace: Workspace, runId: number): LineageEntry[] {
  const [root] = getAncestry(workspace, runId)
  const children = Map.groupBy(listRuns(workspace).reverse(), (run) => run.parentId)
  const listSubtree = (run: Run, generation: number): Pick<LineageEntry, 'run' | 'generation'>[] => [
    { run, generation },
    ...(children.get(run.id) ?? []).flatMap((child) => listSubtree(child, generation + 1)),
  ]
  const family = listSubtree(root, 0)
  const adoptions = listAdoptions(workspace).filter((adoption) =>
    family.some(({ run }) => run.id === adoption.runId),
  )
  return family.map(({ run, generation }) => ({
    run,
    generation,
    learning: getLearning(workspace, run.id),
    adoption: adoptions.find((adoption) => adoption.runId === run.id) ?? null,
    inUse: run.id === (adoptions[0]?.runId ?? root.id),
  }))
}
