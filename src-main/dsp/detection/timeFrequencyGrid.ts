import { nextPowerOfTwo } from '../fourier.ts'
import { createZeroSignal, type Signal } from '../signal.ts'
import { Fft, allocateFftBuffer, MIN_FFT_SIZE } from '../spectrogram/fft.ts'
import { stft } from '../spectrogram/stft.ts'
import type { SampleSource } from '../types.ts'

/** Bins from `low` up to, but not including, `high`. Bin 0 is −0.5 cycles per sample. */
export interface BinRange {
  low: number
  high: number
}

/** Frames of a grid from `first` up to, but not including, `end`. */
export interface FrameRange {
  first: number
  end: number
}

export type GridRegion = BinRange & FrameRange

export const countRangeBins = ({ low, high }: BinRange) => high - low
export const countRangeFrames = ({ first, end }: FrameRange) => end - first

/** Without the first and last frames, which hold a burst's key clicks. */
export function trimFrameRange(span: FrameRange): FrameRange {
  const trim = Math.min(2, countRangeFrames(span) >> 2)
  return { first: span.first + trim, end: span.end - trim }
}

export const MAX_GRID_FFT_SIZE = 2048
/** A bare carrier looks up to this wide. */
export const LINE_BINS = 8
/** The mean square of a Hann window. */
export const WINDOW_POWER = 3 / 8

const [picked, synthesised] = [
  allocateFftBuffer(2 * MAX_GRID_FFT_SIZE),
  allocateFftBuffer(2 * MAX_GRID_FFT_SIZE),
]

/** The STFT of one block of a recording, with derived arrays. All are frame-major. */
export class TimeFrequencyGrid {
  readonly hop: number
  /** Real samples mirror their upper half in the bins below this. */
  readonly lowestBin: number
  firstFrame = 0
  frames = 0
  readonly spectra: Float32Array
  readonly power: Float32Array
  /** Power divided by the modelled power of noise and detected signals. Its mean is 1 for noise. */
  readonly residual: Float32Array
  /** The noise in a cell is its bin's `floor` times its frame's `gain`. */
  readonly floor: Float32Array
  readonly gain: Float32Array
  minFloor = 0
  hasDcOffset = false
  /** Fresh memory for each block would cost more than the sums that it holds. */
  private readonly scratch = new Map<string, Float32Array>()
  /** The highest power in each frame, and the sum of its powers. */
  readonly peaks: Float32Array
  readonly totals: Float32Array
  readonly source: SampleSource
  readonly size: number
  readonly capacity: number

  constructor(source: SampleSource, size: number, capacity: number) {
    this.source = source
    this.size = size
    this.capacity = capacity
    this.hop = size / 2
    this.lowestBin = source.complex ? 0 : size / 2
    this.spectra = new Float32Array(2 * size * capacity)
    this.power = new Float32Array(size * capacity)
    this.residual = new Float32Array(size * capacity)
    this.floor = new Float32Array(size)
    this.gain = new Float32Array(capacity)
    this.totals = new Float32Array(capacity)
    this.peaks = new Float32Array(capacity)
  }

  /** Fills `spectra` alone. */
  transform(first: number, count: number): void {
    this.firstFrame = first
    this.frames = count
    stft(this.source, { size: this.size, first, count }, this.spectra)
  }

  /** A scratch buffer, valid until the next call with the same `name`. */
  getScratchBuffer(name: string, length: number): Float32Array {
    const known = this.scratch.get(name)
    const room = known && known.length >= length ? known : new Float32Array(length)
    this.scratch.set(name, room)
    return room.subarray(0, length)
  }

  /** The sample at a frame's centre. */
  frameToSample(frame: number): number {
    return (this.firstFrame + frame) * this.hop
  }

  /** The bins between two frequencies. */
  getBinRange({ lower, upper }: { lower: number; upper: number }): BinRange {
    const [low, high] = [lower, upper].map((edge) => Math.round((edge + 0.5) * this.size + 0.5))
    return { low, high }
  }

  /** Whether a frame overhangs the samples. Their sudden start or end is no signal. */
  isEdgeFrame(frame: number): boolean {
    return this.frameToSample(frame - 1) < 0 || this.frameToSample(frame + 1) > this.source.samples
  }

  /** Each bin's mean in `values`. Bins beyond the ends wrap around. Of many frames, an even sample is taken. */
  computeMeanSpectrum(
    values: Float32Array,
    region: GridRegion,
    maxCells = 2 ** 16,
  ): { means: Float64Array; frames: number } {
    const { size } = this
    const means = new Float64Array(countRangeBins(region))
    const frames = Math.min(countRangeFrames(region), Math.ceil(maxCells / means.length))
    for (let taken = 0; taken < frames; taken++) {
      const row = size * (region.first + Math.floor(((taken + 0.5) * countRangeFrames(region)) / frames))
      for (let index = 0; index < means.length; index++)
        means[index] += values[row + ((region.low + index) & (size - 1))]
    }
    for (let index = 0; index < means.length; index++) means[index] /= frames
    return { means, frames }
  }

  /** The mean over a band in one frame of `values`. */
  computeBandMean(values: Float32Array, frame: number, { low, high }: BinRange): number {
    let total = 0
    for (let index = frame * this.size + low, end = index + high - low; index < end; index++)
      total += values[index]
    return total / (high - low)
  }

  /**
   * The band as a signal of its own, from the first frame's centre to the last one's, in `bins` / 2 samples a frame.
   * Its power is the sum of its bins'. `keeps` may leave cells out.
   */
  extractBaseband(region: GridRegion, bins: number, keeps?: (cell: number, bin: number) => boolean): Signal {
    const { low, high, first, end } = region
    const { size, spectra } = this
    const half = bins / 2
    const signal = createZeroSignal(half * (countRangeFrames(region) - 1))
    const { i, q } = signal
    // An even shift keeps the phase from one frame to the next.
    const centre = 2 * Math.round((low + high) / 4)
    const [fft, scale] = [Fft.getPlan(bins), Math.sqrt(WINDOW_POWER)]
    for (let frame = first; frame < end; frame++) {
      picked.fill(0, 0, 2 * bins)
      for (let bin = low, cell = frame * size + low; bin < high; bin++, cell++) {
        if (keeps && !keeps(cell, bin)) continue
        const index = 2 * ((bin - centre) & (bins - 1))
        picked[index] = scale * spectra[2 * cell]
        picked[index + 1] = scale * spectra[2 * cell + 1]
      }
      fft.backward(picked, synthesised)
      const offset = (frame - first - 1) * half
      for (
        let index = frame > first ? 0 : half, last = frame < end - 1 ? bins : half;
        index < last;
        index++
      ) {
        i[offset + index] += synthesised[2 * index]
        q[offset + index] += synthesised[2 * index + 1]
      }
    }
    return signal
  }
}

/** The fewest bins in which `extractBaseband` can hold a band this wide. */
export const getBasebandFftSize = (width: number) => Math.max(MIN_FFT_SIZE, nextPowerOfTwo(width))
