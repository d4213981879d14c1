import type { Run } from '../../../src-preload/contract/types/runs.ts'
import type { LabelState } from '../../queries/labels/labelState.ts'
import { getAncestry } from '../../queries/runs/lineage.ts'
import type { Workspace } from '../../store/types.ts'

/** The old and new names of the classes that `parent` was taught from these labels, and that now are among `names`. */
export function findTaughtClassRenames(
  workspace: Workspace,
  parent: Run,
  labelState: LabelState,
  names: string[],
): [string, string][] {
  const [root, ...taughtRuns] = getAncestry(workspace, parent.id)
  return parent.classes.flatMap((oldName, classIndex): [string, string][] => {
    const taughtAt = taughtRuns.find(({ classes }) => classes[classIndex] === oldName)?.createdAt
    if (classIndex < root.classes.length || !taughtAt) return []
    const wasTaughtFromLabels = labelState.done.some(
      ({ createdAt, changes }) => createdAt <= taughtAt && changes.some(({ to }) => to?.name === oldName),
    )
    let newName = oldName
    for (const { action, createdAt, changes } of labelState.done) {
      const [{ from, to }] = changes
      const isRename = (action === 'rename' || action === 'merge') && createdAt >= taughtAt
      if (isRename && to && from?.name === newName) newName = to.name
    }
    return wasTaughtFromLabels && newName !== oldName && names.includes(newName) ? [[oldName, newName]] : []
  })
}
