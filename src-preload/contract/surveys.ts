import { z } from 'zod'
import { defineCall, displayNameSchema, fileTokenSchema, idSchema, type PickedFile } from './define.ts'
import { DOCUMENT_FORMATS } from './documents.ts'
import type {
  LibraryType,
  MemberExplanation,
  SignalActivity,
  SignalHistory,
  SignalLogEntry,
  SignalMember,
  Survey,
  SurveyCapture,
  SurveyOverview,
} from './types/surveys.ts'

export const signalNotesSchema = z.string().max(10_000)

const surveyId = idSchema
const files = z.array(fileTokenSchema).min(1)
const signalNumber = z.int().min(0)
const signal = { surveyId, number: signalNumber }
const page = { offset: z.int().min(0), limit: z.int().min(1).max(500) }

/** `own` confirms a member where it is. A `name` that the library lacks teaches a new type. */
const destination = z.union([
  z.enum(['own', 'newGroup', 'clutter']),
  z.strictObject({ number: signalNumber }),
  z.strictObject({ name: displayNameSchema }),
])
export type MemberDestination = z.output<typeof destination>

export const surveyCalls = {
  /** Newest first. */
  'surveys.list': defineCall({}).returns<Survey[]>(),
  'surveys.pick': defineCall({ isDirectory: z.boolean() }).returns<PickedFile[]>(),
  /** Whether the files are several captures, rather than one capture or the parts of a dataset. */
  'surveys.holdsCaptures': defineCall({ files }).returns<boolean>(),
  /**
   * Starts a scan and returns the survey's id. Without `surveyId`, the files go to the survey that already covers
   * them, or to a new one with `baselineId`.
   */
  'surveys.add': defineCall({
    files,
    surveyId: surveyId.optional(),
    baselineId: surveyId.optional(),
  }).returns<number>(),
  'surveys.example': defineCall({}).returns<number>(),
  /** Scans what is new, changed, failed or pending in the survey's sources. */
  'surveys.rescan': defineCall({ surveyId }).returns(),
  'surveys.answer': defineCall({
    surveyId,
    extension: z.string().max(255),
    option: z.string().max(64),
    value: z.union([z.string().max(4096), z.number().positive()]),
  }).returns(),
  /** Resolves once the signals reflect the library and every edit of a burst. */
  'surveys.refresh': defineCall({ surveyId }).returns(),
  'surveys.update': defineCall({
    surveyId,
    name: displayNameSchema.optional(),
    notes: signalNotesSchema.optional(),
    baselineId: surveyId.nullable().optional(),
    acceptance: z.number().min(0.5).max(0.999).optional(),
  }).returns(),
  'surveys.delete': defineCall({ surveyId }).returns(),
  'surveys.overview': defineCall({ surveyId }).returns<SurveyOverview>(),
  'surveys.activity': defineCall({ surveyId }).returns<SignalActivity[]>(),
  'surveys.captures': defineCall({ surveyId, onlyProblems: z.boolean(), ...page }).returns<{
    captures: SurveyCapture[]
    totalCount: number
  }>(),
  /** Best fit first. With `burstId`, the page that holds that burst. */
  'surveys.members': defineCall({
    ...signal,
    onlyDoubtful: z.boolean(),
    ...page,
    burstId: idSchema.optional(),
  }).returns<{ members: SignalMember[]; offset: number; totalCount: number }>(),
  'surveys.explain': defineCall({ ...signal, burstId: idSchema }).returns<MemberExplanation | null>(),
  /** A PNG as a data URL; null if the capture cannot be read. */
  'surveys.thumbnail': defineCall({ burstId: idSchema }).returns<string | null>(),
  /** Lists a capture among the library's recordings, so that the Recordings screen can open it. */
  'surveys.listRecording': defineCall({ recordingId: idSchema }).returns(),
  /** Returns the file's name, or null if the user cancels. */
  'surveys.export': defineCall({ surveyId, format: z.enum(DOCUMENT_FORMATS) }).returns<string | null>(),

  /** Teaches a group, or renames a type. The name of an existing type adds the signal to that type. */
  'signals.name': defineCall({ ...signal, name: displayNameSchema }).returns(),
  'signals.annotate': defineCall({ ...signal, notes: signalNotesSchema }).returns(),
  /** Into the signal numbered `targetNumber`; 0 marks it as clutter. */
  'signals.merge': defineCall({ ...signal, targetNumber: signalNumber }).returns(),
  'signals.split': defineCall(signal).returns(),
  'signals.moveMembers': defineCall({ ...signal, burstIds: z.array(idSchema).min(1), destination }).returns(),
  'signals.history': defineCall({}).returns<SignalHistory>(),
  /** Newest first. */
  'signals.log': defineCall({}).returns<SignalLogEntry[]>(),
  'signals.undo': defineCall({}).returns(),
  'signals.redo': defineCall({}).returns(),

  'signalTypes.list': defineCall({}).returns<LibraryType[]>(),
  /** Matches every survey against the library as it is now. */
  'signalTypes.refreshSightings': defineCall({}).returns(),
  'signalTypes.rename': defineCall({ typeId: idSchema, name: displayNameSchema }).returns(),
  'signalTypes.annotate': defineCall({ typeId: idSchema, notes: signalNotesSchema }).returns(),
  'signalTypes.merge': defineCall({ typeId: idSchema, targetId: idSchema }).returns(),
  'signalTypes.split': defineCall({ typeId: idSchema }).returns(),
  'signalTypes.delete': defineCall({ typeId: idSchema }).returns(),
  /** Returns the file's name, or null if the user cancels. */
  'signalTypes.export': defineCall({}).returns<string | null>(),
  /** Returns a sentence on what was imported, or null if the user cancels. */
  'signalTypes.import': defineCall({}).returns<string | null>(),
}
