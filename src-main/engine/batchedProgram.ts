import { SHARD_COUNT } from './batchShards.ts'
import { setNotice } from './notices.ts'
import { reduceBatchSize } from './outOfMemory.ts'
import type { Program } from './program.ts'
import { GpuLostError } from './webgpu/connection.ts'

/** An inference program that is compiled at its first use, and again if its batch size changes or its GPU is lost. */
export class BatchedProgram implements Disposable {
  private program: Program | undefined
  private batchSize = 0
  private hasRunOutOfMemory = false
  private readonly compile: (batchSize: number) => Program

  constructor(compile: (batchSize: number) => Program) {
    this.compile = compile
  }

  /** `work` may be called again after a failure. The batch only grows, until memory runs out. */
  use<Result>(requestedBatchSize: number, work: (program: Program, batchSize: number) => Result): Result {
    if (requestedBatchSize > this.batchSize && !this.hasRunOutOfMemory) {
      this[Symbol.dispose]()
      this.batchSize = SHARD_COUNT * Math.ceil(requestedBatchSize / SHARD_COUNT)
    }
    for (let lossCount = 0; ;) {
      try {
        return work((this.program ??= this.compile(this.batchSize)), this.batchSize)
      } catch (error) {
        this[Symbol.dispose]()
        if (error instanceof GpuLostError && lossCount++ === 0) continue
        this.batchSize = reduceBatchSize(error, this.batchSize, SHARD_COUNT)
        this.hasRunOutOfMemory = true
        setNotice(
          'scoring batch',
          `The device ran out of memory, so scoring took batches of ${this.batchSize}.`,
        )
      }
    }
  }

  [Symbol.dispose](): void {
    this.program?.[Symbol.dispose]()
    this.program = undefined
  }
}
