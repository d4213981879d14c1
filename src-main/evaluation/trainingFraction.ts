import type { ExperimentSpec } from '../../src-preload/contract/types/evaluation.ts'
import type { FrameIndex } from '../common/frames.ts'
import { PROTOCOL_INFO } from './protocols.ts'

/** A smaller shortfall is rounding. */
const TOLERANCE = 0.005
const roundFraction = (fraction: number) => Number(fraction.toPrecision(3))

/** Lowers the training fraction to what the calibration and test shares leave. One above 1 stays, and is invalid. */
export function clampTrainingFraction<Spec extends ExperimentSpec>(spec: Spec): Spec {
  const { protocol, calibrationShare, testShare, trainingFraction } = spec
  const available = 1 - testShare - (PROTOCOL_INFO[protocol].rule === 'quantile' ? 0 : calibrationShare)
  return trainingFraction !== null && trainingFraction > available && trainingFraction <= 1
    ? { ...spec, trainingFraction: roundFraction(available) }
    : spec
}

/** The fraction to report. Large groups of related frames can leave fewer than `spec` asks for. */
export function measureTrainingFraction(
  index: FrameIndex,
  spec: ExperimentSpec,
  trainCount: number,
): number | null {
  const { known, snr, trainingFraction } = spec
  if (trainingFraction === null) return null
  const isKnown = index.classes.map((name) => known.includes(name))
  const { length: knownCount } = index.label.filter(
    (label, frame) => isKnown[label] && (!snr || (index.snr[frame] >= snr[0] && index.snr[frame] <= snr[1])),
  )
  const used = trainCount / knownCount
  return used < trainingFraction - TOLERANCE ? roundFraction(used) : trainingFraction
}
