import type { BurstEdit } from '../../../src-preload/contract/bursts.ts'
import type { ListedBurst } from '../../../src-preload/contract/types/burstList.ts'
import type { Box, Overrides } from '../../../src-preload/contract/types/bursts.ts'
import { formatLabel } from '../../../src-preload/shared/labelText.ts'

/** Why merging `bursts` would drop a label or a stated measurement. Undefined if it would not. */
export function findMergeConflict(bursts: ListedBurst[]): string | undefined {
  const labels = new Set(bursts.flatMap(({ label }) => (label ? formatLabel(label) : [])))
  if (labels.size > 1)
    return `These bursts have different labels: ${[...labels].join(', ')}. Give them one label, then merge them.`
  const merged: Record<string, number | undefined> = Object.assign(
    {},
    ...bursts.map(({ overrides }) => overrides),
  )
  const hasConflict = bursts.some(({ overrides }) =>
    Object.entries(overrides).some(([name, value]) => value !== merged[name]),
  )
  return hasConflict
    ? 'These bursts have different stated measurements. Clear those that no longer hold, then merge them.'
    : undefined
}

/** The first edit is the merged burst: the first labelled one, with `box` and every stated measurement. */
export function createMergeEdits(bursts: ListedBurst[], box: Box): (BurstEdit & { number: number })[] {
  const sorted = bursts.toSorted((a, b) => a.number - b.number)
  const target = sorted.find(({ label }) => label) ?? sorted[0]
  const overrides: Overrides = Object.assign({}, ...sorted.map((burst) => burst.overrides))
  return [
    { number: target.number, box, overrides, deleted: false },
    ...sorted
      .filter((burst) => burst !== target)
      .map((burst) => ({ number: burst.number, box: burst.box, overrides: burst.overrides, deleted: true })),
  ]
}
