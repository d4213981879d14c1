// Extracts a few hundred gain- and phase-invariant features from a frame of a prepared burst.
import { concatFloat32, splitRows } from '../../../common/rows.ts'
import { sum } from '../../../common/statistics.ts'
import { toCanonicalFrame, getUnpaddedLength } from '../../../dsp/measurement/burstFrames.ts'
import { normalisePower, computeEnvelope, frameToSignal, sliceSignal } from '../../../dsp/signal.ts'
import { normaliseFrame } from '../../data/frameOps.ts'
import { computeConstellationFeatures } from './constellation.ts'
import { computeEnvelopeFeatures } from './envelope.ts'
import { computeFrequencyFeatures } from './frequency.ts'
import {
  computeAutocorrelationFeatures,
  computePowerLawFeatures,
  computeSpectrumShapeFeatures,
} from './spectral.ts'

/** In the order that they are written. */
export const BURST_FEATURE_FAMILIES = {
  'Spectrum and repetition': 36,
  Envelope: 39,
  'Instantaneous frequency': 86,
  Constellation: 123,
}
export const BURST_FEATURE_COUNT = sum(Object.values(BURST_FEATURE_FAMILIES))
/** Shorter frames give an all-zero feature vector. */
export const MIN_FEATURE_SAMPLES = 48

function extractFrameFeatures(stored: Float32Array): Float32Array {
  const features = new Float32Array(BURST_FEATURE_COUNT)
  const frame = stored.slice()
  normaliseFrame(frame)
  const length = getUnpaddedLength(frame)
  if (length < MIN_FEATURE_SAMPLES) return features
  const signal = normalisePower(sliceSignal(frameToSignal(frame), 0, length))
  const envelope = computeEnvelope(signal)
  features.set([
    Math.log(length),
    ...computeSpectrumShapeFeatures(signal),
    ...computePowerLawFeatures(signal),
    ...computeAutocorrelationFeatures(signal),
    ...computeEnvelopeFeatures(envelope),
    ...computeFrequencyFeatures(signal, envelope),
    ...computeConstellationFeatures(signal),
  ])
  return features.map((value) => (Number.isFinite(value) ? value : 0))
}

export function extractBurstFeatures(frames: Float32Array, frameLength: number): Float32Array {
  return concatFloat32(
    splitRows(frames, 2 * frameLength).map((frame) => extractFrameFeatures(toCanonicalFrame(frame))),
  )
}
