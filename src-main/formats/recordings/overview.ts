import { createHash } from 'node:crypto'
import type { Overview } from '../../../src-preload/contract/types/formats.ts'
import { argMax } from '../../common/statistics.ts'
import { computePowerSpectrum } from '../../dsp/spectrum.ts'
import type { RecordingReader } from '../types.ts'

const MAX_WINDOWS = 256
const WINDOW_SAMPLES = 2048
const SPECTRUM_BINS = 256
const EXCERPT_SAMPLES = 512

export function deinterleaveFrame(interleaved: Float32Array): Float32Array {
  const length = interleaved.length / 2
  const frame = new Float32Array(interleaved.length)
  for (let index = 0; index < length; index++) {
    frame[index] = interleaved[2 * index]
    frame[length + index] = interleaved[2 * index + 1]
  }
  return frame
}

const toDecibels = (power: number) => (power > 1e-30 && power < Infinity ? 10 * Math.log10(power) : NaN)

export function computeRecordingOverview({ samples, read }: RecordingReader): Overview {
  const windowCount = Math.min(MAX_WINDOWS, samples)
  const starts = Array.from({ length: windowCount }, (_, windowIndex) =>
    Math.floor((windowIndex * samples) / windowCount),
  )
  const length = Math.min(WINDOW_SAMPLES, Math.floor(samples / windowCount))
  const windows = starts.map((start) => read(start, length))
  const powers = windows.map((values) => values.reduce((sum, value) => sum + value * value, 0) / length || 0)
  const excerptStart = Math.max(0, Math.min(starts[argMax(powers)], samples - EXCERPT_SAMPLES))
  return {
    powerDb: powers.map(toDecibels),
    spectrumDb: Array.from(
      computePowerSpectrum(length < SPECTRUM_BINS ? [read(0, samples)] : windows, SPECTRUM_BINS),
      toDecibels,
    ),
    excerpt: deinterleaveFrame(read(excerptStart, EXCERPT_SAMPLES)),
    excerptStart,
  }
}

/** Identifies a recording after a move, without reading all of it. */
export function computeRecordingFingerprint({ samples, read }: RecordingReader): string {
  const hash = createHash('sha256').update(String(samples))
  for (const fraction of [0, 0.5, 1])
    hash.update(read(Math.floor(fraction * Math.max(0, samples - 4096)), 4096))
  return hash.digest('hex')
}
