import { expect, it } from 'vitest'
import { startBackend } from '../../src-main/engine/backend.ts'
import { DataType, getNativeBackend } from '../../src-main/engine/native/binding.ts'

// A borrowed array would be handed back from one of TensorFlow's threads, which corrupts V8's heap.
it('lets TensorFlow borrow no array, however it is aligned', async () => {
  await startBackend()
  const { binding } = getNativeBackend()
  const memory = new Float32Array(256)
  const ids = Array.from({ length: 32 }, (_, index) => {
    const values = memory.subarray(index, index + 64).fill(index)
    return binding.createTensor([64], DataType.float32, values)
  })
  memory.fill(-1)
  ids.forEach((id, index) => {
    expect(new Set(binding.tensorDataSync(id) as Float32Array)).toEqual(new Set([index]))
    binding.deleteTensor(id)
  })
})
