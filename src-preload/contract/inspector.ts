import { z } from 'zod'
import { defineCall, idSchema } from './define.ts'
import { LINE_CODES, MODULATIONS, type DemodulationOverrides } from './types/demodulation.ts'
import {
  AUDIO_MODES,
  type AudioClip,
  type InspectedBurst,
  type InspectedSegment,
  type Traces,
} from './types/inspector.ts'

const burst = { recordingId: idSchema, number: idSchema }

const overrides = z
  .strictObject({
    modulation: z.enum(MODULATIONS),
    symbolRate: z.number().positive().max(1),
    threshold: z.number(),
    lineCode: z.enum(LINE_CODES),
  })
  .partial() satisfies z.ZodType<DemodulationOverrides>

export const inspectorCalls = {
  'inspector.open': defineCall(burst).returns<InspectedBurst>(),
  'inspector.demodulate': defineCall({ ...burst, segment: z.int().min(0) }).returns<InspectedSegment>(),
  'inspector.traces': defineCall({
    ...burst,
    sampleStart: z.int().min(0),
    sampleCount: z.int().positive(),
    columns: z.int().min(1).max(8192),
    centre: z.number().min(-1).max(1),
    smoothing: z.number().min(0),
    squelch: z.number().min(0),
  }).returns<Traces>(),
  /** Replaces the stored overrides, and returns the previous ones. */
  'inspector.setOverrides': defineCall({ ...burst, overrides }).returns<DemodulationOverrides>(),
  'inspector.audio': defineCall({ ...burst, mode: z.enum(AUDIO_MODES) }).returns<AudioClip>(),
  /** Null if the user cancels. */
  'inspector.saveAudio': defineCall({ ...burst, mode: z.enum(AUDIO_MODES) }).returns<string | null>(),
}
