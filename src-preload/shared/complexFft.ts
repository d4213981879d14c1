import load from '@echogarden/pffft-wasm/simd'

const [FORWARD, COMPLEX] = [0, 1]
/** PFFFT's minimum for complex input. */
const MIN_SIZE = 16

// A separate instance from the spectrogram's: a large transform grows the heap, which detaches every view of it.
const pffft = await load()
const plans = new Map<number, { setup: number; dataPointer: number; workPointer: number }>()

function getPlan(size: number) {
  if (!Number.isInteger(Math.log2(size)))
    throw new RangeError(`The FFT size must be a power of two; got ${size}.`)
  const plan = plans.get(size) ?? {
    setup: pffft._pffft_new_setup(size, COMPLEX),
    dataPointer: pffft._pffft_aligned_malloc(8 * size),
    workPointer: pffft._pffft_aligned_malloc(8 * size),
  }
  plans.set(size, plan)
  return plan
}

/**
 * The unscaled forward DFT of the interleaved complex values that `fillInput` writes to a zeroed buffer of `size`
 * values. The result is interleaved, and valid until the next call.
 */
export function computeComplexFft(size: number, fillInput: (input: Float32Array) => void): Float32Array {
  const paddedSize = Math.max(size, MIN_SIZE)
  const { setup, dataPointer, workPointer } = getPlan(paddedSize)
  const data = new Float32Array(pffft.HEAPF32.buffer, dataPointer, 2 * paddedSize).fill(0)
  fillInput(data.subarray(0, 2 * size))
  pffft._pffft_transform_ordered(setup, dataPointer, dataPointer, workPointer, FORWARD)
  // Zero padding interpolates the spectrum, so every (paddedSize / size)th bin belongs to the shorter DFT.
  return size === paddedSize ? data : data.filter((_, index) => (index >> 1) % (paddedSize / size) === 0)
}
