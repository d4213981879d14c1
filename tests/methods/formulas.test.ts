// Expected values were worked out with NumPy and SciPy from the papers' formulas, or by hand where they are short.
import * as fc from 'fast-check'
import { beforeAll, describe, expect, it } from 'vitest'
import { Random } from '../../src-main/common/random.ts'
import { splitRows } from '../../src-main/common/rows.ts'
import { startBackend } from '../../src-main/engine/backend.ts'
import { Scope } from '../../src-main/engine/scope.ts'
import { createHostMatrix, tf } from '../../src-main/engine/tf.ts'
import { Trainer } from '../../src-main/engine/trainer.ts'
import { normaliseFrame, rotateFrame } from '../../src-main/methods/data/frameOps.ts'
import {
  convolveCircularly,
  createDftMatrix,
} from '../../src-main/methods/frames/backbones/selfLearningFilter.ts'
import { softThreshold } from '../../src-main/methods/frames/backbones/shrinkage.ts'
import { applyDdimStep } from '../../src-main/methods/frames/diffusion/sampler.ts'
import { computeNoiseCoefficients } from '../../src-main/methods/frames/diffusion/training.ts'
import { computeConfusionPenalty } from '../../src-main/methods/frames/objectives/arplCs.ts'
import {
  optimisePrototypes,
  createSimplexPrototypes,
} from '../../src-main/methods/frames/objectives/prototypes.ts'
import { fitTailScale, applyTailScale } from '../../src-main/methods/frames/scorers/tailScale.ts'
import { fitWeibull } from '../../src-main/methods/frames/scorers/weibull.ts'
import { EncoderArchitecture } from '../../src-main/methods/model/encoder.ts'
import { assembleMethod, createRecipe } from '../../src-main/methods/recipes/catalogue.ts'
import { OBJECTIVES, SCORERS } from '../../src-main/methods/recipes/registry.ts'
import { planTraining } from '../../src-main/methods/recipes/trainingSettings.ts'
import { createEncoderTask } from '../../src-main/methods/training/encoderTask.ts'
import { createRandomExamples } from '../support/examples.ts'

beforeAll(startBackend)

const expectClose = (actual, expected, digits = 4) => {
  expect(actual).toHaveLength(expected.length)
  expected.forEach((value, index) => expect(actual[index]).toBeCloseTo(value, digits))
}
const rows = (values: number[][]) => createHostMatrix(Float32Array.from(values.flat()), values[0].length)

describe('objectives', () => {
  const points = [
    [1, 0, 1],
    [0, 1, -1],
  ]
  function evaluate(id: string) {
    const parameters = {
      points,
      centres: points,
      kernel: tf.tensor(points).transpose().arraySync(),
      bias: [0, 0],
      radius: [3],
      prototypes: points.map((row) => row.map((value) => value * Math.SQRT1_2)),
    }
    const updates = {}
    const scope = new Scope(
      {
        get: (path) => tf.tensor(parameters[path]),
        set: (path, value) => (updates[path] = value.dataSync()),
      },
      true,
    )
    const objective = OBJECTIVES.find((one) => one.id === id).make({})
    const features = tf.tensor([
      [1, 2, 0],
      [0, -1, 3],
    ])
    const logits = objective.logits(scope, features, 2)
    return {
      loss: objective.loss({ scope, features, logits, targets: tf.eye(2) }).dataSync()[0],
      logits: logits.dataSync(),
      updates,
    }
  }

  it.each([
    ['softmax', 4.1570866],
    ['centre', 6.2404199],
    ['gcpl', 3.0868649],
    ['arpl', 0.3198416],
    ['cpl', 6.236965],
  ])('%s has the published loss', (id, loss) => expect(evaluate(id).loss).toBeCloseTo(loss, 4))

  it('CPL’s logits are ℓ / τ', () => {
    expectClose(
      evaluate('cpl').logits.map((logit) => logit * 0.05),
      [0.8837722, 0.5675445, 0.5291796, -0.0944272],
    )
  })

  it('centres take an SGD step of 0.5', () => {
    expectClose((evaluate('centre').updates as any).centres, [1, 0.5, 0.75, 0, 0.5, 0])
  })

  it('ARPL+CS penalises a low entropy of the distances', () => {
    expect(
      computeConfusionPenalty(
        tf.tensor([
          [5 / 3, 1],
          [2, 20 / 3],
        ]),
      ).dataSync()[0],
    ).toBeCloseTo(0.7070292, 5)
  })

  it('prototypes are unit vectors that sum to zero, and a simplex has equal cosines', () => {
    const cosines = (values) => {
      const prototypes = tf.tensor(values, [9, 128])
      return tf.matMul(prototypes, prototypes, false, true)
    }
    const optimised = cosines(optimisePrototypes(new Random(1), 9, 128))
    expect(optimised.mean().dataSync()[0]).toBeCloseTo(0, 6)
    expect(optimised.mul(tf.eye(9)).sum().dataSync()[0]).toBeCloseTo(9, 4)
    expectClose(cosines(createSimplexPrototypes(9, 128)).dataSync(), [
      ...tf.eye(9).mul(1.125).sub(0.125).dataSync(),
    ])
  })
})

