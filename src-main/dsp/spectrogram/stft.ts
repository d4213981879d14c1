// The short-time Fourier transform behind both the picture and detection. Hann windows overlap by half, so they sum
// to one: no sample is missed, and frames add up to the signal again. Frame n is centred on sample n · size / 2.
import type { SampleSource } from '../types.ts'
import { Fft, allocateFftBuffer, MAX_FFT_SIZE } from './fft.ts'

const READ_SAMPLES = 2 ** 15

// These are constants of the module because V8 then compiles the loops over them without most of their checks.
const input = new Float32Array(2 * READ_SAMPLES)
const rising = new Float64Array(MAX_FFT_SIZE / 2)
const twoFrames = allocateFftBuffer(2 * MAX_FFT_SIZE)
const output = allocateFftBuffer(MAX_FFT_SIZE)
const held = new Float64Array(MAX_FFT_SIZE)
let windowSize = 0

/** The last of them is centred on the end of the samples, or just past it. */
export const countStftFrames = (samples: number, size: number) => Math.ceil((2 * samples) / size) + 1

/** Samples outside the source read as zero. */
function loadSamples(source: SampleSource, start: number, count: number): void {
  const skipped = Math.min(count, Math.max(0, -start))
  const readCount = Math.max(0, Math.min(count - skipped, source.samples - start - skipped))
  input.fill(0, 0, 2 * skipped).fill(0, 2 * (skipped + readCount), 2 * count)
  if (readCount) input.set(source.read(start + skipped, readCount), 2 * skipped)
}

/** Half a window of samples ends one frame and begins the next. As the windows sum to one, one product serves both. */
function applyWindow(from: number, hop: number, ending: number, beginning: number): void {
  for (let sample = 0; sample < hop; sample += 2) {
    const index = 2 * sample
    const i0 = input[from + index]
    const q0 = input[from + index + 1]
    const i1 = input[from + index + 2]
    const q1 = input[from + index + 3]
    const weight0 = rising[sample]
    const weight1 = rising[sample + 1]
    twoFrames[beginning + index] = i0 * weight0
    twoFrames[beginning + index + 1] = q0 * weight0
    twoFrames[beginning + index + 2] = i1 * weight1
    twoFrames[beginning + index + 3] = q1 * weight1
    twoFrames[ending + index] = i0 - i0 * weight0
    twoFrames[ending + index + 1] = q0 - q0 * weight0
    twoFrames[ending + index + 2] = i1 - i1 * weight1
    twoFrames[ending + index + 3] = q1 - q1 * weight1
  }
}

function forEachFrame(
  source: SampleSource,
  { size, first, count }: StftFrames,
  transform: 'forward' | 'forwardUnordered',
  visit: (frame: number) => void,
): void {
  const hop = size / 2
  if (windowSize !== size) {
    for (let index = 0; index < hop; index++) rising[index] = Math.sin((Math.PI * (index + 0.5)) / size) ** 2
    windowSize = size
  }
  const fft = Fft.getPlan(size)
  const buffers = [twoFrames.subarray(0, 2 * size), twoFrames.subarray(2 * size, 4 * size)]
  for (let half = 0; half <= count; half++) {
    const offset = (half * hop) % READ_SAMPLES
    if (offset === 0)
      loadSamples(source, (first - 1 + half) * hop, Math.min(READ_SAMPLES, (count + 1 - half) * hop))
    const ending = half % 2
    applyWindow(2 * offset, hop, 2 * size * ending + size, 2 * size * (1 - ending))
    if (half === 0) continue
    const frame = buffers[ending]
    fft[transform](frame, output)
    if (!Number.isFinite(output[0] + output[1] + output[4])) {
      for (let index = 0; index < frame.length; index++) if (!Number.isFinite(frame[index])) frame[index] = 0
      fft[transform](frame, output)
    }
    visit(half - 1)
  }
}

export interface StftFrames {
  /** A power of two. */
  size: number
  first: number
  count: number
}

/** Fills `spectra` with one frame after another, as interleaved bins from −0.5 cycles per sample up. NaN reads as zero. */
export function stft(source: SampleSource, frames: StftFrames, spectra: Float32Array): void {
  const { size } = frames
  const [positive, negative] = [output.subarray(0, size), output.subarray(size, 2 * size)]
  forEachFrame(source, frames, 'forward', (frame) => {
    spectra.set(negative, 2 * size * frame)
    spectra.set(positive, 2 * size * frame + size)
  })
}

/** Without a branch, which noise would keep mispredicting. */
export const branchlessMax = (a: number, b: number) => 0.5 * (a + b + Math.abs(a - b))

function updateMaxHold(size: number): void {
  for (let bin = 0; bin < size; bin += 4) {
    const index = 2 * bin
    const power0 = output[index] * output[index] + output[index + 4] * output[index + 4]
    const power1 = output[index + 1] * output[index + 1] + output[index + 5] * output[index + 5]
    const power2 = output[index + 2] * output[index + 2] + output[index + 6] * output[index + 6]
    const power3 = output[index + 3] * output[index + 3] + output[index + 7] * output[index + 7]
    held[bin] = branchlessMax(held[bin], power0)
    held[bin + 1] = branchlessMax(held[bin + 1], power1)
    held[bin + 2] = branchlessMax(held[bin + 2], power2)
    held[bin + 3] = branchlessMax(held[bin + 3], power3)
  }
}

const permutations = new Map<number, Int32Array>()

/** Where each bin, from −0.5 cycles per sample up, lies among the scrambled ones. */
function getBinPermutation(size: number): Int32Array {
  const cached = permutations.get(size)
  if (cached) return cached
  for (let position = 0; position < size; position++) twoFrames[2 * position - (position % 4)] = position
  Fft.getPlan(size).reorderBins(twoFrames, output)
  const found = new Int32Array(size).map((_, bin) => output[2 * ((bin + size / 2) % size)])
  permutations.set(size, found)
  return found
}

const peaks = new Float32Array(MAX_FFT_SIZE)

/** Each bin's highest power, from −0.5 cycles per sample up; a tone of amplitude 1 gives 1. Valid until the next call. */
export function computeMaxHold(source: SampleSource, frames: StftFrames): Float32Array {
  const { size } = frames
  const permutation = getBinPermutation(size)
  held.fill(0, 0, size)
  forEachFrame(source, frames, 'forwardUnordered', () => updateMaxHold(size))
  const scale = (2 / size) ** 2
  for (let bin = 0; bin < size; bin++) peaks[bin] = scale * held[permutation[bin]] || 0
  return peaks.subarray(0, size)
}
