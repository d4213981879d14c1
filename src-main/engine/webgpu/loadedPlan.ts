import type { Counters, Dispatch, Plan, Region, Submission } from './protocol.ts'

const WORD_BYTES = 4
/** WebGPU's largest alignment for a storage binding. */
const BINDING_ALIGNMENT = 256
const MAX_CACHED_PIPELINES = 2048
/** WebGPU allows 4,096 in a set, and a dispatch takes two. */
const MAX_TIMED_DISPATCHES = 2048

interface BoundDispatch {
  pipeline: GPUComputePipeline
  bindGroup: GPUBindGroup
  workgroups: Dispatch['workgroups']
}

export const counters: Counters = { dispatches: 0, readBacks: 0 }
/** By source, least recently used first. Equal networks, such as each class's denoiser, compile once. */
const pipelines = new Map<string, Promise<GPUComputePipeline>>()
let bindGroupLayout: GPUBindGroupLayout | undefined

function getBindGroupLayout(device: GPUDevice): GPUBindGroupLayout {
  const types = ['storage', 'read-only-storage'] as const
  const entries = types.map((type, binding) => ({
    binding,
    visibility: GPUShaderStage.COMPUTE,
    buffer: { type },
  }))
  return (bindGroupLayout ??= device.createBindGroupLayout({ entries }))
}

function getPipeline(device: GPUDevice, code: string): Promise<GPUComputePipeline> {
  const pipeline =
    pipelines.get(code) ??
    device.createComputePipelineAsync({
      layout: device.createPipelineLayout({ bindGroupLayouts: [getBindGroupLayout(device)] }),
      compute: { module: device.createShaderModule({ code }) },
    })
  pipelines.delete(code)
  pipelines.set(code, pipeline)
  if (pipelines.size > MAX_CACHED_PIPELINES) pipelines.delete(pipelines.keys().next().value as string)
  return pipeline
}

/** A plan as buffers and pipelines, in the GPU process. */
export class LoadedPlan {
  private readonly device: GPUDevice
  private readonly plan: Plan
  private readonly buffers = new Map<string, GPUBuffer>()
  private step: BoundDispatch[] = []
  private outputBytes = 0

  constructor(device: GPUDevice, plan: Plan) {
    this.device = device
    this.plan = plan
  }

  async prepare(): Promise<void> {
    const { device, plan } = this
    const { STORAGE, COPY_DST } = GPUBufferUsage
    for (const { start, values } of plan.constants.splice(0))
      this.write(this.memory, WORD_BYTES * start, values)
    const dispatches = [...plan.setup, ...plan.step]
    const tableBytes =
      BINDING_ALIGNMENT *
      Math.ceil(Math.max(...dispatches.map(({ bases }) => bases.byteLength)) / BINDING_ALIGNMENT)
    const tables = this.getBuffer('tables', tableBytes * dispatches.length, STORAGE | COPY_DST)
    const compiled = await Promise.all(plan.shaders.map((code) => getPipeline(device, code)))
    const bound = dispatches.map(({ shader, workgroups, bases }, index) => {
      this.write(tables, index * tableBytes, bases)
      const resources = [
        { buffer: this.memory },
        { buffer: tables, offset: index * tableBytes, size: tableBytes },
      ]
      const entries = resources.map((resource, binding) => ({ binding, resource }))
      return {
        pipeline: compiled[shader],
        workgroups,
        bindGroup: device.createBindGroup({ layout: getBindGroupLayout(device), entries }),
      }
    })
    this.step = bound.slice(plan.setup.length)
    this.submitCommands((commands) => this.encodePass(commands, bound.slice(0, plan.setup.length)))
  }

