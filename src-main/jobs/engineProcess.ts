import { fork, type ChildProcess } from 'node:child_process'
import { getTensorflowEnvironment } from '../engine/native/environment.ts'
import { CancelledError, deserializeError } from '../common/failures.ts'
import { writeLog } from '../common/log.ts'
import { CUDA_ENVIRONMENT } from '../engine/devices/cuda.ts'
import type { EngineMessage, EngineRequest } from './serve.ts'
import type { Report } from './types.ts'

export interface EngineScript {
  path: string
}

/** The engine process exited during a job. */
export class EngineCrash extends Error {
  override name = 'EngineCrash'
}

const STDERR_TAIL_LENGTH = 2000

/** One child process, started on demand and restarted after it exits. */
export class EngineProcess {
  private child?: ChildProcess
  private stderrTail = ''
  private isRetired = false
  private active?: { resolve(output: unknown): void; reject(error: Error): void; report: Report }
  private readonly script: EngineScript

  constructor(script: EngineScript) {
    this.script = script
  }

  run(request: EngineRequest, report: Report): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.isRetired) this.stop()
      this.child ??= this.start()
      this.stderrTail = ''
      this.active = { resolve, reject, report }
      this.child.send(request)
    })
  }

  /** Native calls cannot be interrupted, so stopping a job means killing its process. */
  stop(error: Error = new CancelledError()): void {
    this.child?.kill('SIGKILL')
    this.child = undefined
    this.isRetired = false
    this.active?.reject(error)
    this.active = undefined
  }

  /** The process accepts no further job. */
  retire(): void {
    if (this.active) this.isRetired = true
    else this.stop()
  }

  private start(): ChildProcess {
    const child = fork(this.script.path, {
      execArgv: [],
      // On Windows a native library may not see variables that a process sets for itself.
      env: { ...CUDA_ENVIRONMENT, ...process.env, ...getTensorflowEnvironment(), ELECTRON_RUN_AS_NODE: '1' },
      serialization: 'advanced',
      stdio: ['pipe', 'ignore', 'pipe', 'ipc'],
    })
    const guardListener =
      <Values extends unknown[]>(listener: (...values: Values) => void) =>
      (...values: Values) => {
        if (this.child === child) listener(...values)
      }
    const handleCrash = (cause: unknown) => {
      const crash = new EngineCrash(`The engine stopped unexpectedly (${cause}).\n${this.stderrTail}`.trim())
      writeLog('error', crash.message)
      this.stop(crash)
    }
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.stderrTail = (this.stderrTail + text).slice(-STDERR_TAIL_LENGTH)
    })
    return child
      .on('message', guardListener(this.handleMessage.bind(this)))
      .on('error', guardListener(handleCrash))
      .on(
        'close',
        guardListener((code, signal) => handleCrash(signal ?? `status ${code}`)),
      )
  }

  private handleMessage(message: EngineMessage): void {
    const { active } = this
    if (message.type === 'progress') return active?.report(message.progress)
    this.active = undefined
    if (message.type === 'done') return active?.resolve(message.output)
    const { failure } = message
    if (failure.kind === 'fault') writeLog('error', failure.stack ?? failure.message)
    active?.reject(deserializeError(failure))
  }
}
