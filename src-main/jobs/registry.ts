import { burstJobs } from './handlers/bursts.ts'
import { demodulationJobs } from './handlers/demodulation.ts'
import { libraryJobs } from './handlers/library.ts'
import { reviewJobs } from './handlers/review.ts'
import { runJobs } from './handlers/runs.ts'
import { signalTypeJobs } from './handlers/signalTypes.ts'
import { studyJobs } from './handlers/studies.ts'
import { surveyJobs } from './handlers/surveys.ts'
import type { JobHandler } from './types.ts'

/** Loaded only in the engine process. Main imports the types below and nothing else. */
export const registry = {
  ...libraryJobs,
  ...burstJobs,
  ...demodulationJobs,
  ...runJobs,
  ...studyJobs,
  ...reviewJobs,
  ...signalTypeJobs,
  ...surveyJobs,
} satisfies Record<string, JobHandler>

export type JobName = keyof typeof registry
export type JobInput<Name extends JobName> = Parameters<(typeof registry)[Name]>[0]
export type JobOutput<Name extends JobName> = Awaited<ReturnType<(typeof registry)[Name]>>
