import { z } from 'zod'
import { idSchema, defineCall } from './define.ts'
import type { Dependents } from './types/deletion.ts'

const item = z.strictObject({ kind: z.enum(['dataset', 'run', 'study', 'recording']), id: idSchema })
export type Deletable = z.infer<typeof item>

export interface Deletion extends Dependents {
  name: string
  /** What deleting an item of this kind does. */
  effect: string
}

export const deletionCalls = {
  'deletion.preview': defineCall(item.shape).returns<Deletion>(),
  /** `labelActions` is the preview's `labels.actions`, once the user has agreed to lose them. */
  'deletion.perform': defineCall({ ...item.shape, labelActions: z.int().nonnegative().default(0) }).returns(),
}
