import { z } from 'zod'
import { fileTokenSchema, defineCall, type PickedFile } from './define.ts'
import type { QueueSettings, WorkerStatus } from './types/workers.ts'

export const workerCalls = {
  /** The password never comes back to the page. */
  'workers.settings': defineCall({}).returns<QueueSettings>(),
  'workers.list': defineCall({}).returns<WorkerStatus[]>(),
  'workers.pickFolder': defineCall({}).returns<PickedFile | null>(),
  /** What is left out stays as it was saved. */
  'workers.turnOn': defineCall({
    server: z.string().max(2000),
    password: z.string().max(2000).optional(),
    folder: fileTokenSchema.optional(),
  }).returns(),
  'workers.turnOff': defineCall({}).returns(),
}
