import { beforeAll, expect, it } from 'vitest'
import { Random } from '../../src-main/common/random.ts'
import { startBackend } from '../../src-main/engine/backend.ts'
import { addBias, logSoftmax, averageOverTime, relu, sigmoid, tanh } from '../../src-main/engine/layers.ts'
import { normaliseBatch } from '../../src-main/engine/native/kernels.ts'
import { channelNorm, groupNorm } from '../../src-main/engine/normalisation.ts'
import { countElements, tf } from '../../src-main/engine/tf.ts'
import { softThreshold } from '../../src-main/methods/frames/backbones/shrinkage.ts'

beforeAll(startBackend)

const SEQUENCE = [3, 1, 5, 4]
const STEP = 0.01
const createScope = (scale, offset): any => ({ weight: (name) => (name === 'scale' ? scale : offset) })

it.each([
  ['relu', [SEQUENCE], relu],
  ['sigmoid', [SEQUENCE], sigmoid],
  ['tanh', [SEQUENCE], tanh],
  ['bias', [SEQUENCE, [4]], addBias],
  ['batch norm', [SEQUENCE, [4], [4]], (x, scale, offset) => normaliseBatch(x, scale, offset, () => {})],
  ['group norm', [[1, 5, 3, 4], [4], [4]], (x, scale, offset) => groupNorm(createScope(scale, offset), x, 2)],
  ['channel norm', [SEQUENCE], channelNorm],
  ['mean over time', [SEQUENCE], averageOverTime],
  ['log softmax', [[3, 5]], logSoftmax],
  [
    'soft threshold',
    [SEQUENCE, [3, 1, 1, 4]],
    (x, level) => softThreshold(x, level.square().mul(0.01).add(0.5)),
  ],
])('%s has the gradient that finite differences give', (name, shapes, op: any) => {
  const random = new Random(name)
  // Clear of the kinks at 0 and just above 0.5.
  const smooth = (value) => (Math.abs(value) < 0.05 || Math.abs(Math.abs(value) - 0.54) < 0.08 ? 0.25 : value)
  const points = shapes.map((shape) => random.normals(countElements(shape)).map(smooth))
  const tensors = () => points.map((values, index) => tf.tensor(values.slice(), shapes[index]))
  const { shape } = op(...tensors())
  const direction = tf.tensor(random.normals(countElements(shape)), shape)
  const loss = (...inputs) =>
    op(...inputs)
      .mul(direction)
      .sum()

  tf.grads(loss)(tensors()).forEach((gradient, input) => {
    gradient.dataSync().forEach((analytic, index) => {
      const centre = points[input][index]
      const [above, below] = [STEP, -STEP].map((offset) => {
        points[input][index] = centre + offset
        return loss(...tensors()).dataSync()[0]
      })
      points[input][index] = centre
      expect(analytic).toBeCloseTo((above - below) / (2 * STEP), 2)
    })
  })
})

it('normalises each group of channels over time', () => {
  const x = tf.tensor([1, 3, 10, 10, 5, 7, 30, 30], [1, 2, 1, 4])
  const normalised = groupNorm(createScope(tf.ones([4]), tf.zeros([4])), x, 2).dataSync()
  const expected = [-3 / 5 ** 0.5, -1 / 5 ** 0.5, -1, -1, 1 / 5 ** 0.5, 3 / 5 ** 0.5, 1, 1]
  expected.forEach((value, index) => expect(normalised[index]).toBeCloseTo(value, 4))
})
