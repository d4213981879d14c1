import { app } from 'electron'
import type { Failure } from '../../src-preload/contract/types/failures.ts'
import { serializeError } from '../common/failures.ts'
import { writeLog, getLogPath } from '../common/log.ts'
import type { WindowSession } from './windowSession.ts'

/** A second renderer crash within this interval is treated as a crash loop. */
const CRASH_LOOP_INTERVAL_MS = 30_000

/** Returns the user-facing part of an error. The stack of an internal error goes only to the log. */
export function logFailure(error: unknown): Failure {
  const { kind, message, stack } = serializeError(error)
  if (kind === 'fault') writeLog('error', stack ?? message)
  return { kind, message }
}

export function installErrorLogging(): void {
  process.on('uncaughtExceptionMonitor', logFailure).on('unhandledRejection', logFailure)
  app.on('child-process-gone', (_event, { type, reason, exitCode }) =>
    writeLog('warn', `Chromium's ${type} process ended: ${reason}, status ${exitCode}`),
  )
}

/** Logs renderer errors and reloads the page after a crash. Jobs belong to the main process and continue. */
export function monitorRenderer({ window, desktop }: WindowSession): void {
  let lastCrashTime = -Infinity
  window.on('unresponsive', () => writeLog('warn', 'The page does not respond.'))
  window.webContents.on('console-message', ({ level, message }) => {
    // Chromium reports as an error that a resize took two frames.
    if (level === 'error' && !message.startsWith('ResizeObserver loop'))
      writeLog('error', `In the page: ${message}`)
  })
  window.webContents.on('render-process-gone', async (_event, { reason, exitCode }) => {
    writeLog('error', `The page's process ended: ${reason}, status ${exitCode}`)
    const isCrashLoop = performance.now() - lastCrashTime < CRASH_LOOP_INTERVAL_MS
    lastCrashTime = performance.now()
    if (isCrashLoop) {
      const shouldReload = await desktop.confirm({
        type: 'error',
        message: 'The window keeps failing.',
        detail: `Your work is saved. The log may say why it fails: ${getLogPath()}`,
        buttons: ['Load it again', 'Quit'],
      })
      if (!shouldReload) return app.quit()
    }
    // Electron cannot start a navigation from inside this event.
    await new Promise(setImmediate)
    if (window.isDestroyed()) return
    desktop.loadPage()
    desktop.showFailure('The window failed and was loaded again. Your work is saved, and jobs went on.')
  })
}
