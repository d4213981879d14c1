// Trains resources/starter.model on generated bursts alone.
import { parseArgs } from 'node:util'
import { startBackend } from '../src-main/engine/backend.ts'
import { withTemporaryDirectory } from '../src-main/formats/io/temporary.ts'
import { getStarterModelPath } from '../src-main/methods/bursts/starterModel.ts'
import { teachChirps } from './starter/chirps.ts'
import { STARTER_SHARD_COUNT, loadOrGenerateShards } from './starter/examples.ts'
import { trainStarter } from './starter/train.ts'

const { values } = parseArgs({
  options: {
    parts: { type: 'string', default: String(STARTER_SHARD_COUNT) },
    /** Keeps the generated examples, for another training. Empty it when the generator or the measurements change. */
    keep: { type: 'string' },
  },
})

await withTemporaryDirectory(async (directory) => {
  const shards = await loadOrGenerateShards(values.keep ?? directory, Number(values.parts))
  await startBackend()
  console.error('Training')
  trainStarter(getStarterModelPath(), shards)
  teachChirps(getStarterModelPath())
})
