import type { Program, Step } from '../program.ts'
import { countElements, mapValues, type HostArrays } from '../tf.ts'
import { createPlan, type Offsets, type PlanOptions } from './compiler/plan.ts'
import { traceGraph } from './compiler/trace.ts'
import type { GpuConnection } from './connection.ts'
import type { Region } from './protocol.ts'

/** Steps are sent once their inputs fill this many words, or there are this many of them. */
const SUBMISSION = { words: 2 ** 16, steps: 8 }

/** Named arrays in a region of GPU memory. The region repeats for each replica; host arrays join the replicas' values. */
class RegionLayout {
  readonly size: number
  private readonly offsets: Offsets
  private readonly shapes: Record<string, number[]>
  private readonly replicaStarts: number[]

  constructor({ size }: Region, offsets: Offsets, shapes: Record<string, number[]>, replicaCount: number) {
    this.size = size
    this.offsets = offsets
    this.shapes = shapes
    this.replicaStarts = Array.from({ length: replicaCount }, (_, replica) => (replica * size) / replicaCount)
  }

  /** The smallest part of the region that holds these arrays. */
  getSpan(keys: string[]): Region {
    const start = Math.min(...keys.map((key) => this.offsets[key]))
    const end = Math.max(...keys.map((key) => this.offsets[key] + countElements(this.shapes[key])))
    return { start, size: this.replicaStarts[this.replicaStarts.length - 1] + end - start }
  }

  /** `words` begins at word `start` of the region. */
  pack(arrays: HostArrays, words: Float32Array, start = 0): Float32Array {
    for (const [key, { values }] of Object.entries(arrays)) {
      const size = countElements(this.shapes[key])
      for (const [replica, replicaStart] of this.replicaStarts.entries())
        words.set(
          values.subarray(replica * size, (replica + 1) * size),
          replicaStart + this.offsets[key] - start,
        )
    }
    return words
  }

  unpack(words: Float32Array, keys = Object.keys(this.shapes), start = 0): HostArrays {
    const arrays: HostArrays = {}
    for (const key of keys) {
      const size = countElements(this.shapes[key])
      const values = new Float32Array(this.replicaStarts.length * size)
      for (const [replica, replicaStart] of this.replicaStarts.entries()) {
        const first = replicaStart + this.offsets[key] - start
        values.set(words.subarray(first, first + size), replica * size)
      }
      arrays[key] = { shape: this.shapes[key], values }
    }
    return arrays
  }
}

export interface KernelTime {
  label: string
  microseconds: number
}

/** A step that is compiled for WebGPU, as the engine process sees it. */
export class GpuProgram implements Program {
  /** Of each dispatch in one step. */
  readonly dispatchLabels: string[]
  readonly gpu: GpuConnection
  private readonly id: number
  private readonly stateKeys: string[]
  private readonly layouts: Record<'inputs' | 'outputs' | 'state', RegionLayout>

  constructor(
    gpu: GpuConnection,
    step: Step,
    example: HostArrays,
    initial: HostArrays,
    options: PlanOptions,
  ) {
    const graph = traceGraph(step, example, initial)
    const { plan, offsets } = createPlan(graph, options)
    const getShapes = (arrays: HostArrays) => mapValues(arrays, ({ shape }) => shape)
    const shapes = { inputs: getShapes(example), outputs: graph.outputShapes, state: getShapes(initial) }
    const createLayout = (name: keyof typeof shapes) =>
      new RegionLayout(plan[name], offsets[name], shapes[name], options.replicaCount)
    this.layouts = {
      inputs: createLayout('inputs'),
      outputs: createLayout('outputs'),
      state: createLayout('state'),
    }
    this.gpu = gpu
    this.stateKeys = Object.keys(initial)
    this.dispatchLabels = plan.step.map(({ label }) => label)
    this.id = gpu.call('load', plan)
    if (this.stateKeys.length > 0) this.writeState(initial)
  }

  run(inputs: HostArrays): HostArrays {
    return this.runSteps(1, () => inputs)[0]
  }

  /** The GPU works while later inputs are prepared, and the outputs of all steps are read back at once. */
  runSteps(totalStepCount: number, getInputs: (step: number) => HostArrays): HostArrays[] {
    const { inputs: layout, outputs } = this.layouts
    const maxStepCount = Math.min(SUBMISSION.steps, Math.ceil(SUBMISSION.words / layout.size))
    // Submissions start small, so that the GPU starts at once.
    for (let firstStep = 0; firstStep < totalStepCount;) {
      const stepCount = Math.min(firstStep || 1, maxStepCount, totalStepCount - firstStep)
      const inputs = new Float32Array(stepCount * layout.size)
      for (let step = 0; step < stepCount; step++)
        layout.pack(getInputs(firstStep + step), inputs.subarray(step * layout.size))
      this.gpu.send('submit', this.id, { inputs, firstStep, stepCount, totalStepCount })
      firstStep += stepCount
    }
    const words = outputs.size > 0 ? this.gpu.call('readOutputs', this.id) : new Float32Array()
    return Array.from({ length: totalStepCount }, (_, step) =>
      outputs.unpack(words.subarray(step * outputs.size)),
    )
  }

  readState(keys = this.stateKeys): HostArrays {
    const span = this.layouts.state.getSpan(keys)
    return this.layouts.state.unpack(this.gpu.call('readState', this.id, span), keys, span.start)
  }

  /** A part of the state must be arrays that are neighbours in the initial state. */
  writeState(state: HostArrays): void {
    const { start, size } = this.layouts.state.getSpan(Object.keys(state))
    this.gpu.send('writeState', this.id, start, this.layouts.state.pack(state, new Float32Array(size), start))
  }

  /** Repeats the step on the inputs that the GPU holds, and waits for it. For benchmarks. */
  repeatStep(stepCount: number): void {
    this.gpu.call('repeat', this.id, stepCount)
  }

  /** Runs the step once more, timing each dispatch. */
  profileKernels(): KernelTime[] {
    return this.gpu
      .call('profile', this.id)
      .map((microseconds, index) => ({ label: this.dispatchLabels[index], microseconds }))
  }

  [Symbol.dispose](): void {
    this.gpu.send('unload', this.id)
  }
}
