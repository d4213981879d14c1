import type { ServiceCalls } from '../../../src-preload/contract/index.ts'
import { burstHandlers } from './bursts.ts'
import { compareHandlers } from './compare.ts'
import type { Handlers } from './context.ts'
import { deletionHandlers } from './deletion.ts'
import { experimentHandlers } from './experiments.ts'
import { inspectorHandlers } from './inspector.ts'
import { libraryHandlers } from './library.ts'
import { reportHandlers } from './reports.ts'
import { reviewHandlers } from './review.ts'
import { runHandlers } from './runs.ts'
import { studyHandlers } from './studies.ts'
import { surveyHandlers } from './surveys.ts'
import { systemHandlers } from './system.ts'
import { workerHandlers } from './workers.ts'

export const handlers: Handlers<ServiceCalls> = {
  ...systemHandlers,
  ...surveyHandlers,
  ...libraryHandlers,
  ...burstHandlers,
  ...inspectorHandlers,
  ...experimentHandlers,
  ...runHandlers,
  ...studyHandlers,
  ...reportHandlers,
  ...compareHandlers,
  ...reviewHandlers,
  ...deletionHandlers,
  ...workerHandlers,
}
