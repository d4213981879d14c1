import type { Box } from '../../../src-preload/contract/types/bursts.ts'
import type { AudioClip, AudioMode } from '../../../src-preload/contract/types/inspector.ts'
import { mean } from '../../common/statistics.ts'
import { extractChannel } from '../measurement/channelise.ts'
import { getResamplerHalfWidth, resample } from '../resample.ts'
import { computeEnvelope, shiftFrequency } from '../signal.ts'
import type { SampleSource } from '../types.ts'
import { computeTrace, createDiscriminator } from './detectors.ts'

const AUDIO_RATE_HZ = 48_000
export const MAX_AUDIO_SECONDS = 120
/** The suppressed carrier lies this far outside the box, where speech has no energy. */
const SSB_CARRIER_OFFSET_HZ = 300
const MAX_SSB_BANDWIDTH_HZ = 12_000
/** In samples of the recording or of the channel, whichever are more. */
const BLOCK_SAMPLES = 2 ** 17
const PEAK_LEVEL = 0.9

/** Demodulates the start of `box` block by block. The result has no DC offset, and its peak is PEAK_LEVEL. */
export function demodulateAudio(
  source: SampleSource,
  sampleRate: number,
  box: Box,
  mode: AudioMode,
): AudioClip {
  const audioRate = AUDIO_RATE_HZ / sampleRate
  const sideband = { AM: 0, FM: 0, USB: 1, LSB: -1 }[mode]
  const width = Math.min(box.upper - box.lower, sideband ? MAX_SSB_BANDWIDTH_HZ / sampleRate : 1)
  const centre = (box.lower + box.upper) / 2 - (sideband * (box.upper - box.lower - width)) / 2
  const decimation = Math.ceil((2 * width) / audioRate)
  const rate = decimation * audioRate
  const audioShift = (sideband * (width / 2 + SSB_CARRIER_OFFSET_HZ / sampleRate)) / rate
  const margin = getResamplerHalfWidth(decimation) + 1
  const fullLength = Math.ceil(box.sampleCount * audioRate)
  const samples = new Float32Array(Math.min(fullLength, MAX_AUDIO_SECONDS * AUDIO_RATE_HZ))
  const blockLength = Math.ceil(
    Math.max(4096 / decimation, BLOCK_SAMPLES * Math.min(audioRate, 1 / decimation)),
  )
  for (let done = 0; done < samples.length; done += blockLength) {
    const count = Math.min(blockLength, samples.length - done)
    const [first, length] = [done * decimation - margin, count * decimation + 2 * margin]
    const channel = extractChannel(
      source,
      { start: box.sampleStart + first / rate, length, rate, centre },
      width,
    )
    const detected = sideband
      ? shiftFrequency(channel, audioShift, 2 * Math.PI * audioShift * first).i
      : mode === 'AM'
        ? computeEnvelope(channel)
        : computeTrace(createDiscriminator(channel), 1, 0, length)
    samples.set(resample({ i: detected, q: detected }, margin, decimation, count).i, done)
  }
  const offset = mean(samples)
  const peak = samples.reduce((largest, value) => Math.max(largest, Math.abs(value - offset)), 0) || 1
  return {
    sampleRate: AUDIO_RATE_HZ,
    samples: samples.map((value) => (PEAK_LEVEL * (value - offset)) / peak),
    isTruncated: samples.length < fullLength,
  }
}
