import { readdirSync, readFileSync } from 'node:fs'
import { beforeAll, expect, it } from 'vitest'
import { Random } from '../../src-main/common/random.ts'
import { startBackend } from '../../src-main/engine/backend.ts'
import { createDefaultExperiment } from '../../src-main/evaluation/protocols.ts'
import { splitDataset } from '../../src-main/evaluation/split.ts'
import { trainRun } from '../../src-main/methods/training/trainRun.ts'
import { createScratchDirectory } from '../support/examples.ts'
import {
  SHORT_TRAINING,
  generateTestDataset,
  createPartChoice,
  ignoreProgress,
  createTrainRequest,
  SMALL_DATASET,
} from './requests.ts'

beforeAll(startBackend)
const directory = createScratchDirectory()
const small = generateTestDataset(SMALL_DATASET)

it.each([
  ['sift', { training: { steps: 10 } }],
  ['cpldiff-plus', { ...SHORT_TRAINING, training: { steps: 10, generatorSteps: 4 } }],
  ['opendistance', SHORT_TRAINING],
])('no test or unknown frame shapes a %s model, and a training frame does', (method, overrides) => {
  const experiment = { unknown: ['OOK'] }
  const split = splitDataset(small.index, createDefaultExperiment(small.index.classes, experiment))
  const trainModelBytes = (isReplaced: (frame: number) => boolean) => {
    const values = small.values.slice()
    const random = new Random('replacement')
    small.index.label.forEach(
      (_, frame) => isReplaced(frame) && values.set(random.normals(256, 50), frame * 256),
    )
    const request = createTrainRequest(directory, { ...small, values }, method, experiment, overrides)
    trainRun(request, ignoreProgress)
    return readFileSync(request.modelPath)
  }
  const original = trainModelBytes(() => false)
  expect(
    trainModelBytes((frame) => !split.train.includes(frame) && !split.calibration.includes(frame)).equals(
      original,
    ),
  ).toBe(true)
  if (method === 'sift')
    expect(trainModelBytes((frame) => frame === split.train[0]).equals(original)).toBe(false)
})

it('trains an encoder once for all the scorers that share it', () => {
  const request = createTrainRequest(directory, small, 'softmax', { unknown: ['OOK'] }, SHORT_TRAINING)
  const runs = ['probability', 'energy', 'mahalanobis', 'neighbours', 'evidence'].map((id) =>
    trainRun({ ...request, recipe: { ...request.recipe, scorer: createPartChoice(id) } }, ignoreProgress),
  )
  expect(readdirSync(request.cacheDirectory)).toHaveLength(1)
  expect(new Set(runs.map(({ test }) => String(test.predicted))).size).toBe(1)
  expect(new Set(runs.map(({ test }) => String(test.raw))).size).toBe(5)
})
