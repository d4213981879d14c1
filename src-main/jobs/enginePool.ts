import { availableParallelism, totalmem } from 'node:os'
import pLimit from 'p-limit'
import { CancelledError } from '../common/failures.ts'
import { EngineProcess, type EngineScript } from './engineProcess.ts'
import type { EngineRequest } from './serve.ts'
import type { Report } from './types.ts'

const BYTES_PER_ENGINE = 2 ** 30
const IDLE_TIMEOUT_MS = 30_000

/** One engine for each core, as far as the memory allows. */
export const POOL_SIZE = Math.max(
  1,
  Math.min(
    availableParallelism(),
    Math.floor(Math.min(totalmem(), process.constrainedMemory() || Infinity) / BYTES_PER_ENGINE),
  ),
)

export interface PoolOptions {
  signal?: AbortSignal
  onProgress?: Report
}

/** Engines for many independent jobs. They start on demand, and end soon after the last job. */
export class EnginePool {
  private readonly engines: EngineProcess[]
  private readonly idleEngines: EngineProcess[]
  private readonly limit = pLimit(POOL_SIZE)
  private idleTimer?: NodeJS.Timeout
  private closeReason?: Error

  constructor(script: EngineScript) {
    this.engines = Array.from({ length: POOL_SIZE }, () => new EngineProcess(script))
    this.idleEngines = [...this.engines]
  }

  run(request: EngineRequest, { signal, onProgress = () => undefined }: PoolOptions): Promise<unknown> {
    return this.limit(async () => {
      if (this.closeReason || signal?.aborted) throw this.closeReason ?? new CancelledError()
      const [engine] = this.idleEngines.splice(-1)
      const stopEngine = () => engine.stop()
      clearTimeout(this.idleTimer)
      signal?.addEventListener('abort', stopEngine)
      try {
        return await engine.run(request, onProgress)
      } finally {
        signal?.removeEventListener('abort', stopEngine)
        if (this.idleEngines.push(engine) === POOL_SIZE)
          this.idleTimer = setTimeout(() => this.retire(), IDLE_TIMEOUT_MS).unref()
      }
    })
  }

  /** Running jobs finish, and later ones get new processes. */
  retire(): void {
    for (const engine of this.engines) engine.retire()
  }

  close(error: Error): void {
    this.closeReason = error
    for (const engine of this.engines) engine.stop(error)
  }
}
