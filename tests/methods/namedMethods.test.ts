import { join } from 'node:path'
import { beforeAll, describe, expect, it } from 'vitest'
import { startBackend } from '../../src-main/engine/backend.ts'
import { createDefaultExperiment } from '../../src-main/evaluation/protocols.ts'
import { importFiles } from '../../src-main/formats/importFiles.ts'
import { getMethodCatalogue, createRecipe } from '../../src-main/methods/recipes/catalogue.ts'
import { trainRun } from '../../src-main/methods/training/trainRun.ts'
import { createScratchDirectory } from '../support/examples.ts'
import { hasSharedData, getSharedDataPath } from '../support/sharedData.ts'
import { ignoreProgress } from './requests.ts'

beforeAll(startBackend)
const directory = createScratchDirectory()

describe.skipIf(!hasSharedData)('on the GNU Radio set at the smoke budget', () => {
  let dataset
  beforeAll(
    async () =>
      (dataset = await importFiles(
        [getSharedDataPath('gnuradio', 'eleven-classes.npz')],
        join(directory, 'gnuradio'),
      )),
  )

  // `burst` is for long frames, and is tested beside the starter model.
  it.each(getMethodCatalogue().methods.flatMap(({ id }) => (id === 'burst' ? [] : [id])))(
    '%s correctly classifies over a quarter of the known frames',
    (method) => {
      const experiment = createDefaultExperiment(dataset.index.classes, {
        unknown: ['8PSK', 'CPFSK'],
        snr: [18, 18],
      })
      const paths = { modelPath: join(directory, method), cacheDirectory: join(directory, 'cache') }
      const { metrics, exhibits } = trainRun(
        { ...dataset, experiment, recipe: createRecipe(method, 'smoke'), ...paths },
        ignoreProgress,
      )
      expect(metrics.accuracy).toBeGreaterThan(0.25)
      expect(metrics.tpr).toBeGreaterThan(0.85)
      const shown = method.endsWith('-plus')
        ? ['generated-frames']
        : method.startsWith('open')
          ? ['filter-response']
          : []
      expect([...new Set(exhibits.map(({ kind }) => kind))]).toEqual(shown)
    },
  )
})
