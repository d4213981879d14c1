// What the receiver learns from the training frames: their symbol clock, if they share one, and its matched filter.
import { range } from '../../../common/frames.ts'
import { concatFloat32, computeMeanRow, splitRows } from '../../../common/rows.ts'
import { argMax, mean, median } from '../../../common/statistics.ts'
import { nextPowerOfTwo, computePeriodogram } from '../../../dsp/fourier.ts'
import type { Examples } from '../../data/examples.ts'

export interface SymbolClock {
  /** Samples per symbol. */
  period: number
  /** Real, symmetric, and odd in length. */
  taps: Float32Array
}

const FRAMES_PER_CLASS = 400
const PADDING = 8
/** A line must stand this many standard errors above the spectrum beside it. */
const LINE_SIGNIFICANCE = 6
const MIN_SYMBOLS = 8
const FILTER_SYMBOLS = 2
const MAX_HALF_TAPS = 24
/** With no clock to find, the frame is read at this spacing, lightly smoothed. */
const DEFAULT_CLOCK: SymbolClock = { period: 4, taps: Float32Array.of(0.25, 0.5, 0.25) }

export const estimateClockOrDefault = (train: Examples): SymbolClock =>
  estimateSharedClock(train) ?? DEFAULT_CLOCK

/** Pulse-shaped signals put a spectral line at the symbol rate into their envelope. */
export function estimateSharedClock(train: Examples): SymbolClock | null {
  const { frameLength } = train
  const sample = train.sample(FRAMES_PER_CLASS)
  const size = nextPowerOfTwo(PADDING * frameLength)
  const classes = [...new Set(sample.labels)].map((label) => {
    const frames = splitRows(sample.filterByClass(label).read(), 2 * frameLength)
    const envelope = computeMeanRow(
      concatFloat32(frames.map((frame) => computeEnvelopeSpectrum(frame, size))),
      size,
    )
    const prominence = computeProminences(envelope, size / frameLength).map(
      (excess) => excess * Math.sqrt(frames.length),
    )
    return { frames, prominence }
  })

  const lowest = Math.ceil((MIN_SYMBOLS * size) / frameLength)
  const pooled = computeMeanRow(
    concatFloat32(classes.map(({ prominence }) => prominence.map((excess) => Math.max(0, excess)))),
    size,
  )
  const bin = lowest + argMax(pooled.subarray(lowest, size / 2 + 1))
  const clocked = classes.filter(({ prominence }) => prominence[bin] > LINE_SIGNIFICANCE)
  if (clocked.length === 0) return null

  // Simulations use a whole number of samples per symbol, which is more accurate than the bin estimate.
  const whole = Math.round(size / bin)
  const period = Math.abs(size / whole - bin) <= PADDING / 4 ? whole : size / bin
  return {
    period,
    taps: estimateMatchedFilter(
      clocked.flatMap(({ frames }) => frames),
      period,
    ),
  }
}

function computeEnvelopeSpectrum(frame: Float32Array, size: number): Float32Array {
  const length = frame.length / 2
  const power = frame.subarray(0, length).map((i, index) => i * i + frame[length + index] ** 2)
  const level = mean(power)
  return computePeriodogram({ i: power.map((value) => value - level) }, size)
}

/** The logarithm of each bin over its two neighbours a resolution cell away, so that a slope is no line. */
function computeProminences(power: Float32Array, cell: number): Float32Array {
  const getLogPower = (bin: number) => Math.log((power.at(bin % power.length) ?? 0) + 1e-12)
  const halfWidth = Math.round(cell)
  return power.map(
    (_, bin) => getLogPower(bin) - (getLogPower(bin - halfWidth) + getLogPower(bin + halfWidth)) / 2,
  )
}

/** The root of the signals' own spectrum above the noise, which is the matched filter of whatever pulse they use. */
function estimateMatchedFilter(frames: Float32Array[], period: number): Float32Array {
  const length = frames[0].length / 2
  const size = nextPowerOfTwo(length)
  const window = Float32Array.from(
    range(length),
    (index) => Math.sin((Math.PI * (index + 0.5)) / length) ** 2,
  )
  const tapered = (plane: Float32Array) => plane.map((value, index) => value * window[index])
  const powers = frames.map((frame) =>
    computePeriodogram({ i: tapered(frame.subarray(0, length)), q: tapered(frame.subarray(length)) }, size),
  )
  const power = computeMeanRow(concatFloat32(powers), size)
  const floor = period >= 3 ? median(power) : 0
  const gains = power.map((level) => Math.sqrt(Math.max(0, level - 1.2 * floor)))

  const half = Math.min(MAX_HALF_TAPS, Math.round(FILTER_SYMBOLS * period))
  const taps = Float32Array.from(range(2 * half + 1), (tap) =>
    gains.reduce((total, gain, bin) => total + gain * Math.cos((2 * Math.PI * bin * (tap - half)) / size), 0),
  )
  const peak = taps[half]
  return peak > 0 ? taps.map((tap) => tap / peak) : DEFAULT_CLOCK.taps
}
