import { z } from 'zod'
import { displayNameSchema, idSchema, defineCall } from './define.ts'
import { DOCUMENT_FORMATS, type Document } from './documents.ts'
import { classNamesSchema, snrRangeSchema, type ValidationResult } from './experiments.ts'
import { PROTOCOLS } from './types/evaluation.ts'
import { BUDGETS } from './types/methods.ts'
import type { Study, Training } from './types/runs.ts'

const request = z.strictObject({
  kind: z.string(),
  name: displayNameSchema,
  datasetId: idSchema,
  protocol: z.enum(PROTOCOLS),
  budget: z.enum(BUDGETS),
  acceptance: z.number(),
  /** Classes that are neither unknown nor left out are known. */
  leftOut: classNamesSchema,
  methods: z.array(z.string()),
  unknownSets: z.array(classNamesSchema),
  snrBands: z.array(snrRangeSchema),
  trainingFractions: z.array(z.number().nullable()),
  seeds: z.array(z.int()),
})

/** A grid: one training for each combination of its five lists. */
export type StudyRequest = z.infer<typeof request>

interface Named {
  id: string
  name: string
}

export const studyCalls = {
  'studies.kinds': defineCall({}).returns<{
    kinds: (Named & { source: string; description: string })[]
    methods: Named[]
  }>(),
  /** The grid that a ready-made study proposes for a dataset. */
  'studies.propose': defineCall({ kind: z.string(), datasetId: idSchema }).returns<StudyRequest>(),
  /** Counts its trainings. */
  'studies.check': defineCall({ request }).returns<ValidationResult<number>>(),
  /** In seconds. */
  'studies.estimate': defineCall({ request }).returns<number>(),
  'studies.start': defineCall({ request }).returns<number>(),
  'studies.list': defineCall({}).returns<Study[]>(),
  'studies.trainings': defineCall({ id: idSchema }).returns<Training[]>(),
  'studies.results': defineCall({ id: idSchema }).returns<Document>(),
  'studies.stop': defineCall({ id: idSchema }).returns(),
  'studies.resume': defineCall({ id: idSchema }).returns(),
  'studies.export': defineCall({ id: idSchema, format: z.enum(DOCUMENT_FORMATS) }).returns<string | null>(),
}
