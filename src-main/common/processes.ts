import { hasErrorCode } from './storageErrors.ts'

/** Whether a local process with this `pid` exists. */
export function isProcessAlive(pid: number): boolean {
  try {
    // Signal 0 is never delivered; it only tests for existence.
    return process.kill(pid, 0)
  } catch (error) {
    return hasErrorCode(error, 'EPERM')
  }
}
