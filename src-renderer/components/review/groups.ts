import type { FrameGroup } from '../../../src-preload/contract/review.ts'
import type { ReviewOverview, ReviewProgress } from '../../../src-preload/contract/types/review.ts'
import { formatLabel } from '../../../src-preload/shared/labelText.ts'

export interface ListedGroup {
  section: 'Candidate classes' | 'Labels' | 'Accepted' | 'Not classified'
  group: FrameGroup
  frames: number
}

export const getGroupKey = (group: FrameGroup) => (group.of === 'lasso' ? group.of : JSON.stringify(group))

export function formatGroupName(group: FrameGroup, itemName = 'Frame'): string {
  switch (group.of) {
    case 'cluster':
      return `Cluster ${group.position + 1}`
    case 'unlabelled':
      return 'Unlabelled rejects'
    case 'label':
      return formatLabel(group.label)
    case 'accepted':
      return `Accepted as ${group.className}`
    case 'verdict':
      return group.verdict === 'noise' ? 'Only noise' : 'Undecidable'
    case 'lasso':
      return 'Lasso'
    case 'similar':
      return `Similar to ${itemName.toLowerCase()} ${group.frame}`
  }
}

/** The lists of the sidebar, in its order. */
export function listGroups(overview: ReviewOverview, progress: ReviewProgress): ListedGroup[] {
  const inSection = (section: ListedGroup['section'], groups: [FrameGroup, number][]) =>
    groups.map(([group, frames]) => ({ section, group, frames }))
  const others = [
    ...inSection(
      'Accepted',
      overview.accepted.map(({ className, frames }) => [{ of: 'accepted', className }, frames]),
    ),
    ...inSection('Not classified', [
      [{ of: 'verdict', verdict: 'noise' }, overview.verdicts.noise],
      [{ of: 'verdict', verdict: 'undecidable' }, overview.verdicts.undecidable],
    ]),
  ]
  return [
    ...inSection(
      'Candidate classes',
      overview.clusters.map(({ frames }, position) => [{ of: 'cluster', position }, frames]),
    ),
    ...inSection('Labels', [[{ of: 'unlabelled' }, progress.unlabelledRejects]]),
    ...inSection(
      'Labels',
      progress.labels.map(({ label, frames }) => [{ of: 'label', label }, frames]),
    ),
    ...others.filter(({ frames }) => frames > 0),
  ]
}
