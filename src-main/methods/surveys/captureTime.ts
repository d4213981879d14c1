import type { RecordingInfo } from '../../../src-preload/contract/types/formats.ts'

type Timing = Pick<RecordingInfo, 'startTime' | 'samples' | 'sampleRate' | 'captures'>

/** In milliseconds since 1970. A file is last modified when its capture ends. A time without a zone is local. */
export function resolveStartTime({ startTime, samples, sampleRate }: Timing, modificationTime: number) {
  const statedTime = Date.parse(startTime?.time ?? '')
  return startTime && Number.isFinite(statedTime)
    ? { startTime: statedTime, timeSource: startTime.source }
    : { startTime: modificationTime - (1e3 * samples) / (sampleRate ?? Infinity), timeSource: 'file date' }
}

/** Counts from the start of the sample's segment if that states a time, because a recording may have gaps. */
export function computeSampleTime(
  { captures, sampleRate }: Timing,
  startTime: number,
  sample: number,
): number {
  const segment = captures.findLast(({ sampleStart }) => sampleStart <= sample)
  const segmentTime = segment?.sampleStart ? Date.parse(segment.datetime ?? '') : NaN
  const [originTime, originSample] =
    segment && Number.isFinite(segmentTime) ? [segmentTime, segment.sampleStart] : [startTime, 0]
  return originTime + (1e3 * (sample - originSample)) / (sampleRate ?? Infinity)
}