  /** Each step is a submission of its own, so that none is long enough for the system to reset the GPU. */
  submit({ inputs, firstStep, stepCount, totalStepCount }: Submission): void {
    const { COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage
    const [inputBytes, outputBytes] = [this.plan.inputs, this.plan.outputs].map(
      ({ size }) => WORD_BYTES * size,
    )
    this.outputBytes = totalStepCount * outputBytes
    const outputs = this.getBuffer('outputs', this.outputBytes, MAP_READ | COPY_DST)
    const staging = this.getBuffer('inputs', inputs.byteLength, COPY_SRC | COPY_DST)
    this.write(staging, 0, inputs)
    for (let step = 0; step < stepCount; step++)
      this.submitCommands((commands) => {
        commands.copyBufferToBuffer(
          staging,
          step * inputBytes,
          this.memory,
          WORD_BYTES * this.plan.inputs.start,
          inputBytes,
        )
        this.encodePass(commands, this.step)
        commands.copyBufferToBuffer(
          this.memory,
          WORD_BYTES * this.plan.outputs.start,
          outputs,
          (firstStep + step) * outputBytes,
          outputBytes,
        )
      })
  }

  async readOutputs(): Promise<Float32Array> {
    return new Float32Array(await this.readBack(this.buffers.get('outputs') as GPUBuffer, this.outputBytes))
  }

  async readState({ start, size }: Region): Promise<Float32Array> {
    return new Float32Array(
      await this.copyBack(this.memory, WORD_BYTES * (this.plan.state.start + start), WORD_BYTES * size),
    )
  }

  writeState(start: number, words: Float32Array): void {
    this.write(this.memory, WORD_BYTES * (this.plan.state.start + start), words)
  }

  async repeat(stepCount: number): Promise<void> {
    for (let step = 0; step < stepCount; step++)
      this.submitCommands((commands) => this.encodePass(commands, this.step))
    await this.device.queue.onSubmittedWorkDone()
  }

  async profile(): Promise<number[]> {
    if (!this.device.features.has('timestamp-query')) return []
    const dispatches = this.step.slice(0, MAX_TIMED_DISPATCHES)
    const count = 2 * dispatches.length
    const querySet = this.device.createQuerySet({ type: 'timestamp', count })
    const resolved = this.getBuffer(
      'timestamps',
      8 * count,
      GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC,
    )
    this.submitCommands((commands) => {
      for (const [index, dispatch] of dispatches.entries())
        this.encodePass(commands, [dispatch], {
          timestampWrites: {
            querySet,
            beginningOfPassWriteIndex: 2 * index,
            endOfPassWriteIndex: 2 * index + 1,
          },
        })
      commands.resolveQuerySet(querySet, 0, count, resolved, 0)
    })
    const nanoseconds = new BigInt64Array(await this.copyBack(resolved, 0, 8 * count))
    querySet.destroy()
    return dispatches.map((_, index) => Number(nanoseconds[2 * index + 1] - nanoseconds[2 * index]) / 1000)
  }

  destroy(): void {
    for (const buffer of this.buffers.values()) buffer.destroy()
  }

  private get memory(): GPUBuffer {
    const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage
    return this.getBuffer('memory', WORD_BYTES * this.plan.wordCount, STORAGE | COPY_SRC | COPY_DST)
  }

  /** The buffer of that name, replaced if it is too small. */
  private getBuffer(name: string, size: number, usage: number): GPUBuffer {
    const existing = this.buffers.get(name)
    if (existing && existing.size >= size) return existing
    existing?.destroy()
    const buffer = this.device.createBuffer({ size, usage })
    this.buffers.set(name, buffer)
    return buffer
  }

  private write(buffer: GPUBuffer, byteOffset: number, values: Float32Array | Uint32Array): void {
    this.device.queue.writeBuffer(buffer, byteOffset, values as Float32Array<ArrayBuffer>)
  }

  private submitCommands(encode: (commands: GPUCommandEncoder) => void): void {
    const commands = this.device.createCommandEncoder()
    encode(commands)
    this.device.queue.submit([commands.finish()])
  }

  private encodePass(
    commands: GPUCommandEncoder,
    dispatches: BoundDispatch[],
    descriptor: GPUComputePassDescriptor = {},
  ): void {
    const pass = commands.beginComputePass(descriptor)
    for (const { pipeline, bindGroup, workgroups } of dispatches) {
      pass.setPipeline(pipeline)
      pass.setBindGroup(0, bindGroup)
      pass.dispatchWorkgroups(...workgroups)
    }
    pass.end()
    counters.dispatches += dispatches.length
  }

  private copyBack(source: GPUBuffer, byteOffset: number, byteCount: number): Promise<ArrayBuffer> {
    const target = this.getBuffer('copy', byteCount, GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST)
    this.submitCommands((commands) => commands.copyBufferToBuffer(source, byteOffset, target, 0, byteCount))
    return this.readBack(target, byteCount)
  }

  private async readBack(buffer: GPUBuffer, byteCount: number): Promise<ArrayBuffer> {
    counters.readBacks++
    await buffer.mapAsync(GPUMapMode.READ, 0, byteCount)
    const bytes = buffer.getMappedRange(0, byteCount).slice(0)
    buffer.unmap()
    return bytes
  }
}
