import type { ReadOptions } from '../../../src-preload/contract/types/formats.ts'
import type { GeneratorSettings } from '../../../src-preload/contract/types/generator.ts'
import type { ImportSettings } from '../../formats/importFiles.ts'
import type { JobHandler, Report } from '../types.ts'

/** The relative cost of a job's stages is unknown, so each reports its own fraction and remaining time. */
export function createStageReporter(report: Report) {
  let current = { stage: '', started: 0 }
  return (stage: string, fraction: number) => {
    const now = performance.now() / 1000
    if (stage !== current.stage) current = { stage, started: now }
    const elapsed = now - current.started
    report({
      stage,
      fraction,
      secondsLeft: elapsed > 1 && fraction > 0 ? elapsed / fraction - elapsed : undefined,
    })
  }
}

interface OpenFilesInput {
  paths: string[]
  options: ReadOptions
  scratch: string
}

export const libraryJobs = {
  async kindOfFiles({ paths, options, scratch }: OpenFilesInput, report: Report) {
    const { openFiles } = await import('../../formats/open.ts')
    return (await openFiles(paths, { options, scratch, questions: [], report: createStageReporter(report) }))
      .kind
  },

  async previewFiles({ paths, ...settings }: OpenFilesInput, report: Report) {
    const { previewFiles } = await import('../../formats/preview.ts')
    return previewFiles(paths, { ...settings, report: createStageReporter(report) })
  },

  async importFiles(
    { paths, framesPath, ...settings }: ImportSettings & { paths: string[]; framesPath: string },
    report: Report,
  ) {
    const { importFiles } = await import('../../formats/importFiles.ts')
    return importFiles(paths, framesPath, settings, createStageReporter(report))
  },

  async generate(
    { settings, framesPath }: { settings: GeneratorSettings; framesPath: string },
    report: Report,
  ) {
    const { generateFile } = await import('../../formats/generateFile.ts')
    return generateFile(settings, framesPath, createStageReporter(report))
  },
} satisfies Record<string, JobHandler>
