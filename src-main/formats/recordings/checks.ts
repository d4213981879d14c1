// Faults of the receiver or of the file that make measurements and verdicts unreliable.
import { argMax } from '../../common/statistics.ts'
import { decodeNumbers, getSampleScale, type Numbers } from '../io/numbers.ts'
import { formatGroupedInteger } from '../limits.ts'
import type { RecordingReader } from '../types.ts'
import { getBytesPerSample } from './stream.ts'

const WINDOW_SAMPLES = 2 ** 17
/** A longer recording is checked in this many evenly spaced windows, so that opening it stays quick. */
const MAX_WINDOWS = 128
const MIN_CHECKED_SAMPLES = 32
const MIN_DEAD_SAMPLES = 256
const MIN_CLIPPED_VALUES = 8
/** A limiter piles values on its rail, against few in the band from this fraction of the rail up to it. */
const NEAR_RAIL = 0.95
/** With fewer distinct values, the extremes are the levels of a noise-free or coarsely quantised signal. */
const MIN_DISTINCT_VALUES = 48
/** Clipping is estimated from one sample in this many, a prime so that it does not lock to a symbol or a tone. */
const CLIPPING_STRIDE = 13
const MAX_UNDECIMATED_SAMPLES = 2 ** 15
const FULL_SCALE = 0.99

type Recording = Pick<RecordingReader, 'samples' | 'complex' | 'read' | 'origin'>

/** The largest magnitude of one sign so far, and the counts since it was reached. */
interface Rail {
  level: number
  count: number
  nearCount: number
  /** Of the values on the rail, those whose other component is large too, which a constant envelope rules out. */
  overshootCount: number
}

const createRail = (): Rail => ({ level: 1e-30, count: 0, nearCount: 0, overshootCount: 0 })

function scanExtremes(values: Float32Array, rails: Rail[]): void {
  let threshold = NEAR_RAIL * Math.min(rails[0].level, rails[1].level)
  for (let index = 0; index < values.length; index++) {
    const magnitude = Math.abs(values[index])
    if (!(magnitude >= threshold && magnitude < Infinity)) continue
    const rail = rails[+(values[index] < 0)]
    if (magnitude === rail.level) {
      rail.count++
      rail.overshootCount += +(Math.abs(values[index ^ 1]) > magnitude / 3)
    } else if (magnitude < rail.level) {
      rail.nearCount += +(magnitude >= NEAR_RAIL * rail.level)
    } else {
      rail.nearCount = NEAR_RAIL * magnitude > rail.level ? 0 : rail.nearCount + rail.count
      rail.level = magnitude
      rail.count = 1
      rail.overshootCount = 0
      threshold = NEAR_RAIL * Math.min(rails[0].level, rails[1].level)
    }
  }
}

/** Runs of MIN_DEAD_SAMPLES or more, each of which must hold a probe, and any at an end of the window. */
function findConstantRuns(values: Numbers): { start: number; end: number }[] {
  const count = values.length / 2
  const runs = []
  for (let probe = 0; probe < count;) {
    const matches = (sample: number) =>
      values[2 * sample] === values[2 * probe] && values[2 * sample + 1] === values[2 * probe + 1]
    let start = probe
    let end = probe + 1
    while (start > 0 && matches(start - 1)) start--
    while (end < count && matches(end)) end++
    if (end - start >= MIN_DEAD_SAMPLES || start === 0 || end === count) runs.push({ start, end })
    probe = end === count ? count : Math.min(end + MIN_DEAD_SAMPLES - 1, count - 1)
  }
  return runs
}

/** Signs that the samples are not I/Q. Each is dropped at the first window that contradicts it. */
const REAL_ONLY_SIGNS: [string, (values: Numbers, index: number) => boolean][] = [
  ['Q never changes', (values, index) => Math.abs(values[index + 1] - values[1]) > 0],
  ['I never changes', (values, index) => Math.abs(values[index] - values[0]) > 0],
  [
    'I equals Q, as in mono audio saved as stereo',
    (values, index) => Math.abs(values[index] - values[index + 1]) > 0,
  ],
]

function someSample(values: Numbers, predicate: (values: Numbers, index: number) => boolean) {
  for (let index = 0; index < values.length; index += 2) if (predicate(values, index)) return true
  return false
}

/** Reads plain I/Q as it is stored, because converting it to float32 would cost more than all the checks. */
function createWindowReader({ samples, read, origin: { stored } }: Recording) {
  if (!stored?.format.complex || stored.format.channels > 1 || stored.segments.length > 1)
    return { middle: 0, scale: 1, readWindow: (start: number): Numbers => read(start, WINDOW_SAMPLES) }
  const { bytes, format, segments } = stored
  const sampleBytes = getBytesPerSample(format)
  const readWindow = (start: number) =>
    decodeNumbers(
      bytes.read(
        segments[0].position + start * sampleBytes,
        Math.min(WINDOW_SAMPLES, samples - start) * sampleBytes,
      ),
      format.type,
    )
  return { ...getSampleScale(format.type), readWindow }
}

function decimateAndScale(values: Numbers, stride: number, middle: number, scale: number): Float32Array {
  const output = new Float32Array(2 * Math.ceil(values.length / 2 / stride))
  for (let index = 0; index < output.length; index += 2) {
    output[index] = (values[index * stride] - middle) * scale
    output[index + 1] = (values[index * stride + 1] - middle) * scale
  }
  return output
}

