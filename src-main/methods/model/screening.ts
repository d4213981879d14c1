// Detects frames that no method should classify: noise, and frames with defective samples.
import { range } from '../../common/frames.ts'
import { groupIndicesByLabel, splitRows } from '../../common/rows.ts'
import { isWhiteNoise } from '../../dsp/whiteness.ts'
import { CONDITIONS } from '../../evaluation/types.ts'
import { splitIntoFrameChunks, type Examples } from '../data/examples.ts'

export const FRAME_DEFECTS = [
  { condition: 'signal', reason: '' },
  { condition: 'noise', reason: 'The frame cannot be told from white Gaussian noise.' },
  { condition: 'undecidable', reason: 'The frame holds values that are not finite numbers.' },
  { condition: 'undecidable', reason: 'The frame is all zeros.' },
  { condition: 'undecidable', reason: 'The frame is a constant.' },
  { condition: 'undecidable', reason: 'The frame is heavily clipped.' },
] as const
const [NONE, NOISE, NOT_FINITE, ZEROS, CONSTANT, CLIPPED] = FRAME_DEFECTS.keys()

/** The fraction of I and Q values at full scale from which clipping counts as heavy. */
const HEAVY_CLIPPING = 0.25
/** Some converters reach one code further below zero than above. */
const RAIL_TOLERANCE = 0.99

/** Returns an index into FRAME_DEFECTS. */
export function detectFrameDefect(frame: Float32Array): number {
  const length = frame.length / 2
  let [lowest, highest, varies] = [0, 0, false]
  for (let index = 0; index < frame.length; index++) {
    const value = frame[index]
    if (!Number.isFinite(value)) return NOT_FINITE
    if (value < lowest) lowest = value
    if (value > highest) highest = value
    if (value !== frame[index < length ? 0 : length]) varies = true
  }
  if (!varies) return lowest === highest ? ZEROS : CONSTANT
  const rail = RAIL_TOLERANCE * Math.max(highest, -lowest)
  let onRails = 0
  for (let index = 0; index < frame.length; index++) {
    const value = frame[index]
    if ((value === highest || value === lowest) && Math.abs(value) >= rail) onRails++
  }
  if (onRails >= HEAVY_CLIPPING * frame.length) return CLIPPED
  return isWhiteNoise(frame) ? NOISE : NONE
}

/** Feature vectors have no samples to screen, and get no defect. */
export function detectFrameDefects(examples: Examples): number[] {
  const { count, frameLength } = examples
  if (examples.hasExtractedFeatures) return new Array<number>(count).fill(NONE)
  return splitIntoFrameChunks(range(count), frameLength).flatMap((rows) =>
    splitRows(examples.readRaw(rows), 2 * frameLength).map(detectFrameDefect),
  )
}

/**
 * For each class and defect, 1 where the defect is typical of the class: a noise-only class, or noiseless
 * rectangular pulses, which resemble clipping. Such frames are then scored like any other.
 */
export function findExemptions(train: Examples, classCount: number): Float32Array {
  const defects = detectFrameDefects(train)
  const exempt = new Float32Array(classCount * FRAME_DEFECTS.length)
  groupIndicesByLabel(train.labels, classCount).forEach((rows, label) => {
    for (const defect of [NOISE, ZEROS, CONSTANT, CLIPPED]) {
      exempt[label * FRAME_DEFECTS.length + defect] = +(
        2 * rows.filter((row) => defects[row] === defect).length >
        rows.length
      )
    }
  })
  return exempt
}

/** The share of the 1 − δ refusals that screening may take. The thresholds need the rest to reject unknown signals. */
const SCREENING_BUDGET = 0.5

/**
 * Extends `exemptions` until screening refuses few enough of the calibration frames for δ to hold. The pair of
 * predicted class and defect that refuses the most frames is exempted first.
 */
export function limitScreening(
  exemptions: Float32Array,
  defects: number[],
  predicted: Int32Array,
  acceptance: number,
): Float32Array {
  const extended = exemptions.slice()
  const refusals = defects
    .flatMap((defect, row) => (defect === NONE ? [] : predicted[row] * FRAME_DEFECTS.length + defect))
    .filter((index) => !exemptions[index])
  let excess = refusals.length - SCREENING_BUDGET * (1 - acceptance) * defects.length
  const byPair = [...Map.groupBy(refusals, (index) => index)].sort(([, a], [, b]) => b.length - a.length)
  for (const [index, { length }] of byPair) {
    if (excess <= 0) break
    if (index % FRAME_DEFECTS.length === NOT_FINITE) continue
    extended[index] = 1
    excess -= length
  }
  return extended
}

export const applyExemptions = (defect: number, predicted: number, exemptions: Float32Array) =>
  exemptions[predicted * FRAME_DEFECTS.length + defect] ? NONE : defect

export const screenFrame = (frame: Float32Array, predicted: number, exemptions: Float32Array) =>
  applyExemptions(detectFrameDefect(frame), predicted, exemptions)

export function getConditionIndex(defect: number): number {
  return CONDITIONS.indexOf(FRAME_DEFECTS[defect].condition)
}
