import { Worker } from 'node:worker_threads'

// Standard input closes when the parent exits for any reason. A worker thread watches it, because the main thread may never yield.
const WATCHDOG = `
  const { Socket } = process.getBuiltinModule('node:net')
  const stop = () => process.kill(process.pid, 'SIGKILL')
  new Socket({ fd: 0, writable: false }).on('close', stop).on('error', stop).resume()`

/** For a child process whose standard input is a pipe from its parent. */
export function startParentWatchdog(): void {
  new Worker(WATCHDOG, { eval: true, execArgv: [] }).unref()
  // A terminal sends Ctrl+C to the whole process group; the parent decides what happens.
  process.on('SIGINT', () => undefined)
}
