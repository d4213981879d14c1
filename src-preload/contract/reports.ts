import { z } from 'zod'
import { idSchema, defineCall } from './define.ts'
import { DOCUMENT_FORMATS, type Document } from './documents.ts'

const draft = { title: z.string().max(200), notes: z.string().max(100_000) }
const request = { ...draft, runIds: z.array(idSchema), recordingIds: z.array(idSchema).optional() }

export const reportCalls = {
  /** The title and notes that the analyst was last writing. */
  'reports.draft': defineCall({}).returns<{ title: string; notes: string }>(),
  'reports.saveDraft': defineCall(draft).returns(),
  'reports.preview': defineCall(request).returns<Document>(),
  /** Gives the file's name, or null if the user cancels. */
  'reports.export': defineCall({ ...request, format: z.enum(DOCUMENT_FORMATS) }).returns<string | null>(),
}
