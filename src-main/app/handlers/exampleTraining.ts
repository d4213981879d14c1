import { createDefaultExperiment } from '../../evaluation/protocols.ts'
import { DEFAULT_METHOD } from '../../methods/recipes/catalogue.ts'
import type { Context } from '../../queries/context.ts'
import { buildCustomRecipe, getMethodName } from '../../queries/experiments/recipes.ts'
import { generateDataset } from '../../services/library/datasets.ts'
import { queueTraining } from '../../services/training/trainings.ts'
import { listDatasets } from '../../store/library/datasets.ts'

const DATASET_NAME = 'Example signals'
const KNOWN = ['AM-DSB', 'AM-SSB', 'BPSK', 'GFSK', 'PAM4', 'QAM16', 'QPSK']
const UNKNOWN = ['8PSK', 'OFDM', 'OOK']
const FRAME_COUNT = 12_000
/** Few enough for well under two minutes on two cores. */
const TRAINING_STEPS = 600

/** A first result from nothing: generated signals, and a short training of the default method. */
export async function queueExample(context: Context): Promise<number> {
  const dataset =
    listDatasets(context.workspace).find(({ name }) => name === DATASET_NAME) ??
    (await generateDataset(context, {
      name: DATASET_NAME,
      classes: [...KNOWN, ...UNKNOWN],
      frames: FRAME_COUNT,
    }))
  return queueTraining(context, {
    name: `${getMethodName(DEFAULT_METHOD)} example`,
    experiment: { ...createDefaultExperiment(KNOWN, { unknown: UNKNOWN }), datasetId: dataset.id },
    recipe: buildCustomRecipe(DEFAULT_METHOD, 'standard', { settings: [['training.steps', TRAINING_STEPS]] }),
  })
}
