import type { Box } from '../../../src-preload/contract/types/bursts.ts'
import type { AudioMode } from '../../../src-preload/contract/types/inspector.ts'
import { InputError } from '../../common/errors.ts'
import type { DemodulationOptions } from '../../dsp/demodulation/demodulate.ts'
import type { TraceRequest } from '../../dsp/demodulation/traces.ts'
import type { JobHandler, Report } from '../types.ts'
import { createStageReporter } from './library.ts'
import type { RecordingFile } from './openRecording.ts'

interface BurstInput {
  file: RecordingFile
  box: Box
}

export interface DemodulationRequest extends DemodulationOptions {
  box: Box
}

const loadRecording = async (file: RecordingFile, report: Report) =>
  (await (await import('./openRecording.ts')).openRecording(file, createStageReporter(report))).recording

async function renderAudio({ file, box, mode }: BurstInput & { mode: AudioMode }, report: Report) {
  const { demodulateAudio } = await import('../../dsp/demodulation/audio.ts')
  const recording = await loadRecording(file, report)
  if (recording.sampleRate === null)
    throw new InputError(
      'Audio needs the sample rate, which this recording lacks. Set it under "Rate, centre and more".',
    )
  return demodulateAudio(recording, recording.sampleRate, box, mode)
}

export const demodulationJobs = {
  async demodulateBursts(
    { file, bursts }: { file: RecordingFile; bursts: DemodulationRequest[] },
    report: Report,
  ) {
    const { demodulateBurst } = await import('../../dsp/demodulation/demodulate.ts')
    const recording = await loadRecording(file, report)
    const reportStage = createStageReporter(report)
    return bursts.map(({ box, ...options }, index) => {
      reportStage('Demodulating', index / bursts.length)
      // Only the inspector plots these, and they would fill the memory for thousands of bursts.
      return { ...demodulateBurst(recording, box, options), eye: null, constellation: null }
    })
  },

  async demodulateSegment(
    {
      file,
      burst: { box, ...options },
      segment,
    }: { file: RecordingFile; burst: DemodulationRequest; segment: number },
    report: Report,
  ) {
    const { demodulateSegment, planDemodulationSegments } =
      await import('../../dsp/demodulation/demodulate.ts')
    const segments = planDemodulationSegments(box)
    if (segment >= segments.length)
      throw new InputError(`segment must be below ${segments.length}; got ${segment}.`)
    return demodulateSegment(await loadRecording(file, report), segments[segment], options)
  },

  async burstOverview({ file, box }: BurstInput, report: Report) {
    const { planDemodulationSegments } = await import('../../dsp/demodulation/demodulate.ts')
    const { computeBurstOverview } = await import('../../dsp/demodulation/traces.ts')
    const recording = await loadRecording(file, report)
    const { samples, complex, sampleRate, captures } = recording
    return {
      ...computeBurstOverview(recording, box),
      segments: planDemodulationSegments(box),
      tuning: { samples, complex, sampleRate, captures },
    }
  },

  async burstTraces({ file, box, request }: BurstInput & { request: TraceRequest }, report: Report) {
    const { computeTraces } = await import('../../dsp/demodulation/traces.ts')
    return computeTraces(await loadRecording(file, report), box, request)
  },

  burstAudio: renderAudio,

  async burstWav(input: BurstInput & { mode: AudioMode }, report: Report) {
    const { encodeWav } = await import('../../formats/export/wav.ts')
    const clip = await renderAudio(input, report)
    return {
      bytes: encodeWav(clip),
      seconds: clip.samples.length / clip.sampleRate,
      isTruncated: clip.isTruncated,
    }
  },
} satisfies Record<string, JobHandler>
