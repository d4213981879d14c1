import { writeFile } from 'node:fs/promises'
import type { Sensitivity, StoredVerdict } from '../../../src-preload/contract/types/bursts.ts'
import type { RecordingMetadata } from '../../../src-preload/contract/types/library.ts'
import type { View } from '../../../src-preload/contract/types/spectrogram.ts'
import type { BurstAnnotation } from '../../formats/export/types.ts'
import type { BurstRequest } from '../../methods/bursts/types.ts'
import type { JobHandler, Report } from '../types.ts'
import type { BurstFramesRequest, FramedBurst } from './burstFrames.ts'
import { createStageReporter } from './library.ts'
import type { RecordingFile } from './openRecording.ts'

interface RecordingInput {
  file: RecordingFile
}

interface ClassificationInput extends RecordingInput {
  modelPath: string
  bursts: BurstRequest[]
  acceptance: number
}

const loadRecording = async (file: RecordingFile, report: Report) =>
  (await import('./openRecording.ts')).openRecording(file, createStageReporter(report))

function createProgressCallback(name: string, report: Report) {
  const staged = createStageReporter(report)
  return (done: number) => staged(name, done)
}

export const burstJobs = {
  async recordingFacts({ file }: RecordingInput, report: Report): Promise<RecordingMetadata> {
    const { format, datatype, complex, samples, sampleRate, captures, startTime, annotations, warnings } = (
      await loadRecording(file, report)
    ).recording
    return { format, datatype, complex, samples, sampleRate, captures, startTime, annotations, warnings }
  },

  async getFileVersion({ file }: RecordingInput, report: Report) {
    return (await loadRecording(file, report)).fileVersion
  },

  async computeSampleChecksums({ file }: RecordingInput, report: Report) {
    const { computeBlockChecksums } = await import('../../formats/recordings/checksums.ts')
    const { computeRecordingFingerprint } = await import('../../formats/recordings/overview.ts')
    const { recording, fileVersion } = await loadRecording(file, report)
    const checksums = computeBlockChecksums(recording, createProgressCallback('Reading the samples', report))
    return {
      fileVersion,
      checksums,
      samples: recording.samples,
      fingerprint: computeRecordingFingerprint(recording),
    }
  },

  async spectrogramTile({ file, view }: RecordingInput & { view: View }, report: Report) {
    return (await loadRecording(file, report)).spectrogram.renderTile(view)
  },

  /** Refines the tile for as many passes as it needs, up to a limit. */
  async refinedTile({ file, view, passes }: RecordingInput & { view: View; passes: number }, report: Report) {
    const { spectrogram } = await loadRecording(file, report)
    const progress = createProgressCallback('Drawing the spectrogram', report)
    let tile = spectrogram.renderTile(view)
    for (let pass = 1; pass < passes && tile.coverage < 1; pass++) {
      progress(Math.max(tile.coverage, pass / passes))
      tile = spectrogram.renderTile(view)
    }
    return tile
  },

  /** No box reaches across two captures. */
  async detectBursts({ file, sensitivity }: RecordingInput & { sensitivity: Sensitivity }, report: Report) {
    const { detectBursts } = await import('../../dsp/detection/detect.ts')
    const { recording } = await loadRecording(file, report)
    const { captures, samples } = recording
    const progress = createProgressCallback('Finding bursts', report)
    return captures.flatMap(({ sampleStart: start }, index) => {
      const count = (captures[index + 1]?.sampleStart ?? samples) - start
      return detectBursts(recording, { start, count, sensitivity }, (done) =>
        progress((start + done * count) / samples),
      )
    })
  },

  /** One at a time, because the frames of thousands would fill the memory. */
  async decideBursts({ file, bursts, ...model }: ClassificationInput, report: Report) {
    await (await import('../../engine/backend.ts')).startBackend()
    const { classifyBurstBoxes } = await import('../../methods/bursts/classify.ts')
    const { recording } = await loadRecording(file, report)
    const progress = createProgressCallback('Classifying bursts', report)
    return bursts.map((burst, index) => {
      progress(index / bursts.length)
      const [{ verdict, label, score, reason, votes, measurements, warnings }] = classifyBurstBoxes(
        { ...model, source: recording, bursts: [burst] },
        () => undefined,
      )
      return { verdict, label, score, reason, votes, measurements, warnings }
    })
  },

  /** Detection and classification in one job, for a pool that works through many files. */
  async classifyRecording(
    { sensitivity, ...input }: Omit<ClassificationInput, 'bursts'> & { sensitivity: Sensitivity },
    report: Report,
  ): Promise<{
    facts: RecordingMetadata
    bursts: (BurstRequest & { number: number; decision: StoredVerdict })[]
  }> {
    const facts = await burstJobs.recordingFacts(input, report)
    const boxes = await burstJobs.detectBursts({ file: input.file, sensitivity }, report)
    const bursts = boxes.map((box, index) => ({ number: index + 1, box, overrides: {} }))
    const decisions = await burstJobs.decideBursts({ ...input, bursts }, report)
    return { facts, bursts: bursts.map((burst, index) => ({ ...burst, decision: decisions[index] })) }
  },

  async framesOfBurst({
    file,
    modelPath,
    burst,
  }: RecordingInput & { modelPath: string; burst: FramedBurst }) {
    return (await import('./burstFrames.ts')).prepareDisplayFrames(file, modelPath, burst)
  },

  async writeBurstFrames(request: BurstFramesRequest, report: Report) {
    return (await import('./burstFrames.ts')).writeBurstFrames(request, createStageReporter(report))
  },

  async writeAnnotations(
    { file, ...request }: RecordingInput & { notes: BurstAnnotation[]; path: string; withSamples: boolean },
    report: Report,
  ) {
    const { writeAnnotations } = await import('../../formats/export/annotations.ts')
    const { recording } = await loadRecording(file, report)
    return writeAnnotations({ ...request, recording }, createProgressCallback('Writing', report))
  },

  async writeSnippets(
    {
      file,
      ...request
    }: RecordingInput & { notes: BurstAnnotation[]; directory: string; stem: string; channelised: boolean },
    report: Report,
  ) {
    const { writeSnippets } = await import('../../formats/export/snippets.ts')
    const { recording } = await loadRecording(file, report)
    return writeSnippets({ ...request, recording }, createProgressCallback('Writing', report))
  },

  /** Gives the options that read the file. */
  async writeExampleRecording({ path }: { path: string }) {
    const { samples, sampleRate, centerFrequency } = (
      await import('../../dsp/simulation/scene.ts')
    ).generateExampleScene()
    await writeFile(path, samples)
    return { datatype: 'cf32_le', rate: sampleRate, center: centerFrequency }
  },
} satisfies Record<string, JobHandler>
