import { Random } from '../../src-main/common/random.ts'

const SIZE = 32

/**
 * Simulated embeddings: each class is an anisotropic Gaussian with decaying variances, with
 * centres about `gap` apart in units of the largest standard deviation.
 */
export function generateGaussianBlobs(counts: number[], gap: number, seed: number) {
  const random = new Random(seed)
  const truth = counts.flatMap((count, label) => Array(count).fill(label))
  const shapes = counts.map(() => ({
    centre: random.normals(SIZE, gap / Math.sqrt(2 * SIZE)),
    spread: random.shuffle(Array.from({ length: SIZE }, (_, axis) => 0.15 + 0.85 * 0.8 ** axis)),
  }))
  const values = Float32Array.from(
    truth.flatMap((label) =>
      shapes[label].spread.map((spread, axis) => shapes[label].centre[axis] + spread * random.normal()),
    ),
  )
  return { points: { values, size: SIZE }, truth }
}

export function computePurity(clusters: ArrayLike<number>[], truth: ArrayLike<unknown>) {
  const groups = clusters.map((members) => [
    ...Map.groupBy(Array.from(members), (member) => truth[member]).values(),
  ])
  const largest = groups.map((classes) => Math.max(...classes.map((members) => members.length)))
  return largest.reduce((sum, count) => sum + count, 0) / groups.flat(2).length
}
