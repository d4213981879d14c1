import { z } from 'zod'
import { displayNameSchema, idSchema, defineCall } from './define.ts'
import type { DesktopEvent } from './desktop.ts'
import { DEVICE_CHOICE_PATTERN, type Device, type DeviceList } from './types/devices.ts'
import type { JobStatus } from './types/jobs.ts'

/** The kinds of data that a view may need to reload. */
export type Topic =
  | 'surveys'
  | 'signalTypes'
  | 'datasets'
  | 'recordings'
  | 'bursts'
  | 'runs'
  | 'trainings'
  | 'curves'
  | 'scorings'
  | 'labels'
  | 'settings'
  | 'device'

export type AppEvent =
  | { type: 'changed'; topic: Topic }
  | { type: 'jobs'; jobs: JobStatus[] }
  | { type: 'failure'; message: string }
  | DesktopEvent

export const systemCalls = {
  'system.workspace': defineCall({}).returns<{ folder: string; analyst: string }>(),
  'system.setAnalyst': defineCall({ name: displayNameSchema }).returns(),
  'system.classOrder': defineCall({}).returns<string[]>(),
  'system.device': defineCall({}).returns<Device & { isWarning: boolean }>(),
  'system.devices': defineCall({}).returns<DeviceList>(),
  'system.chooseDevice': defineCall({ choice: z.string().regex(DEVICE_CHOICE_PATTERN) }).returns(),
  'system.testDevices': defineCall({}).returns(),
  'jobs.list': defineCall({}).returns<JobStatus[]>(),
  'jobs.cancel': defineCall({ id: idSchema }).returns(),
}
