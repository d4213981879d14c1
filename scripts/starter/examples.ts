// The starter model's examples: generated bursts, measured and prepared just as a recording's are.
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { Random } from '../../src-main/common/random.ts'
import { concatFloat32 } from '../../src-main/common/rows.ts'
import {
  BURST_FRAME_LENGTH,
  extractChannelFrames,
  planCanonicalChannel,
} from '../../src-main/dsp/measurement/burstFrames.ts'
import { analyseBurst } from '../../src-main/dsp/measurement/measure.ts'
import { NETWORK_CLASSES, type BurstClass } from '../../src-main/dsp/simulation/burstClasses.ts'
import { OUTLIER_CLASSES } from '../../src-main/dsp/simulation/outliers.ts'
import { simulateReception } from '../../src-main/dsp/simulation/reception.ts'
import { readTensorFile, writeTensorFile } from '../../src-main/engine/tensorFile.ts'
import { createHostVector } from '../../src-main/engine/tf.ts'
import {
  BURST_FEATURE_COUNT,
  extractBurstFeatures,
} from '../../src-main/methods/bursts/features/extractor.ts'
import { Examples } from '../../src-main/methods/data/examples.ts'

/** A label is an index into this list. */
export const EXAMPLE_CLASSES = [...NETWORK_CLASSES.values(), ...OUTLIER_CLASSES]
/** The number of shards. Each has BURSTS_PER_SHARD bursts of a class, times the class's `share`. */
export const STARTER_SHARD_COUNT = 24
const BURSTS_PER_SHARD = 200

export function generateClassFrames(burstClass: BurstClass, random: Random): Float32Array {
  const { source, box } = simulateReception(burstClass, random)
  const analysis = analyseBurst(source, box)
  // Such a burst never reaches the network, or is indistinguishable from another class.
  if (!analysis.isResolved || (burstClass.needs && analysis.clock !== burstClass.needs))
    return generateClassFrames(burstClass, random)
  return extractChannelFrames(source, analysis, planCanonicalChannel(analysis), BURST_FRAME_LENGTH)
}

export function writeShard(path: string, shard: number): void {
  const [features, labels, groups]: [Float32Array[], number[], number[]] = [[], [], []]
  EXAMPLE_CLASSES.forEach((burstClass, label) => {
    for (let burst = 0; burst < BURSTS_PER_SHARD * burstClass.share; burst++) {
      const burstFeatures = extractBurstFeatures(
        generateClassFrames(burstClass, new Random('starter', shard, label, burst)),
        BURST_FRAME_LENGTH,
      )
      for (let frame = 0; frame < burstFeatures.length / BURST_FEATURE_COUNT; frame++) {
        labels.push(label)
        groups.push(features.length)
      }
      features.push(burstFeatures)
    }
  })
  writeTensorFile(path, null, {
    digests: createHostVector(concatFloat32(features)),
    labels: createHostVector(labels),
    groups: createHostVector(groups),
  })
}

function readShard(path: string): Examples {
  const { digests: features, labels, groups } = readTensorFile(path).arrays
  return Examples.inMemory(
    features.values,
    BURST_FEATURE_COUNT / 2,
    Int32Array.from(labels.values),
    'digest',
    Int32Array.from(groups.values),
  )
}

/** Generates the shards that are missing from `directory`, one process per core, and loads all `count`. */
export async function loadOrGenerateShards(directory: string, count: number): Promise<Examples[]> {
  mkdirSync(directory, { recursive: true })
  const paths = Array.from({ length: count }, (_, shard) => join(directory, `shard-${shard}`))
  const missing = [...paths.entries()].filter(([, path]) => !existsSync(path))
  const runWorker = async () => {
    for (let next = missing.shift(); next; next = missing.shift()) {
      console.error(`Generating shard ${next[0] + 1} of ${count}`)
      const [status] = await once(
        fork(join(import.meta.dirname, 'shard.ts'), [next[1], String(next[0])]),
        'exit',
      )
      if (status !== 0) throw new Error(`Shard ${next[0] + 1} failed with exit status ${status}.`)
    }
  }
  await Promise.all(Array.from({ length: availableParallelism() }, runWorker))
  return paths.map(readShard)
}
