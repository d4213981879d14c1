import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { ClassifiedBurst } from '../../methods/signalTypes/signature.ts'
import type { JobHandler, Report } from '../types.ts'
import { createStageReporter } from './library.ts'
import type { RecordingFile } from './openRecording.ts'

export const signalTypeJobs = {
  /** `bursts` are all those of the recording. */
  async computeSignatures(
    { file, bursts }: { file: RecordingFile; bursts: ClassifiedBurst[] },
    report: Report,
  ) {
    const { computeSignatures } = await import('../../methods/signalTypes/extraction.ts')
    const { openRecording } = await import('./openRecording.ts')
    const { recording } = await openRecording(file, createStageReporter(report))
    return computeSignatures(recording, recording.sampleRate, bursts)
  },

  /** The known types are those of the first day, with that day's captures. */
  async writeExampleSurvey({ directory }: { directory: string }) {
    const { generateExampleCaptures } = await import('../../dsp/simulation/protocols/exampleSurvey.ts')
    const captures = generateExampleCaptures().map((capture) => ({
      ...capture,
      path: join(directory, capture.fileName),
    }))
    await mkdir(directory, { recursive: true })
    for (const { path, bytes } of captures) await writeFile(path, bytes)
    const firstDay = Map.groupBy(
      captures.filter(({ day }) => day === 1),
      ({ typeName }) => typeName,
    )
    return {
      paths: captures.map(({ path }) => path),
      knownTypes: [...firstDay].map(([name, own]) => ({ name, paths: own.map(({ path }) => path) })),
    }
  },
} satisfies Record<string, JobHandler>
