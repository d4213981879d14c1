import { createDiffusionTask } from '../../src-main/methods/frames/diffusion/training.ts'
import { EncoderArchitecture } from '../../src-main/methods/model/encoder.ts'
import { assembleMethod, createRecipe } from '../../src-main/methods/recipes/catalogue.ts'
import { createEncoderTask } from '../../src-main/methods/training/encoderTask.ts'
import { createRandomExamples } from './examples.ts'

/** Four steps on a few short random frames. */
export function createEncoderTestTask(backbone: string, objective: string, settings = {}, training = {}) {
  const method = assembleMethod({
    ...createRecipe('softmax', 'smoke'),
    backbone: { id: backbone, settings },
    objective: { id: objective, settings: {} },
    training: { steps: 4, batchSize: 16, learningRate: 0.001, ...training },
  })
  const examples = createRandomExamples(48, 64, 3).toBackboneInputs(method.backbone)
  return createEncoderTask(
    new EncoderArchitecture(method, method.backbone.frontEnd?.tune(examples) ?? {}, 64, 3),
    examples,
    method.training,
    1,
  )
}

export function createUnetTestTask(frameLength = 66, batchSize = 8, network: 'unet' | 'residual' = 'unet') {
  const settings = {
    network,
    width: 8,
    steps: 4,
    epochs: 0,
    batchSize,
    learningRate: 0.001,
    highestNoise: 1,
    aligned: true,
  }
  return createDiffusionTask(createRandomExamples(16, frameLength, 2), settings, 1, 2)
}
