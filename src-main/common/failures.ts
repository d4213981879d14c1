import type { Failure } from '../../src-preload/contract/types/failures.ts'
import { InputError } from './errors.ts'
import { describeStorageError } from './storageErrors.ts'

/** The operation was cancelled deliberately, so no error is shown. */
export class CancelledError extends Error {
  override name = 'CancelledError'
  override message = 'Cancelled.'
}

/** The window is closing, so the job should resume at the next launch. */
export class QuitError extends CancelledError {}

export function serializeError(error: unknown): Failure {
  if (error instanceof InputError) return { kind: 'input', message: error.message }
  if (error instanceof CancelledError) return { kind: 'cancelled', message: error.message }
  const cause = describeStorageError(error)
  if (cause) {
    const { path } = error as NodeJS.ErrnoException
    return { kind: 'input', message: path ? `${path}: ${cause}` : cause }
  }
  if (error instanceof Error) return { kind: 'fault', message: error.message, stack: error.stack }
  return { kind: 'fault', message: String(error) }
}

export function deserializeError({ kind, message, stack }: Failure): Error {
  if (kind === 'input') return new InputError(message)
  if (kind === 'cancelled') return new CancelledError()
  return Object.assign(new Error(message), { stack })
}