describe('scorers', () => {
  function score(id: string, settings, training, labels: number[], probe, classes: number[]) {
    const scorer = SCORERS.find((one) => one.id === id).make(settings)
    const context: any = {
      classCount: training.logits?.shape[1] ?? Math.max(...labels) + 1,
      encoded: () => ({ ...training, labels: Int32Array.from(labels) }),
    }
    return scorer.load(scorer.fit?.(context) ?? {}, context).score(probe, Int32Array.from(classes))
  }
  const logits = rows([
    [5, 1, 0],
    [4, 2, -1],
    [6, 0, 1],
    [5, 2, 2],
    [1, 4, 0],
    [0, 5, 2],
    [2, 6, 1],
    [-1, 3, 1],
    [0, 1, 4],
    [1, -1, 5],
    [2, 1, 6],
    [0, 2, 3],
  ])
  const labels = [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2]
  const probeLogits = rows([
    [5, 1.5, 0.5],
    [3, 2.5, 2],
  ])
  const unknownProbabilities = [0.0175833, 0.8551024]
  const openmax = { tailSize: 3, revisedLogits: 2 }

  it('probability, logit and energy', () => {
    const probe = { logits: rows([[Math.log(6), Math.log(3), 0]]) }
    const raw = (id) => score(id, {}, { logits }, labels, probe, [0]).raw[0]
    expectClose(['probability', 'logit', 'energy'].map(raw), [Math.log(0.6 / 0.4), Math.log(6), Math.log(10)])
  })

  it('OpenMax', () => {
    const { raw } = score('openmax', openmax, { logits }, labels, { logits: probeLogits }, [0, 0])
    expectClose(
      raw.map((odds) => 1 / (1 + Math.exp(odds))),
      unknownProbabilities,
    )
  })

  it('Opendistance', () => {
    // Class 0's softmax features are (.3 ± .1, .3 ∓ .1, .2, .2), so its last two radii are zero.
    const logs = (shares: number[][]) => rows(shares.map((row) => row.map(Math.log)))
    const features = logs(labels.map((_, index) => (index % 2 ? [0.4, 0.2, 0.2, 0.2] : [0.2, 0.4, 0.2, 0.2])))
    const probe = {
      logits: probeLogits,
      features: logs([
        [0.35, 0.25, 0.3, 0.1],
        [0.5, 0.3, 0.1, 0.1],
      ]),
    }
    const { raw } = score('opendistance', openmax, { logits, features }, labels, probe, [0, 0])
    expectClose(raw.map(Math.exp), [
      0.5 * (1 - unknownProbabilities[0]),
      0.25 * (1 - unknownProbabilities[1]),
    ])
  })

  const descriptor = rows([
    [0, 0],
    [2, 1],
    [1, 3],
    [3, 4],
    [5, 5],
    [6, 3],
    [8, 4],
    [7, 7],
  ])
  it('Mahalanobis', () => {
    expectClose(
      score('mahalanobis', {}, { descriptor }, labels.slice(0, 8), { descriptor: rows([[4, 0]]) }, [0]).raw,
      [-12.199499],
      3,
    )
  })

  it('evidence is scaled so that its median, 5% point and 0.5% point are a normal’s', () => {
    // 201 values whose 0.5% point is −20, 5% point −2 and median 0.
    const heldOut = Float32Array.from({ length: 201 }, (_, index) => (index < 10 ? -20 : (index - 100) / 45))
    const scale = Float32Array.from(fitTailScale(heldOut, heldOut.subarray(10)))
    expectClose(
      [0, -2, -20].map((value) => applyTailScale(scale, value)),
      [0, -1.645, -2.576],
      2,
    )
  })

  it('nearest neighbour', () => {
    const { raw } = score(
      'neighbours',
      { rank: 2 },
      { descriptor },
      labels.slice(0, 8),
      {
        descriptor: rows([
          [4, 0],
          [4, 0],
        ]),
      },
      [0, 1],
    )
    expectClose(raw, [-4, -Math.sqrt(26)])
  })
})

