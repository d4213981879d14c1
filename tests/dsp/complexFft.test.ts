import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { computeComplexFft } from '../../src-preload/shared/complexFft.ts'

// 2^21 values exceed the initial WebAssembly heap.
test.each([2, 4, 8, 16, 1024, 2 ** 21])(
  'an impulse transforms to a complex exponential at size %i',
  async (size) => {
    const index = fc.nat(size - 1)
    const property = fc.property(index, index, (delay, bin) => {
      const output = computeComplexFft(size, (input) => (input[2 * delay] = 1))
      const phase = (-2 * Math.PI * delay * bin) / size
      expect(output.length).toBe(2 * size)
      expect(output[2 * bin]).toBeCloseTo(Math.cos(phase), 5)
      expect(output[2 * bin + 1]).toBeCloseTo(Math.sin(phase), 5)
    })
    await fc.assert(property, { seed: 1, numRuns: 10 })
  },
)
