import type { Frame } from '../../contract/types/charts.ts'
import { computeComplexFft } from '../complexFft.ts'

export type Point = [x: number, y: number]

/** Each sample as [I, Q]. */
export function getIqSamples(frame: Frame): Point[] {
  const length = frame.length / 2
  return Array.from({ length }, (_, index) => [frame[index], frame[length + index]])
}

/** The sample count that fits a plot or a thumbnail. */
export const EXCERPT_LENGTH = 256
const MAX_FULL_PLOT_LENGTH = 1024

export const isLongFrame = (frame: Frame) => frame.length / 2 > MAX_FULL_PLOT_LENGTH

/** EXCERPT_LENGTH samples of a long frame, at the relative offset `share` (0 to 1); a shorter frame is returned unchanged. */
export function getFrameExcerpt(frame: Frame, share = 0.5): Frame {
  if (!isLongFrame(frame)) return frame
  const length = frame.length / 2
  const start = Math.round(share * (length - EXCERPT_LENGTH))
  return [start, length + start].flatMap((from) =>
    Array.from({ length: EXCERPT_LENGTH }, (_, index) => frame[from + index]),
  )
}

/** The largest finite magnitude, or 1 for a frame without one, so that it can scale an axis. */
export function getPeakMagnitude(frame: Frame): number {
  return Math.max(0, ...computeFrameEnvelope(frame).filter(Number.isFinite)) || 1
}

export const computeFrameEnvelope = (frame: Frame) => getIqSamples(frame).map(([i, q]) => Math.hypot(i, q))

/** The phase step from each sample to the next, in cycles a sample. */
export function computeFrameFrequency(frame: Frame): number[] {
  const samples = getIqSamples(frame)
  return samples.slice(1).map(([i, q], index) => {
    const [lastI, lastQ] = samples[index]
    return Math.atan2(q * lastI - i * lastQ, i * lastI + q * lastQ) / (2 * Math.PI)
  })
}

export const SPECTRUM_FLOOR_DB = -80

/** A Hann-windowed periodogram as [cycles a sample, dB below its peak], from −0.5 upward. */
export function computeFramePeriodogram(frame: Frame): Point[] {
  const samples = getIqSamples(frame)
  const size = 2 ** Math.ceil(Math.log2(2 * samples.length))
  const output = computeComplexFft(size, (input) =>
    samples.forEach(([i, q], index) => {
      const weight = Math.sin((Math.PI * (index + 0.5)) / samples.length) ** 2
      input.set([i * weight, q * weight], 2 * index)
    }),
  )
  const power = Array.from({ length: size }, (_, index) => {
    const bin = (index + size / 2) % size
    return output[2 * bin] ** 2 + output[2 * bin + 1] ** 2
  })
  const peak = Math.max(...power) || 1
  return power.map((value, index) => [
    index / size - 0.5,
    Math.max(10 * Math.log10(value / peak), SPECTRUM_FLOOR_DB),
  ])
}
