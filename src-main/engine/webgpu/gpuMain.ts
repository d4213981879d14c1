// The process that holds the GPU. It serves requests in order.
import { create, globals } from 'webgpu'
import { startParentWatchdog } from '../../common/parentWatchdog.ts'
import { counters, LoadedPlan } from './loadedPlan.ts'
import type { GpuCalls, GpuReply, GpuRequest } from './protocol.ts'

const SOFTWARE = /swiftshader|llvmpipe|lavapipe|basic render/i
/** A failed allocation also makes everything that uses it invalid, so it is the one to report. */
const ERROR_KINDS = ['out-of-memory', 'internal', 'validation'] as const
const MATRIX_FEATURES = [
  'shader-f16',
  'subgroups',
  'chromium-experimental-subgroup-matrix',
] as GPUFeatureName[]
/** Shaders come only from the compiler, which bounds every index and writes workgroup memory before reading it. */
const DAWN_OPTIONS = [
  `enable-dawn-features=allow_unsafe_apis,vulkan_enable_f16_on_nvidia,disable_robustness,disable_workgroup_init,disable_polyfills_on_integer_div_and_mod`,
  'disable-dawn-features=timestamp_quantization',
]

interface MatrixConfig {
  componentType: string
  resultComponentType: string
  M: number
  N: number
  K: number
}

startParentWatchdog()
Object.assign(globalThis, globals)
// Dawn shuts down if this object is collected.
const { gpu } = Object.assign(navigator, { gpu: create(DAWN_OPTIONS) })
let device: GPUDevice | undefined
const programs: LoadedPlan[] = []
let deferredFailure: unknown

function hasMatrixUnits({ features, info }: GPUAdapter): boolean {
  if (
    !MATRIX_FEATURES.every((feature) => features.has(feature)) ||
    info.subgroupMinSize !== 32 ||
    info.subgroupMaxSize !== 32
  )
    return false
  const { subgroupMatrixConfigs } = info as unknown as { subgroupMatrixConfigs: Iterable<MatrixConfig> }
  return [...subgroupMatrixConfigs].some(
    ({ componentType, resultComponentType, M, N, K }) =>
      String([componentType, resultComponentType, M, N, K]) === 'f16,f32,16,16,16',
  )
}

function pushErrorScopes(): void {
  for (const kind of ERROR_KINDS.toReversed()) device?.pushErrorScope(kind)
}

/** WebGPU throws nothing: after an error it goes on, with wrong numbers. This covers all work since the last check. */
async function checkErrors(): Promise<void> {
  const pending = ERROR_KINDS.map(() => device?.popErrorScope())
  pushErrorScopes()
  const errors = await Promise.all(pending)
  const index = errors.findIndex(Boolean)
  if (index >= 0) throw new Error(`WebGPU ${ERROR_KINDS[index]} error: ${errors[index]?.message}`)
}

type Handlers = {
  [Name in keyof GpuCalls]: (
    ...args: Parameters<GpuCalls[Name]>
  ) => ReturnType<GpuCalls[Name]> | Promise<ReturnType<GpuCalls[Name]>>
}

const handlers: Handlers = {
  async open() {
    const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' })
    if (!adapter) return null
    const { maxBufferSize, maxStorageBufferBindingSize, maxComputeWorkgroupStorageSize } = adapter.limits
    const maxThreads =
      2 **
      Math.floor(
        Math.log2(
          Math.min(adapter.limits.maxComputeInvocationsPerWorkgroup, adapter.limits.maxComputeWorkgroupSizeX),
        ),
      )
    device = await adapter.requestDevice({
      requiredFeatures: [...MATRIX_FEATURES, 'timestamp-query' as const].filter((feature) =>
        adapter.features.has(feature),
      ),
      requiredLimits: {
        ...{ maxBufferSize, maxStorageBufferBindingSize, maxComputeWorkgroupStorageSize },
        ...{ maxComputeInvocationsPerWorkgroup: maxThreads, maxComputeWorkgroupSizeX: maxThreads },
      },
    })
    void device.lost.then(({ message }) =>
      process.stderr.write(`The device was lost: ${message}`, () => process.exit(1)),
    )
    pushErrorScopes()
    const { device: name, description: driver, isFallbackAdapter } = adapter.info
    return {
      name: name.replaceAll('-', ' ').trim(),
      driver,
      isSoftware: isFallbackAdapter || SOFTWARE.test(`${name} ${driver}`),
      maxThreads,
      hasFloat16: adapter.features.has('shader-f16'),
      hasMatrixUnits: hasMatrixUnits(adapter),
    }
  },
  async load(plan) {
    const program = new LoadedPlan(device as GPUDevice, plan)
    try {
      await program.prepare().finally(checkErrors)
    } catch (error) {
      program.destroy()
      throw error
    }
    return programs.push(program) - 1
  },
  submit: (id, submission) => programs[id].submit(submission),
  readOutputs: (id) => programs[id].readOutputs(),
  readState: (id, span) => programs[id].readState(span),
  writeState: (id, start, words) => programs[id].writeState(start, words),
  repeat: (id, stepCount) => programs[id].repeat(stepCount),
  profile: (id) => programs[id].profile(),
  getCounters: () => counters,
  unload(id) {
    programs[id]?.destroy()
    Reflect.deleteProperty(programs, id)
  },
}

const reply = (message: GpuReply) => process.send?.(message)

process.on('message', ({ name, args, isOneWay }: GpuRequest) => {
  const outcome = Promise.try(handlers[name] as (...values: unknown[]) => unknown, ...args)
  if (isOneWay) return void outcome.catch((error) => (deferredFailure ??= error))
  outcome
    .finally(checkErrors)
    .finally(() => {
      const failure = deferredFailure
      deferredFailure = undefined
      if (failure) throw failure
    })
    .then(
      (result) => reply({ result }),
      (error: Error) => reply({ error: error.message }),
    )
})
