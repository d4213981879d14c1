import { beforeAll, expect, it } from 'vitest'
import { range } from '../../src-main/common/frames.ts'
import { Random } from '../../src-main/common/random.ts'
import { mean } from '../../src-main/common/statistics.ts'
import { startBackend } from '../../src-main/engine/backend.ts'
import { trainNetwork } from '../../src-main/engine/trainingLoop.ts'
import { Examples } from '../../src-main/methods/data/examples.ts'
import { interleaveFrames } from '../../src-main/methods/data/frameOps.ts'
import { mixGeneratedExamples } from '../../src-main/methods/frames/diffusion/augmentation.ts'
import { DdimSampler } from '../../src-main/methods/frames/diffusion/sampler.ts'
import {
  createDiffusionTask,
  prepareDiffusionFrame,
} from '../../src-main/methods/frames/diffusion/training.ts'
import { createRecipe } from '../../src-main/methods/recipes/catalogue.ts'
import { generateTestDataset, ignoreProgress } from './requests.ts'

beforeAll(startBackend)
const standard: any = createRecipe('cpldiff', 'standard').scorer.settings

it('gives I and Q the unit variance of equation 5 at the standard budget', () => {
  const frame = new Random(1).normals(256, 0.01)
  prepareDiffusionFrame(frame, standard)
  expect(mean(frame.map((value) => value * value))).toBeCloseTo(1, 4)
})

it.each([1, 4])('the residual denoiser removes most of the added noise in %i DDIM steps', (steps) => {
  // Not a multiple of the patch size.
  const frameLength = 100
  const { values, index } = generateTestDataset({ classes: ['QPSK'], frames: 401, frameLength, snrs: [40] })
  const examples = Examples.inMemory(values, frameLength, index.label, 'rms')
  const settings = { ...standard, width: 24, steps: 120 }
  const task = createDiffusionTask(examples.subset(range(400)), settings, 1)
  using sampler = new DdimSampler(trainNetwork(task, ignoreProgress).parameters, settings, frameLength)

  const frame = examples.read([400])
  prepareDiffusionFrame(frame, settings)
  const clean = interleaveFrames(frame, frameLength)
  const noise = new Random(2).normals(clean.length)
  const [alpha, beta] = [Math.cos(Math.PI / 8), Math.sin(Math.PI / 8)]
  const noisy = clean.map((value, position) => alpha * value + beta * noise[position])
  const errors = sampler.denoise(noisy, 0.25, steps).map((value, position) => (value - clean[position]) ** 2)
  expect(mean(errors)).toBeLessThan((beta / alpha) ** 2 / 3)
})

it.each([
  [0, 10],
  [0.5, 90],
])('a real share of %d puts %i real frames beside 90 generated ones', (realShare, expected) => {
  const createExamples = (count: number, label: number) =>
    Examples.inMemory(new Float32Array(count * 128), 64, new Int32Array(count).fill(label), 'rms')
  const mixed = mixGeneratedExamples(createExamples(90, 0), createExamples(10, 1), realShare)
  expect([0, 1].map((label) => mixed.filterByClass(label).count)).toEqual([90, expected])
})
