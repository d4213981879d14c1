import { beforeAll, expect, it } from 'vitest'
import { startBackend } from '../../src-main/engine/backend.ts'
import { checkRecipe, createRecipe } from '../../src-main/methods/recipes/catalogue.ts'
import { estimateTrainingTime } from '../../src-main/methods/training/timeEstimate.ts'
import { trainRun } from '../../src-main/methods/training/trainRun.ts'
import { createScratchDirectory } from '../support/examples.ts'
import { generateTestDataset, createPartChoice, ignoreProgress, createTrainRequest } from './requests.ts'

beforeAll(startBackend)
const directory = createScratchDirectory()

it.each([
  [64, 'sigres10', 'arpl-cs', 'openmax', {}],
  [64, 'receiver', 'cpl', 'evidence', {}],
  [99, 'drsn', 'outliers', 'denoising', { filters: 1 }],
  [99, 'lstm', 'centre', 'opendistance', { units: 16, samplesPerStep: 12, filters: 1 }],
  [1024, 'receiver', 'outliers', 'evidence', {}],
  [1024, 'resnet', 'gcpl', 'neighbours', {}],
  [1024, 'cnn', 'arpl', 'mahalanobis', {}],
])('frames of %i samples train with %s, %s and %s', (frameLength, backbone, objective, scorer, settings) => {
  const data = generateTestDataset({ classes: ['BPSK', 'GFSK'], frames: 200, frameLength })
  const scoring = scorer === 'denoising' ? createRecipe('cpldiff', 'smoke').scorer : createPartChoice(scorer)
  const overrides = {
    backbone: createPartChoice(backbone, settings),
    objective: createPartChoice(objective),
    scorer: scoring,
    training: { steps: 60, batchSize: 16 },
  }
  const { test, metrics } = trainRun(
    createTrainRequest(directory, data, 'softmax', {}, overrides),
    ignoreProgress,
  )
  expect(test.raw.every(Number.isFinite)).toBe(true)
  expect(metrics.accuracy).toBeGreaterThan(0.7)
})

it('estimates a longer time for a longer run, and gives shared networks the same key', () => {
  const estimate = (recipe) =>
    estimateTrainingTime({ recipe, frameLength: 128, classCount: 9, trainFrames: 2000 }).networks
  const [smoke, rescored, paper] = [
    createRecipe('sift', 'smoke'),
    { ...createRecipe('sift', 'smoke'), scorer: createPartChoice('energy') },
    createRecipe('sift', 'paper'),
  ].map(estimate)
  expect(Object.values(paper)[0]).toBeGreaterThan(Object.values(smoke)[0])
  expect(Object.keys(rescored)).toEqual(Object.keys(smoke))
  expect(Object.keys(paper)).not.toEqual(Object.keys(smoke))
})

it.each([
  [{ scorer: createPartChoice('psychic') }, /no scorer "psychic". Choose from: evidence/],
  [{ training: { steps: 0 } }, /Training, steps: /],
  [{ objective: createPartChoice('cpl', { R: 1 }) }, /Its settings are: radius/],
  [{ objective: createPartChoice('arpl-cs') }, /Choose another backbone/],
])('reports the error in the recipe %j', (overrides, message) => {
  expect(() => checkRecipe({ ...createRecipe('sift', 'smoke'), ...overrides })).toThrow(message)
})
