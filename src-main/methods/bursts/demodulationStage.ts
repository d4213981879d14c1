// The starter model's verdicts that rest on a demodulator, and the evidence that its network's verdicts need.
import type { BurstVerdict, Measurements } from '../../../src-preload/contract/types/bursts.ts'
import type { ModelInfo } from '../../../src-preload/contract/types/methods.ts'
import { isBareCarrier } from '../../dsp/confirmation/carrier.ts'
import { confirmModulation } from '../../dsp/confirmation/confirm.ts'
import { BURST_CLASSES } from '../../dsp/simulation/burstClasses.ts'
import type { SampleSource } from '../../dsp/types.ts'
import type { BurstRequest } from './types.ts'

/** Below the lowest SNR that any class was trained at. */
const MIN_SNR_DB = 3
/** In widths of the carrier's box, on either side. */
const SIDEBAND_REACH = 10
const MIN_CARRIER_SNR_DB = 30
const MAX_SSB_BANDWIDTH = 0.6
const MAX_NETWORK_FRAMES = 7
/** Clutter imitates these classes, so they need an SNR at which it seldom appears. */
const MIN_CLASS_SNR_DB: Record<string, number> = { SSB: 12, AM: 12, OFDM: 6 }

export const usesDemodulators = ({ recipe }: ModelInfo) => recipe.method === 'starter'
export const isStarterClass = (name: string) => BURST_CLASSES.has(name)

/** The network's features cost most of the time. A burst that gets no verdict needs them only for its nearest class. */
export function limitFrameCount(info: ModelInfo, { snrDb }: Measurements): number {
  if (!usesDemodulators(info)) return Infinity
  return snrDb !== null && snrDb < MIN_SNR_DB ? 1 : MAX_NETWORK_FRAMES
}

export function classifyByDemodulation(
  info: ModelInfo,
  source: SampleSource,
  { box, overrides }: BurstRequest,
  acceptance: number,
): BurstVerdict | undefined {
  const centre = overrides.centre ?? (box.lower + box.upper) / 2
  const half = (overrides.bandwidth ?? box.upper - box.lower) / 2
  const confirmed = confirmModulation(source, { ...box, lower: centre - half, upper: centre + half })
  if (!confirmed || !info.classes.includes(confirmed.label)) return undefined
  const { label, margin, reason, measurements } = confirmed
  if (label === 'OFDM' && (measurements.snrDb ?? Infinity) < MIN_CLASS_SNR_DB.OFDM) return undefined
  // A margin of 1 lies on the model's own threshold.
  const score = 1 - info.acceptance / margin ** 2
  return {
    verdict: score >= 1 - acceptance ? 'known' : 'unknown',
    label,
    score,
    reason,
    votes: [{ className: label, frames: 1 }],
    measurements: { ...measurements, ...overrides },
    warnings:
      measurements.snrDb === null
        ? ['The SNR cannot be measured: no noise shows beside, before or after the burst.']
        : [],
    frames: new Float32Array(0),
  }
}

/** The box of lightly modulated AM may hold only its carrier. This one has room for the sidebands. */
export function widenAroundCarrier(
  { measurements }: BurstVerdict,
  source: SampleSource,
  { box, overrides }: BurstRequest,
): BurstRequest | undefined {
  const { centre, snrDb } = measurements
  const half = Math.min(SIDEBAND_REACH * (box.upper - box.lower), 0.5 - Math.abs(centre))
  const isStrongCarrier = (snrDb ?? 0) > MIN_CARRIER_SNR_DB && isBareCarrier(source, box)
  return isStrongCarrier && half > 0 && !overrides.bandwidth
    ? { box: { ...box, lower: centre - half, upper: centre + half }, overrides }
    : undefined
}

/** Withdraws the network's verdict on a burst that is too weak for it, or on a chirp that did not dechirp. */
export function requireEvidence(
  verdict: BurstVerdict,
  source: SampleSource,
  { box, overrides }: BurstRequest,
): BurstVerdict {
  const { label, measurements } = verdict
  const snrDb = measurements.snrDb ?? Infinity
  const withdraw = (kind: BurstVerdict['verdict'], reason: string) => ({
    ...verdict,
    verdict: kind,
    score: 0,
    reason,
  })
  if (verdict.verdict !== 'known' && verdict.verdict !== 'unknown') return verdict
  if (snrDb < MIN_SNR_DB)
    return withdraw('undecidable', `At an SNR of ${snrDb.toFixed(0)} dB the burst is too weak to classify.`)
  if (verdict.verdict === 'unknown') {
    if (!isBareCarrier(source, box)) return verdict
    const reason = 'This is a bare carrier: there is no modulation to classify.'
    return {
      ...withdraw('undecidable', reason),
      measurements: { ...measurements, symbolRate: overrides.symbolRate ?? null },
    }
  }
  if (label === 'Chirp') return withdraw('unknown', 'It resembles Chirp, but has no repeated linear sweep.')
  if (label === 'SSB' && measurements.bandwidth > MAX_SSB_BANDWIDTH)
    return withdraw('unknown', 'It resembles SSB, but fills the band as noise or OFDM does.')
  const isTooWeak = snrDb < MIN_CLASS_SNR_DB[label]
  return isTooWeak
    ? withdraw('unknown', `It resembles ${label}, which noise imitates at an SNR of ${snrDb.toFixed(0)} dB.`)
    : verdict
}
