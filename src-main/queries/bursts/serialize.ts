import type { RecordingMetadata } from '../../../src-preload/contract/types/library.ts'
import {
  findCaptureSegment,
  getBaseFrequencyUnit,
  convertMeasurementsToHertz,
  getFrequencyScale,
} from '../../../src-preload/shared/tuning.ts'
import type { ClassifiedBurst, RecordingAnalysis } from './analysis.ts'
import { serializeDemodulation } from './demodulation.ts'

/** The JSON representation of a burst. */
export function serializeBurst(
  facts: RecordingMetadata,
  { number, box, overrides, decision, demodulation, signalType, labelled }: ClassifiedBurst,
) {
  const { sampleStart, sampleCount } = box
  const { frequency } = getFrequencyScale(facts, sampleStart)
  const { verdict, label, score, reason, votes, warnings } = decision
  const measurements = convertMeasurementsToHertz(facts, sampleStart, decision.measurements)
  const sweepSeconds = facts.sampleRate && measurements.symbolRateHz && 1 / measurements.symbolRateHz
  return {
    number,
    sampleStart,
    sampleCount,
    lowerHz: frequency(box.lower),
    upperHz: frequency(box.upper),
    verdict,
    label,
    score,
    reason,
    ...(signalType && { signalType }),
    measurements: { ...measurements, ...(label === 'Chirp' && verdict === 'known' && { sweepSeconds }) },
    overridden: Object.keys(overrides),
    votes,
    warnings,
    ...(demodulation && serializeDemodulation(facts.sampleRate, demodulation)),
    analyst: labelled
      ? {
          ...labelled.label,
          author: labelled.author,
          note: labelled.note,
          ...(labelled.isStale && { stale: true }),
        }
      : null,
  }
}

export const serializeAnalysis = ({ facts, model, bursts }: RecordingAnalysis) => ({
  run: model.run,
  acceptance: model.acceptance,
  samples: facts.samples,
  sampleRate: facts.sampleRate,
  centerFrequency: findCaptureSegment(facts, 0).centerFrequency,
  startTime: facts.startTime ?? null,
  frequencyUnit: getBaseFrequencyUnit(facts),
  warnings: facts.warnings,
  bursts: bursts.map((burst) => serializeBurst(facts, burst)),
})
