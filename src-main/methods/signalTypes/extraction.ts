import type { Signature } from '../../../src-preload/contract/types/signalTypes.ts'
import type { SampleSource } from '../../dsp/types.ts'
import { describeTransmission } from './features.ts'
import { observeBurst, type Observation } from './observation.ts'
import { encodeSignature, type ClassifiedBurst } from './signature.ts'
import { findTransmissions } from './transmissions.ts'

/** One signature for each burst. `bursts` are all those of one recording: the boxes of a transmission share one. */
export function computeSignatures(
  source: SampleSource,
  sampleRate: number | null,
  bursts: ClassifiedBurst[],
): Signature[] {
  const observations = bursts.map((burst) => observeBurst(source, burst))
  const signatures = new Map<Observation, Signature>()
  for (const { parts, fragments } of findTransmissions(observations, sampleRate)) {
    const signature = encodeSignature(describeTransmission(parts, sampleRate))
    for (const observation of [...parts, ...fragments]) signatures.set(observation, signature)
  }
  return observations.map(
    (observation) =>
      signatures.get(observation) ??
      encodeSignature({ ...describeTransmission([observation], sampleRate), isClutter: true }),
  )
}
