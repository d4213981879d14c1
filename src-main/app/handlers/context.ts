import type { z } from 'zod'
import type { Call, PickedFile, CallResult } from '../../../src-preload/contract/define.ts'
import type { Context } from '../../queries/context.ts'
import type { PrintPdf } from '../../queries/documents/printPdf.ts'

export interface FileFilter {
  name: string
  extensions: string[]
}

/** What only the window can do. */
export interface Desktop {
  /** Empty if the user cancels. */
  pickFiles(options: {
    title: string
    filters?: FileFilter[]
    multiple?: boolean
    folder?: boolean
  }): Promise<PickedFile[]>
  resolveToken(token: string): string
  /** Null if the user cancels. */
  pickSavePath(options: { title: string; fileName: string; filters: FileFilter[] }): Promise<string | null>
  printPdf: PrintPdf
  /** Shows a failure that has no pending call to reject. */
  showFailure(message: string): void
  /** The workspace stays open until `work`, which must not reject, has ended. */
  trackPendingTask(work: Promise<unknown>): void
}

export interface WindowContext extends Context {
  desktop: Desktop
}

/** The implementation of one part of the contract. */
export type Handlers<Calls extends Record<string, Call>> = {
  [Name in keyof Calls]: (
    context: WindowContext,
    args: z.output<Calls[Name]['args']>,
  ) => CallResult<Calls[Name]> | Promise<CallResult<Calls[Name]>>
}
