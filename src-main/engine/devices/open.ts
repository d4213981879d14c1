import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { availableParallelism, cpus } from 'node:os'
import type { Device } from '../../../src-preload/contract/types/devices.ts'
import { loadTensorflow, getNativeBackend } from '../native/binding.ts'
import { compileNativeStep } from '../native/compile.ts'
import { findMissingCudaFiles, LIBDEVICE_NAME } from '../native/cudaLibraries.ts'
import { readSetupFailure } from '../native/environment.ts'
import { interpretStep, type Compiler } from '../program.ts'
import { setTfjs, tf } from '../tf.ts'
import { createWebgpuCompiler } from '../webgpu/compile.ts'
import { GpuConnection } from '../webgpu/connection.ts'
import type { Adapter } from '../webgpu/protocol.ts'
import { CUDA_ENVIRONMENT, listCudaGpus } from './cuda.ts'

export interface OpenDevice extends Omit<Device, 'reason'> {
  compiler: Compiler
  isGpu: boolean
  /** Why it is far slower than a device should be. */
  warning?: string
}

export const NO_ADAPTER_MESSAGE =
  process.platform === 'linux'
    ? 'WebGPU found no GPU; it needs libvulkan and the GPU’s Vulkan driver.'
    : 'WebGPU found no GPU.'

export const formatCpuName = () => `CPU: ${cpus()[0].model.trim()}, ${availableParallelism()} threads`
export const formatCudaName = (gpu: { name: string }) => `GPU: ${gpu.name}, CUDA`
export const formatAdapterName = ({ name, isSoftware }: Adapter) =>
  `${isSoftware ? 'Software' : 'GPU'}: ${name}, WebGPU`

/** Starts one device or throws. It never falls back to another device. */
export function openDevice(id: string): Promise<OpenDevice> {
  if (id === 'cpu') return openCpu()
  return id === 'webgpu' ? openWebgpu() : openCuda(Number(id.split(':')[1]))
}

async function openCpu(): Promise<OpenDevice> {
  const { versions, loadError } = await startCpuBackend()
  if (loadError) {
    const warning = `${loadError} Until then, networks run in JavaScript: fast enough for the starter model, but not for training.`
    return {
      backend: 'javascript',
      device: formatCpuName(),
      precision: 'float32',
      versions,
      compiler: interpretStep,
      isGpu: false,
      warning,
    }
  }
  return {
    backend: 'tensorflow',
    device: formatCpuName(),
    precision: hasFastBfloat16(versions.tensorflow) ? 'bfloat16' : 'float32',
    versions,
    compiler: compileNativeStep,
    isGpu: false,
  }
}

async function openCuda(index: number): Promise<OpenDevice> {
  const gpu = listCudaGpus().at(index)
  if (!gpu) throw new Error(`No NVIDIA GPU with index ${index} was found.`)
  Object.assign(process.env, { ...CUDA_ENVIRONMENT, ...process.env })
  const versions = await startTensorflow(gpu.selector)
  const missing = findMissingCudaFiles(versions.tensorflow)
  if (!getNativeBackend().isUsingGpuDevice || missing.includes(LIBDEVICE_NAME))
    throw new Error(explainCudaFailure(missing))
  return {
    backend: 'tensorflow',
    device: formatCudaName(gpu),
    precision: 'float32',
    versions: { ...versions, driver: gpu.driver },
    compiler: compileNativeStep,
    isGpu: true,
  }
}

function explainCudaFailure(missing: string[]): string {
  const fix =
    process.platform === 'win32'
      ? 'Install CUDA 11.2 and cuDNN 8, and add both to PATH.'
      : '"npm run setup" installs the CUDA build and its libraries.'
  return [
    'This libtensorflow is a CPU build, or cannot load its CUDA libraries.',
    missing.length > 0 && `Missing: ${missing.join(', ')}.`,
    readSetupFailure('cuda'),
    fix,
  ]
    .filter(Boolean)
    .join(' ')
}

/** The scorers' small eager ops stay on the CPU. */
async function openWebgpu(): Promise<OpenDevice> {
  using cleanUp = new DisposableStack()
  const gpu = cleanUp.use(new GpuConnection())
  const adapter = gpu.open()
  if (!adapter) throw new Error(NO_ADAPTER_MESSAGE)
  const { versions } = await startCpuBackend()
  cleanUp.move()
  return {
    backend: 'webgpu',
    device: formatAdapterName(adapter),
    precision: adapter.hasFloat16 && !isFloat32Forced() ? 'float16' : 'float32',
    versions: { ...versions, driver: adapter.driver },
    compiler: createWebgpuCompiler(gpu, adapter),
    isGpu: true,
    warning: adapter.isSoftware ? 'It is a software adapter, far slower than the CPU.' : undefined,
  }
}

let tensorflowLoadError: string | undefined

/** Starts TensorFlow or, if it does not load, tfjs's JavaScript back end. */
async function startCpuBackend(): Promise<{ versions: Record<string, string>; loadError?: string }> {
  try {
    if (!tensorflowLoadError) return { versions: await startTensorflow('-1') }
  } catch (error) {
    tensorflowLoadError = (error as Error).message
    setTfjs(createRequire(import.meta.url)('@tensorflow/tfjs'))
    tf.env().set('PROD', true)
    await tf.setBackend('cpu')
  }
  return { versions: { tfjs: tf.version.tfjs, node: process.versions.node }, loadError: tensorflowLoadError }
}

const isFloat32Forced = () => process.env.WAVESIFT_PRECISION === 'float32'

/** Exposes at most one GPU: the binding places tensors on the last visible GPU, and ops on the first. */
async function startTensorflow(cudaSelector: string) {
  if (!tf) {
    process.env.CUDA_VISIBLE_DEVICES = cudaSelector
    loadTensorflow()
  }
  await tf.ready()
  return {
    tensorflow: getNativeBackend().binding.TF_Version,
    tfjs: tf.version.tfjs,
    node: process.versions.node,
  }
}

/** Without the instructions bfloat16 is emulated and slower, and tfjs-node's own 2.9 lacks some of its kernels. */
function hasFastBfloat16(version: string): boolean {
  if (isFloat32Forced()) return false
  const [major, minor] = version.split('.').map(Number)
  if (process.platform !== 'linux' || (major === 2 && minor < 19)) return false
  return /\b(avx512_bf16|amx_bf16)\b/.test(readFileSync('/proc/cpuinfo', 'latin1'))
}
