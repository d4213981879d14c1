import type { Context } from '../../queries/context.ts'
import { getAncestry, getLineage } from '../../queries/runs/lineage.ts'
import { replaceScanRun } from '../../store/bursts/scans.ts'
import { addAdoption } from '../../store/runs/learnings.ts'
import { runTransaction } from '../../store/workspace.ts'

/**
 * Puts a run in use for its family. Adopting an ancestor is a rollback, and deletes nothing. The recordings of
 * every run that is rolled back change to the adopted one.
 */
export function adoptRun({ workspace, changed }: Context, runId: number): void {
  runTransaction(workspace, () => {
    const keptIds = getAncestry(workspace, runId).map(({ id }) => id)
    const previousId = getLineage(workspace, runId).find(({ inUse }) => inUse)?.run.id ?? runId
    for (const { id } of getAncestry(workspace, previousId))
      if (!keptIds.includes(id)) replaceScanRun(workspace, id, runId)
    addAdoption(workspace, runId)
  })
  changed('runs')
  changed('bursts')
}
