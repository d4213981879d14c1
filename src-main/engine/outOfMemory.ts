import { InputError } from '../common/errors.ts'
import { SHARD_COUNT } from './batchShards.ts'
import { setNotice } from './notices.ts'
import { tf } from './tf.ts'

/** Neither back end has an out-of-memory error type, so it is detected from the message. */
const OOM_PATTERNS = [
  // TensorFlow: its status as an eager op and as a session report it, its allocator, and a copy to the GPU.
  /Invalid TF_Status: 8\b|RESOURCE_EXHAUSTED|OOM when allocating|failed to allocate memory/i,
  /Dst tensor is not initialized/,
  // NVIDIA's libraries, which allocate outside TensorFlow's allocator.
  /CUDA_ERROR_OUT_OF_MEMORY|CU(DNN|BLAS)_STATUS_\w*ALLOC\w*_FAILED|out of memory/i,
  // WebGPU: its own kind of error, Vulkan's and Direct3D's as the device is lost, and the limits on one buffer.
  /WebGPU out-of-memory error|VK_ERROR_OUT_OF_(DEVICE|HOST)_MEMORY|E_OUTOFMEMORY/,
  /exceeds the max buffer size limit|is larger than the maximum storage buffer binding size/,
]

export function isOutOfMemory(error: unknown): boolean {
  return error instanceof Error && OOM_PATTERNS.some((pattern) => pattern.test(error.message))
}

/** Batch norm needs two frames in each shard. */
export const MIN_TRAINING_BATCH_SIZE = 2 * SHARD_COUNT

/** The batch size to retry with after `error` at `rows`. Throws if a smaller batch cannot help. */
export function reduceBatchSize(error: unknown, rows: number, minRows: number): number {
  if (!isOutOfMemory(error)) throw error
  // An interrupted gradient computation leaves its saved tensors on the device.
  for (const { saved } of tf.engine().state.activeTape ?? []) tf.dispose(saved)
  if (rows > minRows) return Math.max(minRows, SHARD_COUNT * Math.ceil(rows / 2 / SHARD_COUNT))
  throw new InputError(
    `The device ran out of memory, even at a batch of ${rows}. Close other programs that use it, or choose another device.`,
    { cause: error },
  )
}

export function reportReducedBatch(rows: number): void {
  setNotice('training batch', `The device ran out of memory, so training took batches of ${rows}.`)
}
