// The parameters by which two bursts are compared. Each gives a difference: 0 if they agree, about the relative error
// if not, and NaN if only one burst has the parameter.
import { formatWithSiPrefix, MISSING } from '../../../src-preload/shared/format.ts'
import { formatSampleTime } from '../../../src-preload/shared/tuning.ts'
import type { BurstFeatures, Keying, ScalarName, WidthKind, WidthMode } from './signature.ts'

export interface Term {
  name: string
  keyings: Keying[]
  /** The difference at which examples are halfway from agreeing to differing. */
  tolerance: number
  computeDifference(a: BurstFeatures, b: BurstFeatures): number
  formatValue(features: BurstFeatures): string
}

/** A width that is farther than this from every width of the other burst has no counterpart. */
const MAX_WIDTH_DIFFERENCE = 0.4
const TOLERANCE = 0.05
const HEADER_TOLERANCE = 0.2
const NANOSECONDS = { sampleRate: 1e9, samples: 0, complex: true, captures: [] }
const KEYED: Keying[] = ['amplitude', 'frequency']

const formatTime = (logTime: number, { hasSampleRate }: BurstFeatures) =>
  hasSampleRate
    ? formatSampleTime(NANOSECONDS, 1e9 * Math.exp(logTime))
    : `${Math.round(Math.exp(logTime))} samples`
const createRateFormatter =
  (unit: string, sign = 1) =>
  (logRate: number, { hasSampleRate }: BurstFeatures) =>
    hasSampleRate
      ? formatWithSiPrefix(Number(Math.exp(sign * logRate).toPrecision(3)), unit)
      : `${Math.exp(sign * logRate).toPrecision(3)} per sample`
const formatInteger = (logCount: number) => String(Math.round(Math.exp(logCount)))

const createScalarTerm = (
  name: string,
  key: ScalarName,
  keyings: Keying[],
  format: typeof formatTime,
): Term => ({
  name,
  keyings,
  tolerance: TOLERANCE,
  computeDifference(a, b) {
    const first = a[key]
    const second = b[key]
    return Number.isNaN(first) && Number.isNaN(second) ? 0 : Math.abs(first - second)
  },
  formatValue: (features) => (Number.isNaN(features[key]) ? MISSING : format(features[key], features)),
})

function computeDirectedDifference(from: WidthMode[], to: WidthMode[]): number {
  let total = 0
  for (const { logWidth, weight } of from) {
    let nearest = MAX_WIDTH_DIFFERENCE
    for (const other of to) nearest = Math.min(nearest, Math.abs(logWidth - other.logWidth))
    total += weight * nearest
  }
  return total
}

/** The chamfer distance. It compares which widths occur, and hardly how often, because that is payload. */
export const computeWidthDifference = (a: WidthMode[], b: WidthMode[]) =>
  (computeDirectedDifference(a, b) + computeDirectedDifference(b, a)) / 2

const createWidthTerm = (name: string, kind: WidthKind): Term => ({
  name,
  keyings: KEYED,
  tolerance: TOLERANCE,
  computeDifference: (a, b) => computeWidthDifference(a[kind], b[kind]),
  formatValue: (features) =>
    features[kind].map(({ logWidth }) => formatTime(logWidth, features)).join(', ') || MISSING,
})

/** Halves with every three leading widths that agree. */
function computeHeaderDifference({ header: a }: BurstFeatures, { header: b }: BurstFeatures): number {
  if (a.length === 0 || b.length === 0) return a.length === b.length ? 0 : NaN
  let count = 0
  while (Math.abs(a[count] - b[count]) < HEADER_TOLERANCE) count++
  return count === a.length && count === b.length ? 0 : 1.5 * 2 ** (-count / 3)
}

const createNameTerm = (name: string, key: 'modulation' | 'lineCode', keyings: Keying[]): Term => ({
  name,
  keyings,
  tolerance: TOLERANCE,
  computeDifference: (a, b) => (a[key] === b[key] ? 0 : a[key] === null || b[key] === null ? NaN : Infinity),
  formatValue: (features) => features[key] ?? MISSING,
})

/** The cheap terms come first, because a sum stops once it exceeds its bound. */
export const TERMS: Term[] = [
  {
    name: 'Keying',
    keyings: [...KEYED, 'none'],
    tolerance: TOLERANCE,
    computeDifference: (a, b) => (a.keying === b.keying ? 0 : Infinity),
    formatValue: ({ keying }) => (keying === 'none' ? 'no pulses' : keying),
  },
  createScalarTerm('Symbol rate', 'symbolPeriod', [...KEYED, 'none'], createRateFormatter('Bd', -1)),
  createScalarTerm('Packet duration', 'packetDuration', [...KEYED, 'none'], formatTime),
  createScalarTerm('Transmission duration', 'transmissionDuration', [...KEYED, 'none'], formatTime),
  createScalarTerm('Deviation', 'deviation', ['frequency'], createRateFormatter('Hz')),
  // A keyed signal's sidelobes make its bandwidth a function of its SNR.
  createScalarTerm('Bandwidth', 'bandwidth', ['none'], createRateFormatter('Hz')),
  createScalarTerm('Pulses in a packet', 'pulseCount', KEYED, formatInteger),
  createScalarTerm('Preamble length', 'preambleLength', KEYED, formatInteger),
  createScalarTerm('Gap between repeats', 'packetGap', [...KEYED, 'none'], formatTime),
  createScalarTerm('Repeat count', 'repeatCount', [...KEYED, 'none'], formatInteger),
  createNameTerm('Modulation', 'modulation', ['none']),
  createNameTerm('Line code', 'lineCode', KEYED),
  createWidthTerm('Pulse periods', 'periods'),
  createWidthTerm('Pulse widths', 'pulses'),
  createWidthTerm('Gap widths', 'gaps'),
  {
    name: 'Sync pattern',
    keyings: KEYED,
    tolerance: 0.15,
    computeDifference: computeHeaderDifference,
    formatValue: ({ header }) =>
      header
        .slice(0, 12)
        .map((logWidth) => Number(Math.exp(logWidth).toPrecision(logWidth > 2.3 ? 2 : 1)))
        .join(' ') || MISSING,
  },
]

export const listTerms = (keying: Keying) => TERMS.filter(({ keyings }) => keyings.includes(keying))
