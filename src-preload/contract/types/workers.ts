import { z } from 'zod'

export interface WorkerStatus extends Omit<WorkerHeartbeat, 'folderId'> {
  /** Why it cannot take this machine's trainings. */
  obstacle: string | null
}

export const shortText = z.string().transform((text) => text.slice(0, 2000))

/** A worker's heartbeat record. */
export const heartbeatSchema = z.object({
  name: shortText,
  version: shortText,
  folderId: shortText,
  device: shortText,
  /** The title of the active training. */
  training: shortText.nullable(),
})
export type WorkerHeartbeat = z.output<typeof heartbeatSchema>

/** The saved queue settings, without the password. */
export interface QueueSettings {
  enabled: boolean
  server: string | null
  folder: string | null
  hasPassword: boolean
}