describe('the Weibull fit', () => {
  it('agrees with SciPy', () => {
    const { shape, scale } = fitWeibull([0.42, 0.77, 0.91, 1.08, 1.23, 1.46, 1.9, 2.35])
    expectClose([shape, scale], [2.325002, 1.432215], 3)
  })

  it('agrees with SciPy after OpenMax’s shift', () => {
    const { shape, scale } = fitWeibull(
      [0, 0.001, 0.002, 0.004, 0.005, 0.007, 0.011, 0.012, 0.019, 0.04].map((value) => value + 1e4),
    )
    expect(shape / 686_117.1156).toBeCloseTo(1, 6)
    expect(scale - 1e4).toBeCloseTo(0.01658539, 7)
  })

  it('is finite for any tail, even a constant one', () => {
    const property = fc.property(
      fc.array(fc.integer({ min: 0, max: 3 }), { minLength: 1, maxLength: 20 }),
      (steps) => {
        const { shape, scale } = fitWeibull(steps.map((step) => 1e4 + step / 7))
        expect(shape).toBeGreaterThan(1)
        expect(scale).toBeCloseTo(1e4, -0.5)
      },
    )
    return fc.assert(property, { seed: 5 })
  })
})

it('DDIM with an exact denoiser recovers its input', () => {
  const random = new Random(1)
  const [clean, noise] = [0, 1].map(() => tf.tensor(random.normals(32), [1, 1, 16, 2]))
  const level = (step: number) => tf.tensor([[0.25 - 0.01 * step]])
  const start = computeNoiseCoefficients(level(0))
  expectClose([start.alpha.dataSync()[0], start.beta.dataSync()[0]], [0.9239, 0.3827])
  let x = clean.mul(start.alpha).add(noise.mul(start.beta))
  for (let step = 0; step < 25; step++) {
    const { alpha, beta } = computeNoiseCoefficients(level(step))
    x = applyDdimStep(x, x.mul(alpha).sub(clean).div(beta), level(step), level(step + 1))
  }
  expectClose(x.dataSync(), [...clean.dataSync()])
})

it('the self-learning filter is a circular convolution', () => {
  // Taps of j at a delay of one sample.
  const filtered = convolveCircularly(
    tf.tensor([[1, 2, 3, 4, 5, 6]]),
    tf.tensor([[0, 0, 0, 0, 1, 0]]),
    createDftMatrix(3),
  )
  expectClose(filtered.dataSync(), [-6, -4, -5, 3, 1, 2])
})

it('shrinkage is a soft threshold', () => {
  expectClose(softThreshold(tf.tensor([-3, -0.5, 0, 0.5, 3]), tf.scalar(1)).dataSync(), [-2, 0, 0, 0, 2])
})

it('normalises by RMS or as the first paper does, and rotates anticlockwise', () => {
  const [rms, pooled, turned] = splitRows(Float32Array.of(3, 3, 4, 4, 3, 3, 4, 4, 1, 0, 0, 2), 4)
  normaliseFrame(rms)
  normaliseFrame(pooled, 'pooled-deviation')
  rotateFrame(turned, Math.PI / 2)
  expectClose([...rms, ...pooled, ...turned], [0.6, 0.6, 0.8, 0.8, 6, 6, 8, 8, 0, -2, 1, 0])
})

it('SigRes34 has the published 454,480 weights below its head', () => {
  const method = assembleMethod(createRecipe('softmax', 'smoke'))
  using trainer = new Trainer(
    createEncoderTask(
      new EncoderArchitecture(method, {}, 128, 9),
      createRandomExamples(64, 128, 9),
      method.training,
      1,
    ),
  )
  // The stem's 16 biases are left out, since its batch norm would cancel them.
  expect(trainer.weightCount - 129 * 9 + 16).toBe(454_480)
})

it('plans training by steps, by a limit on passes, or by epochs', () => {
  const plan = (settings, frames, frameLength = 128) =>
    planTraining({ steps: 5000, epochs: 0, batchSize: 128, ...settings }, frames, frameLength)
  expect([100, 2560, 1e6].map((frames) => plan({ mostPasses: 30 }, frames).steps)).toEqual([400, 600, 5000])
  expect(plan({}, 100, 1024)).toEqual({ steps: 5000, batchSize: 16 })
  expect(plan({ epochs: 3 }, 1300, 1024)).toEqual({ steps: 33, batchSize: 128 })
})
