// The GPU is driven by a child process. Dawn cannot read results back under Electron, which forbids memory
// from outside V8, and a driver that crashes or hangs then takes only that process with it.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { MessageChannel, receiveMessageOnPort, Worker, type MessagePort } from 'node:worker_threads'
import { APP_DIRECTORY, getEntryArguments } from '../entryPoints.ts'
import type { Adapter, GpuCalls, GpuReply, GpuRequest } from './protocol.ts'

/** The GPU process has exited, and its programs with it. */
export class GpuLostError extends Error {
  override name = 'GpuLostError'
}

const OPEN_TIMEOUT_SECONDS = 30
/** Far longer than the steps of one read-back, or the compiling of their shaders. */
const CALL_TIMEOUT_SECONDS = 300
const SOFTWARE_SLOWDOWN = 100

// The engine thread blocks in Atomics.wait, so this worker thread relays the messages and notifies it.
const RELAY = `
  const { port, replies, node, args, cwd } = process.getBuiltinModule('node:worker_threads').workerData
  const reply = (message) => (port.postMessage(message), Atomics.add(replies, 0, 1), Atomics.notify(replies, 0))
  const child = process.getBuiltinModule('node:child_process').spawn(node, args, {
    cwd, serialization: 'advanced', stdio: ['pipe', 'ignore', 'pipe', 'ipc'], windowsHide: true })
  let output = ''
  const ended = (cause) => reply({ error: 'WebGPU stopped (' + cause + '). ' + output.trim(), hasEnded: true })
  child.stderr?.on('data', (text) => (output = (output + text).slice(-600)))
  child.on('message', reply).on('error', (error) => ended(error.message))
  child.on('close', (status, signal) => (ended(signal ?? 'status ' + status), port.unref()))
  port.on('message', (request) => (request ? child.send(request, () => {}) : child.kill('SIGKILL')))`

function findNodeExecutable(): string {
  if (!process.versions.electron) return process.execPath
  const bundledPath = join(
    APP_DIRECTORY,
    '.toolchain',
    'node',
    'bin',
    process.platform === 'win32' ? 'node.exe' : 'node',
  )
  return existsSync(bundledPath) ? bundledPath : 'node'
}

/** Synchronous calls to the GPU process. */
export class GpuConnection implements Disposable {
  private readonly port: MessagePort
  private readonly replies = new Int32Array(new SharedArrayBuffer(4))
  private received = 0
  private lostError: GpuLostError | undefined
  private readonly timeoutSeconds: { opening: number; working: number }

  constructor(
    args = getEntryArguments('webgpuCard'),
    timeoutSeconds = { opening: OPEN_TIMEOUT_SECONDS, working: CALL_TIMEOUT_SECONDS },
  ) {
    this.timeoutSeconds = timeoutSeconds
    const { port1, port2: port } = new MessageChannel()
    this.port = port1
    const workerData = { port, replies: this.replies, node: findNodeExecutable(), args, cwd: APP_DIRECTORY }
    new Worker(RELAY, { eval: true, execArgv: [], workerData, transferList: [port] }).unref()
  }

  get isLost(): boolean {
    return this.lostError !== undefined
  }

  open(): Adapter | null {
    const adapter = this.call('open')
    if (adapter?.isSoftware) this.timeoutSeconds.working *= SOFTWARE_SLOWDOWN
    return adapter
  }

  /** Does not wait. A failure is thrown by the next `call`. */
  send<Name extends keyof GpuCalls>(name: Name, ...args: Parameters<GpuCalls[Name]>): void {
    if (!this.lostError) this.port.postMessage({ name, args, isOneWay: true } satisfies GpuRequest)
  }

  call<Name extends keyof GpuCalls>(name: Name, ...args: Parameters<GpuCalls[Name]>) {
    if (this.lostError) throw this.lostError
    this.port.postMessage({ name, args } satisfies GpuRequest)
    const seconds = name === 'open' ? this.timeoutSeconds.opening : this.timeoutSeconds.working
    // The notification for the previous reply can arrive after that reply has been consumed.
    while (Atomics.load(this.replies, 0) === this.received) {
      if (Atomics.wait(this.replies, 0, this.received, 1000 * seconds) === 'timed-out')
        throw this.terminate(`The GPU driver timed out after ${seconds} s.`)
    }
    this.received++
    const reply: GpuReply = receiveMessageOnPort(this.port)?.message
    if ('error' in reply) throw reply.hasEnded ? this.terminate(reply.error.trim()) : new Error(reply.error)
    return reply.result as ReturnType<GpuCalls[Name]>
  }

  [Symbol.dispose](): void {
    this.terminate('WebGPU was closed.')
  }

  private terminate(message: string): GpuLostError {
    this.port.postMessage(null)
    return (this.lostError ??= new GpuLostError(message))
  }
}
