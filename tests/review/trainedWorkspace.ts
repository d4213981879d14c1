import { createDefaultExperiment } from '../../src-main/evaluation/protocols.ts'
import type { Context } from '../../src-main/queries/context.ts'
import { buildCustomRecipe } from '../../src-main/queries/experiments/recipes.ts'
import { generateDataset } from '../../src-main/services/library/datasets.ts'
import { queueTraining, runTraining } from '../../src-main/services/training/trainings.ts'
import type { Dataset } from '../../src-preload/contract/types/library.ts'

export const KNOWN_CLASSES = ['BPSK', 'QAM16', 'AM-DSB']
export const UNKNOWN_CLASSES = ['4FSK', 'OFDM']

export const generateSignals = (context: Context, name: string, seed = 1) =>
  generateDataset(context, { name, seed, classes: [...KNOWN_CLASSES, ...UNKNOWN_CLASSES], frames: 3000 })

/** A run of a few seconds that rejects most unknown frames. */
export function trainSmokeRun(
  context: Context,
  dataset: Dataset,
  name: string,
  { steps = 80, ...spec }: any = {},
) {
  const experiment = {
    ...createDefaultExperiment(dataset.classes, { known: KNOWN_CLASSES, unknown: UNKNOWN_CLASSES, ...spec }),
    datasetId: dataset.id,
  }
  const settings: [string, number][] = [['training.steps', steps]]
  const recipe = buildCustomRecipe('softmax', 'smoke', {
    backbone: 'sigres10',
    scorer: 'mahalanobis',
    settings,
  })
  return runTraining(context, queueTraining(context, { name, experiment, recipe }))
}
