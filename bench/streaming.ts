// Trains on a frames file larger than this machine's memory. The file is sparse, so it shows memory and not disk speed.
import { truncateSync, writeFileSync } from 'node:fs'
import { totalmem } from 'node:os'
import { join } from 'node:path'
import { range } from '../src-main/common/frames.ts'
import { startBackend } from '../src-main/engine/backend.ts'
import { createDefaultExperiment } from '../src-main/evaluation/protocols.ts'
import { withTemporaryDirectory } from '../src-main/formats/io/temporary.ts'
import { createRecipe } from '../src-main/methods/recipes/catalogue.ts'
import { trainRun } from '../src-main/methods/training/trainRun.ts'

const FRAME_LENGTH = 1024
const FRAME_BYTES = 8 * FRAME_LENGTH
const CLASSES = ['A', 'B', 'C']

const streaming = () =>
  withTemporaryDirectory(async (directory) => {
    await startBackend()
    const count = Math.ceil((1.1 * totalmem()) / FRAME_BYTES)
    const path = join(directory, 'frames')
    writeFileSync(path, '')
    truncateSync(path, count * FRAME_BYTES)
    const index = {
      classes: CLASSES,
      label: range(count).map((frame) => frame % CLASSES.length),
      snr: new Float32Array(count),
      group: range(count).map((frame) => Math.floor(frame / 30)),
    }
    const { seconds } = trainRun(
      {
        frames: { path, hash: '', count, frameLength: FRAME_LENGTH },
        index,
        experiment: createDefaultExperiment(CLASSES, { testShare: 0.001 }),
        recipe: createRecipe('softmax', 'smoke'),
        modelPath: join(directory, 'model'),
        cacheDirectory: directory,
      },
      () => {},
    )
    return {
      fileMegabytes: (count * FRAME_BYTES) / 1e6,
      trainSeconds: seconds.train,
      peakMegabytes: process.resourceUsage().maxRSS / 1e3,
    }
  })

export const benchmarks = { streaming }
