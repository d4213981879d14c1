// Verdicts on groups: the frames of one transmission, classified together.
import type { ExperimentSpec, Verdict } from '../../src-preload/contract/types/evaluation.ts'
import { range, type FrameIndex } from '../common/frames.ts'
import { mean } from '../common/statistics.ts'
import { computeAuroc } from './metrics.ts'

export interface GroupVerdict {
  /** The positions of the group's frames. */
  members: number[]
  verdict: Verdict
  label: string
  score: number
}

export interface GroupMetrics {
  groupCount: number
  accuracy: number
  /** With one threshold on the calibrated score. Null, like `tnr`, when there are no unknown groups. */
  auroc: number | null
  tnr: number | null
  tpr: number
  tnrByClass: Record<string, number>
}

/** Splits `frames` by group and label, in order of first appearance. A frame without a group stands alone. */
export function listGroups(
  { group, label }: FrameIndex,
  frames = range(group.length) as Int32Array,
): number[][] {
  const getKey = (frame: number) => (group[frame] < 0 ? frame : `${group[frame]} ${label[frame]}`)
  return [...Map.groupBy(frames, getKey).values()]
}

export function computeGroupMetrics(
  verdicts: GroupVerdict[],
  index: FrameIndex,
  experiment: Pick<ExperimentSpec, 'known' | 'unknown'>,
): GroupMetrics {
  const getTrueClass = ({ members }: GroupVerdict) => index.classes[index.label[members[0]]]
  const selectClasses = (names: string[]) => verdicts.filter((group) => names.includes(getTrueClass(group)))
  const computeRejectionRate = (groups: GroupVerdict[]) =>
    mean(groups.map(({ verdict }) => +(verdict !== 'known')))
  const listScores = (groups: GroupVerdict[]) => Float32Array.from(groups, ({ score }) => score)
  const [known, unknown] = [selectClasses(experiment.known), selectClasses(experiment.unknown)]
  return {
    groupCount: verdicts.length,
    accuracy: mean(known.map((group) => +(group.label === getTrueClass(group)))),
    auroc: unknown.length > 0 ? computeAuroc(listScores(known), listScores(unknown)) : null,
    tnr: unknown.length > 0 ? computeRejectionRate(unknown) : null,
    tpr: 1 - computeRejectionRate(known),
    tnrByClass: Object.fromEntries(
      experiment.unknown.map((name) => [name, computeRejectionRate(selectClasses([name]))]),
    ),
  }
}