function countNonFinite(values: Numbers, offset: number, found: { count: number; first: number }): void {
  for (let index = 0; index < values.length; index += 2)
    if (!Number.isFinite(values[index] + values[index + 1]) && found.count++ === 0)
      found.first = offset + index / 2
}

const isIntegerType = ({ origin }: Recording) => (origin.stored?.format.type.kind ?? 'float') !== 'float'

function collectStatistics(recording: Recording) {
  const { samples } = recording
  const { middle, scale, readWindow } = createWindowReader(recording)
  const clippingStride = samples > MAX_UNDECIMATED_SAMPLES ? CLIPPING_STRIDE : 1
  const windowCount = Math.min(MAX_WINDOWS, Math.ceil(samples / WINDOW_SAMPLES))
  const stride = Math.max(WINDOW_SAMPLES, (samples - WINDOW_SAMPLES) / (MAX_WINDOWS - 1))
  const rails = [createRail(), createRail()]
  const nonFinite = { count: 0, first: 0 }
  const runs: { start: number; end: number; value: string }[] = []
  const distinctValues = new Set<number>()
  let realOnlySigns = REAL_ONLY_SIGNS
  let count = 0
  for (let windowIndex = 0; windowIndex < windowCount; windowIndex++) {
    const offset = Math.round(windowIndex * stride)
    const values = readWindow(offset)
    count += values.length / 2
    if (!isIntegerType(recording)) countNonFinite(values, offset, nonFinite)
    const decimated = decimateAndScale(values, clippingStride, middle, scale)
    scanExtremes(decimated, rails)
    for (const { start, end } of findConstantRuns(values)) {
      const value = `${values[2 * start]} ${values[2 * start + 1]}`
      const previous = runs.at(-1)
      if (previous?.end === offset + start && previous.value === value) previous.end = offset + end
      else runs.push({ start: offset + start, end: offset + end, value })
    }
    realOnlySigns = realOnlySigns.filter(([, contradicts]) => !someSample(values, contradicts))
    for (let index = 0; index < decimated.length && distinctValues.size < MIN_DISTINCT_VALUES; index += 3)
      distinctValues.add(decimated[index])
  }
  return {
    count,
    clippedShare:
      (countClippedValues(rails, distinctValues.size >= MIN_DISTINCT_VALUES, recording) * clippingStride) /
      count /
      (recording.complex ? 2 : 1),
    nonFinite,
    deadRuns: runs.filter(({ start, end }) => end - start >= MIN_DEAD_SAMPLES),
    realOnlySigns: realOnlySigns.map(([description]) => description),
  }
}

/** An integer type's full scale is a known rail. Any other level must show on both signs. */
function countClippedValues(rails: Rail[], isFinelyQuantised: boolean, recording: Recording): number {
  const piled = rails.filter(({ count, nearCount }) => count > 1 && count > nearCount / 2)
  const isLimiter =
    piled.length === 2 &&
    isFinelyQuantised &&
    (!recording.complex || piled.every(({ overshootCount }) => overshootCount > 0))
  const total = piled
    .filter(({ level }) => isLimiter || (isIntegerType(recording) && level > FULL_SCALE))
    .reduce((sum, { count }) => sum + count, 0)
  return total >= MIN_CLIPPED_VALUES ? total : 0
}

/** Warnings of clipping, non-finite samples, dead stretches and real-only samples. */
export function checkSamples(recording: Recording): string[] {
  const { samples, complex } = recording
  const { count, clippedShare, nonFinite, deadRuns, realOnlySigns } = collectStatistics(recording)
  const formatShare = (share: number) =>
    `${Number((100 * share).toPrecision(2))}%${count < samples ? ` of the ${formatGroupedInteger(count)} samples checked` : ''}`
  const warnings: string[] = []
  if (nonFinite.count) {
    warnings.push(
      `NaN or infinity in ${formatGroupedInteger(nonFinite.count)} ${nonFinite.count > 1 ? 'samples' : 'sample'} (${formatShare(nonFinite.count / count)}), first at sample ${formatGroupedInteger(nonFinite.first)}.`,
    )
  }
  if (count - nonFinite.count < MIN_CHECKED_SAMPLES) return warnings
  if (realOnlySigns.length > 1)
    return [
      ...warnings,
      'It is one dead stretch: every sample checked has the same value, so it holds no signal.',
    ]
  if (clippedShare) {
    warnings.push(
      `Clipping in about ${formatShare(clippedShare)}${count < samples ? '' : ' of its values'}. It distorts amplitudes and adds harmonics; record with less gain if you can.`,
    )
  }
  if (deadRuns.length) {
    const lengths = deadRuns.map(({ start, end }) => end - start)
    const longest = argMax(lengths)
    warnings.push(
      `${formatGroupedInteger(deadRuns.length)} dead ${deadRuns.length > 1 ? 'stretches' : 'stretch'} of zeros or one constant value (${formatShare(lengths.reduce((a, b) => a + b) / count)}), as a dropout or squelch leaves. The longest is ${formatGroupedInteger(lengths[longest])} samples from sample ${formatGroupedInteger(deadRuns[longest].start)}.`,
    )
  }
  if (complex && realOnlySigns.length) warnings.push(`It holds real samples, not I/Q: ${realOnlySigns[0]}.`)
  return warnings
}
