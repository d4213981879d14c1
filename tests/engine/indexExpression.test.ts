import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { allocateByLifetime } from '../../src-main/engine/webgpu/compiler/allocation.ts'
import { Index } from '../../src-main/engine/webgpu/compiler/indexExpression.ts'

/** BigInt division rounds down, as u32's does. */
const evaluate = (index: Index, values: number[]) =>
  Number(new Function('x', `return ${String(index).replaceAll(/(\d+)u/g, '$1n')}`)(values.map(BigInt)))

const factor = fc.oneof(fc.constantFrom(1, 2, 4, 8, 16, 48), fc.integer({ min: 1, max: 30 }))

it('simplifies divisions and remainders without changing their values or underestimating their range', async () => {
  const variables = fc.array(fc.record({ extent: factor, coefficient: factor, draw: fc.nat() }), {
    maxLength: 4,
  })
  const operations = fc.array(fc.tuple(fc.constantFrom('divide', 'modulo', 'multiply', 'add'), factor))
  const property = fc.property(variables, operations, (terms, steps) => {
    const values = terms.map(({ extent, draw }) => draw % extent)
    let [index, expected] = [new Index(), 0]
    for (const [position, { extent, coefficient }] of terms.entries()) {
      index = index.add(Index.createVariable(`x[${position}]`, extent).multiply(coefficient))
      expected += coefficient * values[position]
    }
    for (const [name, operand] of steps.slice(0, 6)) {
      index = index[name](operand)
      expected = {
        divide: Math.floor(expected / operand),
        modulo: expected % operand,
        multiply: expected * operand,
        add: expected + operand,
      }[name]
      expect(evaluate(index, values)).toBe(expected)
      expect(index.maximum).toBeGreaterThanOrEqual(expected)
    }
  })
  await fc.assert(property, { seed: 1, numRuns: 2000 })
})

it('never gives overlapping addresses to arrays that are live together', async () => {
  const sizes = fc.array(factor, { minLength: 12, maxLength: 12 })
  const property = fc.property(sizes, fc.array(fc.array(fc.nat(11), { maxLength: 3 })), (itemSizes, uses) => {
    const { offsets, size } = allocateByLifetime(uses, (item) => itemSizes[item])
    for (const time of uses.keys()) {
      const live = new Set(uses.slice(0, time + 1).flat()).intersection(new Set(uses.slice(time).flat()))
      const words = [...live].flatMap((item) =>
        Array.from({ length: itemSizes[item] }, (_, word) => Number(offsets.get(item)) + word),
      )
      expect(new Set(words).size).toBe(words.length)
      expect(Math.max(-1, ...words)).toBeLessThan(size)
    }
  })
  await fc.assert(property, { seed: 1, numRuns: 300 })
})
