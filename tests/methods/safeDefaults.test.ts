import { beforeAll, expect, test } from 'vitest'
import { range } from '../../src-main/common/frames.ts'
import { Random } from '../../src-main/common/random.ts'
import { concatFloat32 } from '../../src-main/common/rows.ts'
import { startBackend } from '../../src-main/engine/backend.ts'
import { getStarterModelPath } from '../../src-main/methods/bursts/starterModel.ts'
import { Examples } from '../../src-main/methods/data/examples.ts'
import { findLabelSymmetries, restrictAugmentations } from '../../src-main/methods/data/labelSymmetries.ts'
import { unpackExamples } from '../../src-main/methods/data/storedExamples.ts'
import { readModel } from '../../src-main/methods/model/modelFile.ts'
import { computeSampleFreeSections } from '../../src-main/methods/model/removeSamples.ts'
import { createRecipe } from '../../src-main/methods/recipes/catalogue.ts'
import { trainRun } from '../../src-main/methods/training/trainRun.ts'
import { createScratchDirectory } from '../support/examples.ts'
import { createTrainRequest, generateTestDataset, ignoreProgress } from './requests.ts'

beforeAll(startBackend)
const directory = createScratchDirectory()
const LENGTH = 128

/** Each makes a function from the sample index to the magnitude and phase of one frame. */
const WAVEFORMS: Record<string, (random: Random) => (index: number) => number[]> = {
  up: (random) => createSweep(random, 0.002),
  down: (random) => createSweep(random, -0.002),
  tone: (random) => createSweep(random, 0),
  decay: (random) => createEnvelope(random, (index) => Math.exp(-(index % 32) / 8)),
  attack: (random) => createEnvelope(random, (index) => Math.exp(((index % 32) - 31) / 8)),
  inPhase: (random) => () => [random.integer(2) ? 1 : -1, 0],
  quadrature: (random) => () => [random.integer(2) ? 1 : -1, Math.PI / 2],
}

function createSweep(random: Random, rate: number) {
  const [phase, frequency] = [random.uniformRange(0, 7), random.uniformRange(-0.05, 0.05)]
  return (index: number) => [
    1,
    phase + 2 * Math.PI * (frequency * index + (rate * (index - LENGTH / 2) ** 2) / 2),
  ]
}

function createEnvelope(random: Random, getMagnitude: (index: number) => number) {
  const [phase, delay] = [random.uniformRange(0, 7), random.integer(32)]
  return (index: number) => [getMagnitude(index + delay), phase]
}

function generateWaveforms(classes: string[], noise = 0.1, framesPerClass = 150) {
  const random = new Random('waveforms')
  const label = range(classes.length * framesPerClass).map((frame) => frame % classes.length)
  const frames = Array.from(label, (code) => {
    const [frame, getSample] = [random.normals(2 * LENGTH, noise), WAVEFORMS[classes[code]](random)]
    for (let index = 0; index < LENGTH; index++) {
      const [magnitude, phase] = getSample(index)
      frame[index] += magnitude * Math.cos(phase)
      frame[LENGTH + index] += magnitude * Math.sin(phase)
    }
    return frame
  })
  const index = { classes, label, snr: new Float32Array(label.length).fill(NaN), group: range(label.length) }
  return { index, values: concatFloat32(frames), frameLength: LENGTH }
}

const toExamples = ({ values, index }: any) => Examples.inMemory(values, LENGTH, index.label, 'rms')

test.each([
  [['up', 'down', 'tone'], 0.1, { reverse: false, rotate: true }],
  [['up', 'down'], 0.7, { reverse: false, rotate: true }],
  [['up', 'tone'], 0.1, { reverse: false, rotate: true }],
  [['decay', 'attack'], 0.05, { reverse: false, rotate: true }],
  [['inPhase', 'quadrature'], 0.1, { reverse: true, rotate: false }],
  [['inPhase', 'tone'], 0.1, { reverse: true, rotate: true }],
])('the classes %j with noise %f allow %j', (classes, noise, expected) => {
  expect(findLabelSymmetries(toExamples(generateWaveforms(classes, noise)))).toEqual(expected)
})

test('ordinary modulations keep every augmentation and view, and chirps lose the reversed views', () => {
  const recipe = createRecipe('sift', 'smoke')
  recipe.training.views = 4
  expect(restrictAugmentations(recipe, toExamples(generateTestDataset({ frames: 1600 })))).toEqual(recipe)
  expect(restrictAugmentations(recipe, toExamples(generateWaveforms(['up', 'down']))).training.views).toBe(1)
})

test('the default method tells a rising chirp from a falling one', () => {
  const request = createTrainRequest(directory, generateWaveforms(['up', 'down', 'tone']), 'sift')
  const { metrics, model } = trainRun(request, ignoreProgress)
  expect(metrics.accuracy).toBeGreaterThan(0.95)
  expect(model.recipe.training).toMatchObject({ reverse: false, rotate: true })
})

test('δ of the known frames are accepted when many are lost in noise', () => {
  const data = generateTestDataset({
    classes: ['BPSK', 'GFSK', 'OOK'],
    snrs: [-20, -14, 0, 10, 18],
    frames: 4500,
  })
  const request = createTrainRequest(directory, data, 'sift', {}, { training: { steps: 30 } })
  // 900 test frames and 675 calibration frames give a standard error of about 0.011.
  expect(Math.abs(trainRun(request, ignoreProgress).metrics.tpr - 0.95)).toBeLessThan(0.035)
})

test('a model of feature vectors is exported with them, and without its frames', () => {
  const { examples } = computeSampleFreeSections(readModel(getStarterModelPath()))
  const { train, shown, summarizedClassCount } = unpackExamples(examples, 'rms')
  expect([train.hasExtractedFeatures, train.count > 0, shown?.count, summarizedClassCount]).toEqual([
    true,
    true,
    0,
    undefined,
  ])
})
