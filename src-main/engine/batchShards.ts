import { mapValues, tf, type Tensors } from './tf.ts'

/**
 * These networks' ops are too small to share well between threads, so a batch runs as two parallel shards.
 * The count is fixed, so that batch norm sees the same frames on every machine.
 */
export const SHARD_COUNT = 2

/** Splits every input along its batch axis. Scalars are passed to each shard unchanged. */
export function splitIntoShards(inputs: Tensors): Tensors[] {
  const parts = mapValues(inputs, (input) => (input.rank > 0 ? tf.split(input, SHARD_COUNT) : undefined))
  return Array.from({ length: SHARD_COUNT }, (_, shard) =>
    mapValues(inputs, (input, key) => parts[key]?.[shard] ?? input),
  )
}

export function concatShards(shards: Tensors[]): Tensors {
  return mapValues(shards[0], (_, key) => tf.concat(shards.map((shard) => shard[key])))
}

export function averageShards(shards: Tensors[]): Tensors {
  return mapValues(shards[0], (_, key) => tf.addN(shards.map((shard) => shard[key])).mul(1 / SHARD_COUNT))
}
