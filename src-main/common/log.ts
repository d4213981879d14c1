import type { NodeLogger } from 'electron-log'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { format } from 'node:util'
import { getConfigDirectory } from './configDirectory.ts'

const MAX_LOG_BYTES = 1 << 20

export const getLogPath = () => join(getConfigDirectory(), 'logs', 'wavesift.log')

/** A queue URL can contain a password, and an error message can include that URL. */
export const redactSecrets = (text: string) =>
  text.replace(/(?<=:\/\/)\S*(?=@)/g, '***').replace(/(?<=password['"]?\s*[=:]\s*)[^\s&]+/gi, '***')

let logger: NodeLogger | undefined

/** Loaded lazily. Unlike the Electron entry point, the Node entry point opens no IPC channel from the renderer. */
function openLog(): NodeLogger {
  const opened: NodeLogger = createRequire(import.meta.url)('electron-log/node')
  opened.transports.console.level = false
  // Otherwise it looks for a package.json, and writes nothing where an installed app has none in reach.
  opened.transports.file.setAppName('Wavesift')
  Object.assign(opened.transports.file, { resolvePathFn: getLogPath, maxSize: MAX_LOG_BYTES })
  return opened
}

/** Adds an entry to the log, from any process. When the file is full, it becomes `wavesift.old.log`. */
export function writeLog(level: 'info' | 'warn' | 'error', ...parts: unknown[]): void {
  logger ??= openLog()
  logger[level](redactSecrets(format(...parts)))
}
