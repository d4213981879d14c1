// The tables on bursts. Every scene here has seeds that no training example has.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { STARTER_SHARD_COUNT, loadOrGenerateShards } from '../../../scripts/starter/examples.ts'
import { trainStarter } from '../../../scripts/starter/train.ts'
import { NETWORK_CLASSES } from '../../../src-main/dsp/simulation/burstClasses.ts'
import { getStarterModelPath } from '../../../src-main/methods/bursts/starterModel.ts'
import { printSignalTypes } from '../signalTypes/table.ts'
import { printCaptures } from './captures.ts'
import { printBitErrorRates, printRecoveredBits } from './demodulation.ts'
import { printInvariance } from './invariance.ts'
import { printRealCaptures } from './realCaptures.ts'
import { evaluateScenes, printOutcomes } from './scenes.ts'
import { DATASET_CLASSES, trainOnDataset } from './trained.ts'

const SEED = Number(process.env.WAVESIFT_SEED ?? 1000)
const SCENES = 60

export const BURST_TABLES: Record<string, (dataDirectory: string, workDirectory: string) => unknown> = {
  real: printRealCaptures,
  scenes: () => printOutcomes('Scenes', evaluateScenes(getStarterModelPath(), SCENES, { seed: SEED })),
  captures: (dataDirectory, workDirectory) =>
    printCaptures(getStarterModelPath(), join(dataDirectory, 'captures'), workDirectory),
  'signal-types': (dataDirectory) => printSignalTypes(join(dataDirectory, 'ism')),
  bits: printRecoveredBits,
  ber: printBitErrorRates,
  invariance: () => printInvariance(getStarterModelPath(), 10, SEED),
  async 'left-out'(_, workDirectory) {
    const shards = await loadOrGenerateShards(join(workDirectory, 'starter'), STARTER_SHARD_COUNT)
    const outcomes = [...NETWORK_CLASSES].flatMap((kind) => {
      const path = join(workDirectory, `without ${kind[0]}.model`)
      if (!existsSync(path)) trainStarter(path, shards, kind[0])
      return evaluateScenes(path, 5, { seed: SEED, classes: new Map([kind]) })
    })
    printOutcomes('Each class, by a model trained without it', outcomes)
  },
  async trained(_, workDirectory) {
    const outcomes = evaluateScenes(await trainOnDataset(workDirectory), SCENES / 3, {
      seed: SEED,
      classes: DATASET_CLASSES,
    })
    printOutcomes('Scenes, by sift trained on a generated dataset', outcomes)
  },
}
