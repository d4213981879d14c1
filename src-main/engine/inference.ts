import type { Precision } from '../../src-preload/contract/types/devices.ts'
import { compileStep, isGpuActive, isWebgpuActive } from './backend.ts'
import { BatchedProgram } from './batchedProgram.ts'
import { concatShards, splitIntoShards } from './batchShards.ts'
import { ParameterVariants } from './parameterVariants.ts'
import { runSteps } from './program.ts'
import type { Scope } from './scope.ts'
import { countElements, mapValues, type HostArrays, type Tensors } from './tf.ts'

export type NamedRows = Record<string, Float32Array>
type Shapes = Record<string, number[]>
type Forward = (scope: Scope, inputs: Tensors) => Tensors

/** A GPU needs larger batches than suit a CPU cache. TensorFlow's tracing holds a whole batch's activations, and WebGPU's none. */
const GPU_BATCH_MULTIPLIER = { cuda: 4, webgpu: 32 }

/** On a GPU, the next power of two, so that few sizes are ever compiled. */
function chooseBatchSize(rowCount: number, cpuBatchSize: number): number {
  if (!isGpuActive()) return cpuBatchSize
  const [min, max] = isWebgpuActive()
    ? [1, GPU_BATCH_MULTIPLIER.webgpu * cpuBatchSize]
    : [cpuBatchSize, GPU_BATCH_MULTIPLIER.cuda * cpuBatchSize]
  return 2 ** Math.ceil(Math.log2(Math.max(min, Math.min(rowCount, max))))
}

function countRows(rows: NamedRows, rowShapes: Shapes): number {
  const [[key, shape]] = Object.entries(rowShapes)
  return rows[key].length / countElements(shape)
}

/** `batchSize` rows from `start` on, padded with zeros. */
function readBatch(
  rows: NamedRows | undefined,
  rowShapes: Shapes,
  start: number,
  batchSize: number,
): HostArrays {
  return mapValues(rowShapes, (shape, key) => {
    const width = countElements(shape)
    const values = new Float32Array(batchSize * width)
    if (rows) values.set(rows[key].subarray(start * width, (start + batchSize) * width))
    return { shape: [batchSize, ...shape], values }
  })
}

function joinBatches(batches: HostArrays[], batchSize: number, rowCount: number): NamedRows {
  return mapValues(batches[0], ({ values: { length } }, key) => {
    const joined = new Float32Array((rowCount * length) / batchSize)
    for (const [index, batch] of batches.entries())
      joined.set(batch[key].values.subarray(0, joined.length - index * length), index * length)
    return joined
  })
}

/** A trained network, compiled at its first use, that maps rows of inputs to rows of outputs. */
export class FrozenNetwork implements Disposable {
  private readonly program: BatchedProgram
  /** The shape of one row of each input. */
  private readonly rowShapes: Shapes
  /** Approximate: rounded up to a multiple of the shard count. */
  private readonly cpuBatchSize: number
  private readonly variants: ParameterVariants

  /** Several sets of `parameters` share one compiled program. A single set is compiled into it, which folds batch norm. */
  constructor(
    parameters: HostArrays | HostArrays[],
    forward: Forward,
    rowShapes: Shapes,
    cpuBatchSize: number,
    precision: Precision = 'float32',
  ) {
    this.rowShapes = rowShapes
    this.cpuBatchSize = cpuBatchSize
    this.variants = new ParameterVariants([parameters].flat())
    const step = (inputs: Tensors, state: Tensors) => {
      const scope = this.variants.createScope(state)
      if (isGpuActive()) return { outputs: forward(scope, inputs) }
      return { outputs: concatShards(splitIntoShards(inputs).map((shard) => forward(scope, shard))) }
    }
    this.program = new BatchedProgram((batchSize) =>
      compileStep(step, readBatch(undefined, rowShapes, 0, batchSize), this.variants.initialState, precision),
    )
  }

  /** Takes any number of rows from one up. Each row's result depends on that row alone. */
  run(inputs: NamedRows, variant = 0): NamedRows {
    const rowCount = countRows(inputs, this.rowShapes)
    return this.program.use(chooseBatchSize(rowCount, this.cpuBatchSize), (program, batchSize) => {
      this.variants.select(program, variant)
      const getBatch = (index: number) => readBatch(inputs, this.rowShapes, index * batchSize, batchSize)
      return joinBatches(runSteps(program, Math.ceil(rowCount / batchSize), getBatch), batchSize, rowCount)
    })
  }

  [Symbol.dispose](): void {
    this.program[Symbol.dispose]()
  }
}

/** A trained network whose outputs are its next inputs. On WebGPU, rows stay on the device for all iterations. */
export class IteratedNetwork implements Disposable {
  private readonly program: BatchedProgram
  private readonly rowShapes: Shapes
  private readonly cpuBatchSize: number
  private readonly variants: ParameterVariants

  /** `forward` gets the rows, and one iteration's inputs, which are shaped like `example` and shared by all rows. */
  constructor(
    parameters: HostArrays[],
    forward: Forward,
    rowShapes: Shapes,
    example: HostArrays,
    cpuBatchSize: number,
    precision: Precision,
  ) {
    this.rowShapes = rowShapes
    this.cpuBatchSize = cpuBatchSize
    this.variants = new ParameterVariants(parameters)
    const step = (inputs: Tensors, state: Tensors) => ({
      outputs: {},
      state: forward(this.variants.createScope(state), {
        ...inputs,
        ...mapValues(rowShapes, (_, key) => state[key]),
      }),
    })
    this.program = new BatchedProgram((batchSize) =>
      compileStep(
        step,
        example,
        { ...readBatch(undefined, rowShapes, 0, batchSize), ...this.variants.initialState },
        precision,
      ),
    )
  }

  run(rows: NamedRows, iterations: HostArrays[], variant = 0): NamedRows {
    const rowCount = countRows(rows, this.rowShapes)
    return this.program.use(chooseBatchSize(rowCount, this.cpuBatchSize), (program, batchSize) => {
      this.variants.select(program, variant)
      const batches = Array.from({ length: Math.ceil(rowCount / batchSize) }, (_, index) => {
        program.writeState(readBatch(rows, this.rowShapes, index * batchSize, batchSize))
        runSteps(program, iterations.length, (iteration) => iterations[iteration])
        return program.readState(Object.keys(this.rowShapes))
      })
      return joinBatches(batches, batchSize, rowCount)
    })
  }

  [Symbol.dispose](): void {
    this.program[Symbol.dispose]()
  }
}
