import { InputError } from '../common/errors.ts'
import { EngineCrash } from './engineProcess.ts'

/** As V8, Node, WebAssembly and C++ report it. */
const ALLOCATION_FAILURE =
  /heap out of memory|Array buffer allocation failed|Failed to allocate memory|Cannot allocate memory|Cannot enlarge memory|ENOMEM|bad_alloc/i
const REMEDY = 'Close other programs, or give it less data: fewer frames or classes, or a shorter recording.'

/** Names the job and the remedy if `error` means that memory ran out. A crash stays one, so that a training retries. */
export function explainOutOfMemory(title: string, error: unknown): unknown {
  if (!(error instanceof Error)) return error
  const job = JSON.stringify(title)
  if (error instanceof InputError)
    return /^The device ran out of memory/.test(error.message)
      ? new InputError(`${job} failed. ${error.message}`)
      : error
  if (ALLOCATION_FAILURE.test(error.message)) {
    const message = `${job} ran out of memory. ${REMEDY}`
    return error instanceof EngineCrash ? new EngineCrash(message) : new InputError(message, { cause: error })
  }
  if (!(error instanceof EngineCrash) || !error.message.includes('(SIGKILL)')) return error
  return new EngineCrash(
    `The engine stopped unexpectedly (SIGKILL) during ${job}. The system does that to a process when it runs out of memory. ${REMEDY}`,
  )
}
