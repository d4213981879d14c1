// Conversion from samples and cycles per sample to seconds and hertz, shared by the window, the terminal and reports.
import type { Tuning } from '../contract/bursts.ts'
import type { Box, Measurements } from '../contract/types/bursts.ts'
import type { Annotation } from '../contract/types/formats.ts'

/** The capture segment (one centre frequency) that contains `sample`. */
export function findCaptureSegment({ captures, samples }: Tuning, sample: number) {
  let [index, after] = [0, captures.length]
  while (after - index > 1) {
    const middle = (index + after) >>> 1
    if (captures[middle].sampleStart <= sample) index = middle
    else after = middle
  }
  const { sampleStart: start, centerFrequency } = captures[index]
  return { start, end: captures[after]?.sampleStart ?? samples, centerFrequency }
}

/** All of a recording. Real samples have no negative frequencies of their own. */
export const getRecordingExtent = ({ samples, complex }: Tuning): Box => ({
  sampleStart: 0,
  sampleCount: samples,
  lower: complex ? -0.5 : 0,
  upper: 0.5,
})

export const getBoxEnd = ({ sampleStart, sampleCount }: Box) => sampleStart + sampleCount

/**
 * How frequencies read at one sample: at radio frequency where the centre is known, and otherwise from the centre.
 * Without a rate they stay in cycles per sample, to which a centre in hertz cannot be added.
 */
export function getFrequencyScale(tuning: Tuning, sample: number) {
  const rate = tuning.sampleRate ?? 1
  const centre = tuning.sampleRate === null ? null : findCaptureSegment(tuning, sample).centerFrequency
  return {
    rate,
    isRadio: centre !== null,
    frequency: (cycles: number) => (centre ?? 0) + cycles * rate,
    cycles: (frequency: number) => (frequency - (centre ?? 0)) / rate,
  }
}

export const getBaseFrequencyUnit = ({ sampleRate }: Tuning) => (sampleRate === null ? 'cycles/sample' : 'Hz')

export function convertMeasurementsToHertz(tuning: Tuning, sample: number, measured: Measurements) {
  const { frequency, rate } = getFrequencyScale(tuning, sample)
  return {
    centerHz: frequency(measured.centre),
    bandwidthHz: measured.bandwidth * rate,
    symbolRateHz: measured.symbolRate && measured.symbolRate * rate,
    snrDb: measured.snrDb,
  }
}

/** Edges that are absent, or that cannot be placed in the band, give the whole band. */
export function getAnnotationBox(
  tuning: Tuning,
  { sampleStart, sampleCount, edgesHz, normalizedEdges }: Annotation,
): Box {
  const band = getRecordingExtent(tuning)
  const { cycles, rate } = getFrequencyScale(tuning, sampleStart)
  // Some writers give edges from the centre although they state the centre.
  const readings =
    edgesHz && tuning.sampleRate ? [edgesHz.map(cycles), edgesHz.map((edge) => edge / rate)] : []
  const [lower, upper] = [...readings, ...(normalizedEdges ? [normalizedEdges] : [])]
    .map((edges) => [Math.max(band.lower, Math.min(...edges)), Math.min(band.upper, Math.max(...edges))])
    .find(([low, high]) => low < high) ?? [band.lower, band.upper]
  return { sampleStart, sampleCount, lower, upper }
}

export interface Unit {
  name: string
  /** In seconds or hertz; or, without a rate, in samples or cycles per sample. */
  size: number
}

const TIME_UNITS = ['µs', 'ms', 's']
const PREFIXES = ['', 'k', 'M', 'G']
const getSiExponent = (value: number, maxExponent: number) =>
  Math.max(0, Math.min(maxExponent, Math.floor(Math.log10(Math.abs(value)) / 3)))

export function selectTimeUnit({ sampleRate }: Tuning, samples: number): Unit {
  if (sampleRate === null) return { name: 'samples', size: 1 }
  const power = getSiExponent((1e6 * samples) / sampleRate, TIME_UNITS.length - 1)
  return { name: TIME_UNITS[power], size: 1000 ** power / 1e6 }
}

export function selectFrequencyUnit({ sampleRate }: Tuning, largest: number, base: 'Hz' | 'Bd' = 'Hz'): Unit {
  if (sampleRate === null) return { name: base === 'Hz' ? 'cycles/sample' : 'symbols/sample', size: 1 }
  const power = getSiExponent(largest, PREFIXES.length - 1)
  return { name: PREFIXES[power] + base, size: 1000 ** power }
}

/** Formats `value` with enough decimals to resolve `step`. */
export function formatToResolution(value: number, step: number): string {
  const digits = Math.max(0, Math.min(12, Math.ceil(-Math.log10(step) - 1e-9)))
  // Adding zero turns a negative zero into zero.
  const rounded = Number(value.toFixed(digits)) + 0
  return rounded.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits })
}

const formatWithUnit = (value: number, step: number, { name, size }: Unit) =>
  `${formatToResolution(value / size, step / size)} ${name}`

/** A time or a duration, to within `step` samples. */
export function formatSampleTime(tuning: Tuning, samples: number, step = Math.abs(samples) / 100): string {
  const rate = tuning.sampleRate ?? 1
  return formatWithUnit(samples / rate, Math.max(1, step) / rate, selectTimeUnit(tuning, samples || step))
}

/** A frequency at one sample, to within `step` cycles per sample. */
export function formatBurstFrequency(tuning: Tuning, sample: number, cycles: number, step: number): string {
  const { frequency, rate } = getFrequencyScale(tuning, sample)
  const value = frequency(cycles)
  return formatWithUnit(
    value,
    step * rate,
    selectFrequencyUnit(tuning, Math.max(Math.abs(value), step * rate)),
  )
}

/** A bandwidth or a symbol rate, normalized to the sample rate. */
export function formatNormalizedRate(tuning: Tuning, perSample: number, base: 'Hz' | 'Bd' = 'Hz'): string {
  const value = perSample * (tuning.sampleRate ?? 1)
  return formatWithUnit(value, Math.abs(value) / 100 || 1, selectFrequencyUnit(tuning, value, base))
}

/** The frequency axis of a view. Over captures with different centres, it counts from each one's centre. */
export function createFrequencyAxis(tuning: Tuning, view: Box) {
  const { start, centerFrequency } = findCaptureSegment(tuning, view.sampleStart)
  const retuned = tuning.captures.some(
    (capture) =>
      capture.sampleStart > start &&
      capture.sampleStart < getBoxEnd(view) &&
      capture.centerFrequency !== centerFrequency,
  )
  const captures = [{ sampleStart: 0, centerFrequency: retuned ? null : centerFrequency, datetime: null }]
  const { frequency, cycles, isRadio } = getFrequencyScale({ ...tuning, captures }, 0)
  const { name, size } = selectFrequencyUnit(
    tuning,
    Math.max(...[view.lower, view.upper].map((edge) => Math.abs(frequency(edge)))),
  )
  return {
    name: `${isRadio || !tuning.complex ? 'Frequency' : 'Offset from the centre'} (${name})`,
    valueAt: (normalizedFrequency: number) => frequency(normalizedFrequency) / size,
    placeOf: (value: number) => cycles(value * size),
  }
}
