// This folder is the only place that touches tfjs-node's internals, which is why its version is pinned.
import type { TFEOpAttr, TFJSBinding } from '@tensorflow/tfjs-node-gpu/dist/tfjs_binding'
import { createRequire } from 'node:module'
import { availableParallelism } from 'node:os'
import { SHARD_COUNT } from '../batchShards.ts'
import { tf, setTfjs, type Tensor } from '../tf.ts'
import { readSetupFailure } from './environment.ts'

export type Attribute = TFEOpAttr

/** Values of TensorFlow's DataType and TF_AttrType enumerations. */
export const DataType = { float32: 1, int32: 3, bool: 10, bfloat16: 14, resource: 20 } as const
export const AttributeType = { string: 0, int: 1, float: 2, bool: 3, type: 4, shape: 5 } as const

/** In bytes. Buffers start on a multiple of 8, and TensorFlow requires at least 16. */
const MISALIGNMENT_BYTES = 4

interface NativeBackend {
  binding: TFJSBinding
  isUsingGpuDevice: boolean
  getInputTensorIds(tensors: Tensor[]): number[]
  executeMultipleOutputs(op: string, attributes: Attribute[], inputs: Tensor[], outputCount: number): Tensor[]
}

export function loadTensorflow(): void {
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '3'
  process.env.TF_NUM_INTEROP_THREADS ??= String(SHARD_COUNT)
  process.env.TF_NUM_INTRAOP_THREADS ??= String(Math.max(1, Math.floor(availableParallelism() / SHARD_COUNT)))
  const require = createRequire(import.meta.url)
  // tfjs-node still calls these two, which Node 23 removed.
  Object.assign(require('node:util'), {
    isNullOrUndefined: (value: unknown) => value === null || value === undefined,
    isArray: Array.isArray,
  })
  try {
    setTfjs(require('@tensorflow/tfjs-node-gpu'))
  } catch (cause) {
    const detail =
      readSetupFailure('tensorflow') ??
      (cause instanceof Error ? cause.message.split('\n')[0] : String(cause))
    throw new Error(`TensorFlow did not load (${detail}). Run "npm run setup".`, { cause })
  }
  tf.env().set('PROD', true)
  copyEveryInput(getNativeBackend())
}

/**
 * TensorFlow borrows an aligned array and may release it from one of its own threads, where the binding then calls
 * into V8 and corrupts its heap. It copies a misaligned array and releases it synchronously, on this thread.
 */
function copyEveryInput(backend: NativeBackend): void {
  const original = backend.binding
  let staging = new ArrayBuffer(0)
  const createTensor: TFJSBinding['createTensor'] = (shape, dtype, values) => {
    if (!ArrayBuffer.isView(values)) return original.createTensor(shape, dtype, values)
    if (staging.byteLength < MISALIGNMENT_BYTES + values.byteLength)
      staging = new ArrayBuffer(MISALIGNMENT_BYTES + values.byteLength)
    const View = values.constructor as Float32ArrayConstructor
    const staged = new View(staging, MISALIGNMENT_BYTES, values.length)
    staged.set(values)
    return original.createTensor(shape, dtype, staged)
  }
  backend.binding = Object.create(original, { createTensor: { value: createTensor } })
}

export function getNativeBackend(): NativeBackend {
  return tf.backend() as unknown as NativeBackend
}

const createAttributeFactory = (type: number) => (name: string, value: Attribute['value']) => ({
  name,
  type,
  value,
})

export const attribute = {
  string: createAttributeFactory(AttributeType.string),
  int: createAttributeFactory(AttributeType.int),
  float: createAttributeFactory(AttributeType.float),
  bool: createAttributeFactory(AttributeType.bool),
  type: createAttributeFactory(AttributeType.type),
  shape: createAttributeFactory(AttributeType.shape),
}
