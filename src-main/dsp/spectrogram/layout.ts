import type { View } from '../../../src-preload/contract/types/spectrogram.ts'
import { InputError } from '../../common/errors.ts'
import { MAX_FFT_SIZE, MIN_FFT_SIZE } from './fft.ts'
import { countStftFrames } from './stft.ts'

const MAX_PIXELS = 4096
/** The values cached for an overview of the whole file. Coarser views are computed from it without reading again. */
const OVERVIEW_VALUES = 2 ** 23

/** Shorter strips cost more to cache than to recompute. */
const MIN_STRIP_FRAMES = 128

/** A view aligned to power-of-two grids, so that a pan reuses cached columns. */
export interface TileLayout {
  size: number
  /** Of the whole source. */
  frames: number
  /** Frames in a strip, the unit of caching. */
  span: number
  stripsInColumn: number
  firstColumn: number
  columns: number
  binsInRow: number
  firstRow: number
  rows: number
  /** The rows that each strip holds, which are finer than the view's and reach beyond it. */
  kept: { binsInRow: number; first: number; rows: number }
}

const ceilPowerOfTwo = (atLeast: number) => 2 ** Math.max(0, Math.ceil(Math.log2(atLeast)))
const clamp = (value: number, lowest: number, highest: number) => Math.min(highest, Math.max(lowest, value))

/** A bin for every row, unless that would make the pixels wider than they are high. */
function chooseFftSize({ sampleCount, lower, upper, columns, rows }: View): number {
  const binForEachRow = rows / (upper - lower)
  const square = Math.sqrt((2 * sampleCount * binForEachRow) / columns)
  return Math.min(binForEachRow, square)
}

/** The cells, `step` units each, that cover the units from `low` to `high` of `total`; at most `maxCount` of them. */
function coverRange(low: number, high: number, total: number, maxCount: number) {
  const first = clamp(Math.floor(low), 0, total - 1)
  const last = clamp(Math.ceil(high) - 1, first, total - 1)
  let step = 1
  while (Math.floor(last / step) - Math.floor(first / step) >= maxCount) step *= 2
  return {
    step,
    first: Math.floor(first / step),
    count: Math.floor(last / step) - Math.floor(first / step) + 1,
  }
}

export function computeTileLayout(view: View, samples: number): TileLayout {
  const { sampleStart, sampleCount, lower, upper } = view
  const sized = sampleCount > 0 && upper > lower && view.columns >= 1 && view.rows >= 1
  if (!sized || !Number.isFinite(sampleStart + sampleCount + upper - lower + (view.fftSize ?? 0)))
    throw new InputError(
      `A view needs a positive duration, bandwidth and pixel size; got ${sampleCount} samples, band ${lower} to ${upper}, ${view.columns} × ${view.rows} pixels.`,
    )
  const size = clamp(ceilPowerOfTwo(view.fftSize || chooseFftSize(view)), MIN_FFT_SIZE, MAX_FFT_SIZE)
  const frames = countStftFrames(samples, size)
  // A frame or a bin reaches half a step to either side of its centre.
  const sampleToFrame = (sample: number) => (2 * sample) / size + 0.5
  const frequencyToBin = (frequency: number) => (frequency + 0.5) * size + 0.5
  const [columns, rows] = [view.columns, view.rows].map((pixels) => Math.min(MAX_PIXELS, Math.floor(pixels)))
  const time = coverRange(
    sampleToFrame(sampleStart),
    sampleToFrame(sampleStart + sampleCount),
    frames,
    columns,
  )
  const frequency = coverRange(frequencyToBin(lower), frequencyToBin(upper), size, rows)

  const binsInKeptRow = Math.min(frequency.step, ceilPowerOfTwo(size / 1024))
  const allRows = size / binsInKeptRow
  const page = Math.max(1024, ceilPowerOfTwo((frequency.count * frequency.step) / binsInKeptRow))
  const keptRows = Math.min(allRows, 2 * page)
  const firstKept = Math.floor((frequency.first * frequency.step) / binsInKeptRow / page) * page
  const span = Math.min(
    time.step,
    Math.max(MIN_STRIP_FRAMES, ceilPowerOfTwo((frames * keptRows) / OVERVIEW_VALUES)),
  )
  return {
    size,
    frames,
    span,
    stripsInColumn: time.step / span,
    firstColumn: time.first,
    columns: time.count,
    binsInRow: frequency.step,
    firstRow: frequency.first,
    rows: frequency.count,
    kept: { binsInRow: binsInKeptRow, first: Math.min(firstKept, allRows - keptRows), rows: keptRows },
  }
}
