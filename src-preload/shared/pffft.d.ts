declare module '@echogarden/pffft-wasm/simd' {
  type Transform = (setup: number, input: number, output: number, work: number, direction: number) => void

  /** The C interface of pffft.h. Pointers are byte offsets into the heap. */
  export default function load(): Promise<{
    HEAPF32: Float32Array
    _pffft_aligned_malloc(bytes: number): number
    _pffft_new_setup(size: number, kind: number): number
    _pffft_transform: Transform
    _pffft_transform_ordered: Transform
    _pffft_zreorder(setup: number, input: number, output: number, direction: number): void
  }>
}
