import { Redis } from 'ioredis'
import { spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync } from 'node:fs'
import { createServer, type AddressInfo } from 'node:net'
import { join } from 'node:path'
import { findQueueServer } from '../../scripts/setup/queueServer.js'
import { CLI } from '../support/commandLine.ts'

export const PASSWORD = 'pa/ss#w%rd@ 1'

export async function findFreePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

/** A child process, with all that it has printed. */
export class MonitoredProcess {
  output = ''
  readonly exitCode: Promise<number | null>
  readonly child: ChildProcess

  constructor(child: ChildProcess) {
    this.child = child
    for (const stream of [child.stdout, child.stderr]) stream?.on('data', (text) => (this.output += text))
    this.exitCode = once(child, 'close').then(([status]) => status)
  }

  /** Waits until it has printed this, `times` times in all. */
  async waitForOutput(text: string, times = 1): Promise<void> {
    while (this.output.split(text).length <= times) {
      const streams = [this.child.stdout, this.child.stderr]
      const heard = Promise.withResolvers<undefined>()
      const listener = () => heard.resolve(undefined)
      for (const stream of streams) stream?.on('data', listener)
      const status = await Promise.race([heard.promise, this.exitCode])
      for (const stream of streams) stream?.off('data', listener)
      if (status !== undefined) throw new Error(`It ended before printing "${text}":\n${this.output}`)
    }
  }

  stop(signal: NodeJS.Signals = 'SIGKILL') {
    this.child.kill(signal)
    return this.exitCode
  }
}

/** A real server on loopback, with a password, a shared directory and workers of the built command line. */
export class TestCluster {
  readonly processes: MonitoredProcess[] = []
  readonly sharedDirectory: string
  server!: MonitoredProcess
  port!: number
  readonly directory: string

  constructor(directory: string) {
    this.directory = directory
    mkdirSync((this.sharedDirectory = join(directory, 'shared')))
  }

  get url() {
    return `redis://127.0.0.1:${this.port}`
  }

  async startServer() {
    const program = findQueueServer()
    if (!program) throw new Error('These tests need redis-server or valkey-server. "npm test" installs one.')
    this.port ??= await findFreePort()
    const settings = {
      bind: '127.0.0.1',
      port: this.port,
      requirepass: PASSWORD,
      save: '',
      dir: this.directory,
    }
    this.server = this.watch(
      spawn(
        program,
        Object.entries(settings).flatMap(([key, value]) => [`--${key}`, `${value}`]),
      ),
    )
    await this.server.waitForOutput('Ready to accept connections')
  }

  connect() {
    return new Redis({ host: '127.0.0.1', port: this.port, password: PASSWORD, maxRetriesPerRequest: null })
  }

  spawnCommand(args: string[], env: NodeJS.ProcessEnv = {}) {
    const settings = {
      WAVESIFT_CONFIG: join(this.directory, 'settings'),
      WAVESIFT_WORKSPACE: join(this.directory, 'workspace'),
    }
    return this.watch(
      spawn(process.execPath, [CLI, ...args], { env: { ...process.env, ...settings, ...env } }),
    )
  }

  async startWorker(name: string, shared = this.sharedDirectory) {
    const worker = this.spawnCommand(
      ['worker', '--name', name, '--server', this.url, '--folder', shared, '--lease', '5'],
      {
        WAVESIFT_QUEUE_PASSWORD: PASSWORD,
      },
    )
    await worker.waitForOutput('takes trainings')
    return worker
  }

  async close() {
    await Promise.all(this.processes.map((watched) => watched.stop()))
  }

  private watch(child: ChildProcess) {
    const watched = new MonitoredProcess(child)
    this.processes.push(watched)
    return watched
  }
}
