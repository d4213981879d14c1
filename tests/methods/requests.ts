import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { concatFloat32 } from '../../src-main/common/rows.ts'
import { generateFrames, GENERATOR_DEFAULTS } from '../../src-main/dsp/simulation/generator.ts'
import { createDefaultExperiment } from '../../src-main/evaluation/protocols.ts'
import { createRecipe } from '../../src-main/methods/recipes/catalogue.ts'

let files = 0

export function generateTestDataset(settings) {
  const { index, batches } = generateFrames({ ...GENERATOR_DEFAULTS, snrs: [18], ...settings })
  return {
    index,
    values: concatFloat32([...batches].map((batch) => batch.slice())),
    frameLength: settings.frameLength ?? 128,
  }
}

export function writeFrameFile(directory: string, values: Float32Array, frameLength = 128) {
  const path = join(directory, `frames${files++}`)
  writeFileSync(path, values)
  return { path, hash: '', count: values.length / (2 * frameLength), frameLength }
}

/** A smoke run with a cache of its own. */
export function createTrainRequest(
  directory: string,
  { index, values, frameLength },
  method: string,
  experiment = {},
  overrides: any = {},
) {
  const recipe = createRecipe(method, 'smoke')
  return {
    frames: writeFrameFile(directory, values, frameLength),
    index,
    experiment: createDefaultExperiment(index.classes, experiment),
    recipe: { ...recipe, ...overrides, training: { ...recipe.training, ...overrides.training } },
    modelPath: join(directory, `model${files++}`),
    cacheDirectory: join(directory, `cache${files++}`),
  }
}

export const ignoreProgress = () => {}
export const createPartChoice = (id: string, settings = {}) => ({ id, settings })
export const SMALL_DATASET = { classes: ['BPSK', 'GFSK', 'OOK'], frames: 600 }
export const SHORT_TRAINING = { backbone: createPartChoice('sigres10'), training: { steps: 10 } }
