// A model trained on a dataset of short frames, applied to bursts at other sample rates.
import { join } from 'node:path'
import type { BurstClass } from '../../../src-main/dsp/simulation/burstClasses.ts'
import { generateFrames, GENERATOR_DEFAULTS } from '../../../src-main/dsp/simulation/generator.ts'
import { MODULATORS } from '../../../src-main/dsp/simulation/modulators.ts'
import { createDefaultExperiment } from '../../../src-main/evaluation/protocols.ts'
import { writeFrames } from '../../../src-main/formats/datasets/writeFrames.ts'
import { DEFAULT_METHOD, createRecipe } from '../../../src-main/methods/recipes/catalogue.ts'
import { trainRun } from '../../../src-main/methods/training/trainRun.ts'

const UNKNOWN = ['8PSK', '4FSK']
const CLASSES = [
  'BPSK',
  'QPSK',
  'QAM16',
  'QAM64',
  'PAM4',
  'OOK',
  'GFSK',
  'CPFSK',
  'OFDM',
  'WBFM',
  'AM-DSB',
  ...UNKNOWN,
]
/** In symbol rates, where it is not that of the pulse. */
const WIDTHS = new Map([
  ['4FSK', 2.3],
  ['WBFM', 1.5],
  ['AM-DSB', 0.5],
])
const UNCLOCKED = ['OFDM', 'WBFM', 'AM-DSB']

/** The dataset generator's own transmitters, for a scene. */
export const DATASET_CLASSES = new Map(
  [...MODULATORS]
    .filter(([name]) => CLASSES.includes(name))
    .map(([name, modulator]): [string, Pick<BurstClass, 'family' | 'severity'>] => [
      UNKNOWN.includes(name) ? `${name} (left out)` : name,
      {
        severity: 0,
        family: (random) => ({
          bandwidth: WIDTHS.get(name) ?? 1 + GENERATOR_DEFAULTS.rollOff,
          hasSidelobes: false,
          clocked: !UNCLOCKED.includes(name),
          send: (length, samplesPerSymbol) =>
            modulator({ ...GENERATOR_DEFAULTS, samplesPerSymbol })(length, random),
        }),
      },
    ]),
)

export async function trainOnDataset(directory: string): Promise<string> {
  const { index, batches } = generateFrames({
    ...GENERATOR_DEFAULTS,
    classes: CLASSES,
    frames: 3000 * CLASSES.length,
  })
  const frames = await writeFrames(join(directory, 'dataset.frames'), GENERATOR_DEFAULTS.frameLength, batches)
  const [modelPath, cacheDirectory] = [join(directory, 'dataset.model'), join(directory, 'cache')]
  const experiment = createDefaultExperiment(index.classes, { unknown: UNKNOWN })
  trainRun(
    {
      frames,
      index,
      experiment,
      recipe: createRecipe(DEFAULT_METHOD, 'standard'),
      modelPath,
      cacheDirectory,
    },
    () => {},
  )
  return modelPath
}
