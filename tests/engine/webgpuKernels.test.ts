// Generated shaders against tfjs's eager ops, at the shapes where tiles, vectors and workgroups end.
import * as fc from 'fast-check'
import { beforeAll, expect, it } from 'vitest'
import { Random } from '../../src-main/common/random.ts'
import { mean } from '../../src-main/common/statistics.ts'
import { activateDevice, compileStep } from '../../src-main/engine/backend.ts'
import { drawNoiseSeeds, generateNoise } from '../../src-main/engine/deviceNoise.ts'
import { computeRelativeError } from '../../src-main/engine/devices/selfTestProcess.ts'
import { addBias, maxPool, relu } from '../../src-main/engine/layers.ts'
import { normaliseBatch } from '../../src-main/engine/native/kernels.ts'
import { channelNorm } from '../../src-main/engine/normalisation.ts'
import { interpretStep } from '../../src-main/engine/program.ts'
import { countElements, createHostVector, mapValues, tf } from '../../src-main/engine/tf.ts'
import { SWIFTSHADER } from '../support/swiftShader.ts'

beforeAll(async () => {
  Object.assign(process.env, SWIFTSHADER)
  await activateDevice('webgpu', 'It is being tested.')
})

function runOnce(compute, inputs, compiler = compileStep, precision: any = 'float32') {
  using program = compiler((tensors) => ({ outputs: compute(tensors) }), inputs, {}, precision)
  return program.run(inputs)
}

/** Returns each output's relative error. */
function compareWithEager(
  shapes: Record<string, number[]>,
  compute,
  precision = 'float32',
  tolerance = 2e-5,
) {
  const random = new Random('kernels')
  const inputs = mapValues(shapes, (shape) => ({ shape, values: random.normals(countElements(shape)) }))
  const actual = runOnce(compute, inputs, compileStep, precision)
  return mapValues(runOnce(compute, inputs, interpretStep), ({ shape, values }, key) => {
    const error = computeRelativeError(actual[key].values, values)
    expect(actual[key].shape, key).toEqual(shape)
    expect(error, key).toBeLessThan(tolerance)
    return error
  })
}

const extent = (max: number) => fc.integer({ min: 1, max })

it('convolves along either axis, with both gradients, at any size and stride', async () => {
  const sizes = fc.tuple(extent(9), extent(70), extent(40), extent(40), extent(5), extent(3), fc.boolean())
  const property = fc.property(sizes, ([frames, length, inputs, filters, taps, stride, isTimeFirst]) => {
    const x = isTimeFirst ? [1, length, frames, inputs] : [frames, 1, length, inputs]
    const kernel = isTimeFirst ? [taps, 1, inputs, filters] : [1, taps, inputs, filters]
    const convolve = (a, b) => tf.conv2d(a, b, isTimeFirst ? [stride, 1] : [1, stride], 'same')
    compareWithEager({ x, kernel }, ({ x, kernel }) => {
      const [dx, dKernel] = tf.grads((a, b) => convolve(a, b).square().sum())([x, kernel])
      return { y: convolve(x, kernel), dx, dKernel }
    })
  })
  await fc.assert(property, { seed: 1, numRuns: 8 })
})

it('reduces over any axes, and fuses what reads the result', async () => {
  const shape = fc.array(fc.oneof(extent(13), fc.constantFrom(4, 8)), { minLength: 5, maxLength: 5 })
  const property = fc.property(shape, fc.subarray([0, 1, 2, 3, 4], { minLength: 1 }), (x, axes) => {
    compareWithEager({ x }, ({ x }) => ({ centred: x.mul(2).sub(x.mean(axes, true)), largest: x.max(axes) }))
  })
  await fc.assert(property, { seed: 1, numRuns: 15 })
})

it('gives a pool’s gradient to the first of equal maxima', () => {
  compareWithEager({ x: [3, 1, 14, 4] }, ({ x }) => ({
    dx: tf.grad((a) => maxPool(a, 4).sum())(relu(x).minimum(0.5)),
  }))
})

it('agrees at sizes that take other shaders: large tiles, long reductions and over 65,535 workgroups', () => {
  compareWithEager({ x: [8200, 6], a: [6, 130], b: [6, 32], scale: [32] }, ({ x, a, b, scale }) => ({
    large: tf.matMul(x, a),
    medium: normaliseBatch(tf.matMul(x, b).reshape([1, 1, -1, 32]), scale, scale, () => {}),
    total: tf.matMul(x, a).square().mean(),
  }))
  compareWithEager({ row: [4099] }, ({ row }) => {
    const wide = row.reshape([-1, 1]).mul(row).reshape([-1])
    return { first: wide.slice(0, 999), last: wide.slice(wide.size - 999) }
  })
})

it('keeps float16 activations close to float32', () => {
  const compute = ({ x, kernel, bias }) => {
    const convolve = (input) => addBias(tf.conv2d(input, kernel, 1, 'same'), bias)
    return { y: convolve(channelNorm(convolve(x))) }
  }
  const { y } = compareWithEager(
    { x: [2, 1, 9, 12], kernel: [1, 3, 12, 12], bias: [12] },
    compute,
    'float16',
    2e-3,
  )
  expect(y).toBeGreaterThan(1e-5)
})

it('computes sines and cosines to float32’s precision far outside ±π', () => {
  const x = createHostVector(Array.from({ length: 4001 }, (_, index) => (index - 2000) * 0.4567))
  const actual = runOnce(({ x }) => ({ sin: x.sin(), cos: x.cos() }), { x })
  for (const name of ['sin', 'cos'])
    expect(
      Math.max(...x.values.map((angle, index) => Math.abs(actual[name].values[index] - Math[name](angle)))),
    ).toBeLessThan(1e-6)
})

it('generates white Gaussian noise', () => {
  const seeds = drawNoiseSeeds(new Random(1), 256)
  const { values } = runOnce(({ seeds }) => ({ noise: generateNoise(seeds, 256) }), { seeds }).noise
  const correlate = (lag: number) => mean(values.subarray(lag).map((value, index) => value * values[index]))
  // The standard error of each is 1/256, of the variance √2 times that, and of the fourth moment √96 times.
  for (const estimate of [mean(values), correlate(1), correlate(256)])
    expect(Math.abs(estimate)).toBeLessThan(4 / 256)
  expect(Math.abs(correlate(0) - 1)).toBeLessThan(6 / 256)
  expect(Math.abs(mean(values.map((value) => value ** 4)) - 3)).toBeLessThan(40 / 256)
})

it('refuses a step that reads a tensor back', () => {
  const compute = ({ x }) => ({ y: tf.scalar(x.sum().dataSync()[0]) })
  expect(() => runOnce(compute, { x: createHostVector([1]) })).toThrow(/read a tensor back/)
})
