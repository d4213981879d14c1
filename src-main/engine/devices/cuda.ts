import { spawnSync } from 'node:child_process'
import { hasErrorCode } from '../../common/storageErrors.ts'

/** The value at process start. Opening a device overwrites the variable. */
export const INITIAL_CUDA_VISIBLE_DEVICES = process.env.CUDA_VISIBLE_DEVICES

/** TensorFlow reads these once, for its eager context and every session alike. */
export const CUDA_ENVIRONMENT = {
  TF_FORCE_GPU_ALLOW_GROWTH: 'true',
  // TensorFloat-32 keeps ten bits of each product's factors, so thresholds calibrated on a GPU would not hold elsewhere.
  NVIDIA_TF32_OVERRIDE: '0',
}

export interface CudaGpu {
  name: string
  driver: string
  /** The value of CUDA_VISIBLE_DEVICES that exposes only this GPU. */
  selector: string
}

const TIMEOUT_MS = 20_000

/** The NVIDIA GPUs that CUDA_VISIBLE_DEVICES allows. Throws if their driver is installed but does not work. */
export function listCudaGpus(visibleDevices = INITIAL_CUDA_VISIBLE_DEVICES): CudaGpu[] {
  const { error, status, stdout } = spawnSync(
    'nvidia-smi',
    ['--query-gpu=index,uuid,driver_version,name', '--format=csv,noheader'],
    { encoding: 'utf8', timeout: TIMEOUT_MS, killSignal: 'SIGKILL', windowsHide: true },
  )
  // A missing executable gives EACCES if PATH contains a directory that this user cannot search.
  if (hasErrorCode(error, 'ENOENT') || hasErrorCode(error, 'EACCES')) return []
  if (status !== 0) throw new Error(`nvidia-smi failed: ${error?.message ?? stdout.trim().split('\n')[0]}`)
  const gpus = stdout
    .split(/\r?\n/)
    .filter(Boolean)
    .map((line) => line.split(', '))
    .map(([index, selector, driver, name]) => ({ index, selector, driver, name }))
  if (visibleDevices === undefined || gpus.length === 0) return gpus
  return visibleDevices
    .split(',')
    .filter((selector) => /^(\d|GPU-|MIG-)/.test(selector))
    .map((selector) => ({
      ...(gpus.find((gpu) => gpu.index === selector || gpu.selector.startsWith(selector)) ?? gpus[0]),
      selector,
    }))
}
