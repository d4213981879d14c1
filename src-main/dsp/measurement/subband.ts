// A fast channeliser: STFT analysis, bin selection and overlap-add synthesis at a power-of-two decimation.
import type { Box } from '../../../src-preload/contract/types/bursts.ts'
import { nextPowerOfTwo } from '../fourier.ts'
import { createZeroSignal, type Signal } from '../signal.ts'
import { allocateFftBuffer, Fft, MAX_FFT_SIZE } from '../spectrogram/fft.ts'
import { stft } from '../spectrogram/stft.ts'
import type { SampleSource } from '../types.ts'

export interface Subband {
  signal: Signal
  /** Output samples per input sample. */
  rate: number
  /** The frequency that was shifted to 0, and the passband, in the recording's cycles per sample. */
  centre: number
  width: number
  /** Power per bin across the passband, from `centre - width / 2` upward. It sums to the signal's power. */
  spectrum: Float64Array
}

const MIN_PASSBAND_BINS = 48
const MAX_INPUT_SAMPLES = 2 ** 20
const MAX_OUTPUT_BINS = 512
const [selected, synthesised] = [allocateFftBuffer(MAX_OUTPUT_BINS), allocateFftBuffer(MAX_OUTPUT_BINS)]
let spectra = new Float32Array(0)

/** The middle of `box`, up to `maxLength` output samples. A band that crosses ±0.5 wraps around. */
export function extractSubband(source: SampleSource, box: Box, maxLength: number): Subband {
  const boxWidth = Math.min(1, box.upper - box.lower)
  const size = Math.min(MAX_FFT_SIZE, nextPowerOfTwo(MIN_PASSBAND_BINS / boxWidth))
  const hop = size / 2
  const halfBins = Math.max(2, Math.min(hop, Math.ceil(boxWidth * hop)))
  // An even shift keeps the phase continuous between frames.
  const centreBin = 2 * Math.round(((box.lower + box.upper) / 4) * size)
  const bins = Math.min(size, Math.max(16, nextPowerOfTwo(3 * halfBins)))
  const rate = bins / size
  const count = Math.min(box.sampleCount, maxLength / rate, MAX_INPUT_SAMPLES)
  const start = box.sampleStart + Math.floor((box.sampleCount - count) / 2)
  const frames = Math.ceil(count / hop) + 1
  if (spectra.length < 2 * size * frames) spectra = new Float32Array(2 * size * frames)
  // The frames are aligned with the box, so the result does not depend on the box's offset in the file.
  const aligned: SampleSource = {
    samples: source.samples - start + hop,
    complex: source.complex,
    read: (from, length) => readPadded(source, start - hop + from, length),
  }
  stft(aligned, { size, first: 1, count: frames }, spectra)

  const { i, q } = createZeroSignal(((frames + 1) * bins) / 2)
  const spectrum = new Float64Array(2 * halfBins)
  const [fft, input, scale] = [Fft.getPlan(bins), spectra, 1 / size]
  selected.fill(0)
  for (let frame = 0; frame < frames; frame++) {
    for (let offset = -halfBins; offset < halfBins; offset++) {
      const from = 2 * (frame * size + ((centreBin + offset + hop) & (size - 1)))
      const to = 2 * (offset & (bins - 1))
      const real = (selected[to] = scale * input[from])
      const imaginary = (selected[to + 1] = scale * input[from + 1])
      spectrum[offset + halfBins] += real * real + imaginary * imaginary
    }
    fft.backward(selected, synthesised)
    for (let index = 0, to = (frame * bins) / 2; index < bins; index++, to++) {
      i[to] += synthesised[2 * index]
      q[to] += synthesised[2 * index + 1]
    }
  }
  // The parts of the first and last frames that overhang the source hold no power.
  const coveredFrames = Math.min(
    frames,
    (Math.min(source.samples, start + (frames - 0.5) * hop) - Math.max(0, start - hop / 2)) / hop,
  )
  const [first, end] = [bins / 2, bins / 2 + Math.floor(count * rate)]
  return {
    signal: { i: i.subarray(first, end), q: q.subarray(first, end) },
    rate,
    centre: centreBin / size,
    width: (2 * halfBins) / size,
    spectrum: spectrum.map((power) => power / (0.375 * coveredFrames)),
  }
}

function readPadded(source: SampleSource, start: number, count: number): Float32Array {
  if (start >= 0) return source.read(start, count)
  const values = new Float32Array(2 * count)
  if (start + count > 0) values.set(source.read(0, start + count), -2 * start)
  return values
}
