import type { Progress } from '../../src-preload/contract/types/methods.ts'

export type Report = (progress: Progress) => void

/** Plain data in, progress and plain data or files out. A job must be safe to kill and to run twice. */
export type JobHandler = (input: never, report: Report) => unknown
