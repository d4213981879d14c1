// PFFFT in WebAssembly with SIMD. Its heap starts at 16 MB and all sizes together need 4, so it never grows, which
// would detach the buffers below.
import load from '@echogarden/pffft-wasm/simd'

export const MIN_FFT_SIZE = 16
export const MAX_FFT_SIZE = 65536

const [FORWARD, BACKWARD, COMPLEX] = [0, 1, 1]
const pffft = await load()

/** Allocates `length` interleaved complex values on the WebAssembly heap. Never freed. */
export function allocateFftBuffer(length: number): Float32Array {
  const first = pffft._pffft_aligned_malloc(8 * length) / 4
  return pffft.HEAPF32.subarray(first, first + 2 * length)
}

const work = allocateFftBuffer(MAX_FFT_SIZE)
const plans = new Map<number, Fft>()

/** Complex transforms, unscaled, between `fftBuffer`s. */
export class Fft {
  static getPlan(size: number): Fft {
    const plan = plans.get(size) ?? new Fft(pffft._pffft_new_setup(size, COMPLEX))
    plans.set(size, plan)
    return plan
  }
  private readonly setup: number

  private constructor(setup: number) {
    this.setup = setup
  }

  forward(input: Float32Array, output: Float32Array): void {
    pffft._pffft_transform_ordered(this.setup, input.byteOffset, output.byteOffset, work.byteOffset, FORWARD)
  }

  backward(input: Float32Array, output: Float32Array): void {
    pffft._pffft_transform_ordered(this.setup, input.byteOffset, output.byteOffset, work.byteOffset, BACKWARD)
  }

  /** Faster, but in PFFFT's internal bin order: blocks of four real parts followed by their imaginary parts. */
  forwardUnordered(input: Float32Array, output: Float32Array): void {
    pffft._pffft_transform(this.setup, input.byteOffset, output.byteOffset, work.byteOffset, FORWARD)
  }

  reorderBins(input: Float32Array, output: Float32Array): void {
    pffft._pffft_zreorder(this.setup, input.byteOffset, output.byteOffset, FORWARD)
  }
}
