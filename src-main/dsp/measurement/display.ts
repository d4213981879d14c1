import { concatFloat32 } from '../../common/rows.ts'
import { computeMeanPower, frameToSignal } from '../signal.ts'
import { getUnpaddedLength } from './burstFrames.ts'

/** A burst's frame for plotting: at unit power, and without the zeros that end it if the burst was short. */
export function prepareDisplayFrame(frame: Float32Array): Float32Array {
  const frameLength = frame.length / 2
  const filled = getUnpaddedLength(frame)
  const length = filled > 1 ? filled : frameLength
  const trimmed = concatFloat32([
    frame.subarray(0, length),
    frame.subarray(frameLength, frameLength + length),
  ])
  const level = Math.sqrt(computeMeanPower(frameToSignal(trimmed))) || 1
  return trimmed.map((value) => value / level)
}
