import { Random } from '../../common/random.ts'
import { runKMeans, findNearestCentre, type KMeansPartition } from './kMeans.ts'
import {
  computeCentroids,
  buildNeighbourGraph,
  sampleIndices,
  selectPoints,
  computeSquaredDistance,
  type Points,
} from './points.ts'

/*
 * A sample is over-segmented by k-means, and cells are merged while they share mutual nearest neighbours. The
 * cluster count therefore follows from the data, a class may have any shape, and a small cluster beside a large
 * one stays separate, where a criterion such as the silhouette would merge them.
 */

export const MAX_CLUSTERS = 20

const SAMPLE_SIZE = 5000
const MAX_CELLS = 96
const POINTS_PER_CELL = 8
const NEIGHBOURS = 10
/** Set on rejects of known classes that were held out of training. Higher splits classes, lower merges outliers. */
const MIN_MIXING = 0.21

interface Group {
  cells: number[]
  size: number
}

/** `links[a][b]` counts mutual nearest neighbours, which excludes an outlier's one-way edges to a dense class. */
function countMutualNeighbours(sample: Points, cells: KMeansPartition, neighbours: number): number[][] {
  const graph = buildNeighbourGraph(sample, neighbours)
  const cellByPoint = new Int32Array(graph.length)
  cells.members.forEach((members, cell) => members.forEach((index) => (cellByPoint[index] = cell)))
  return cells.members.map((members) => {
    const links = cells.members.map(() => 0)
    for (const index of members) {
      for (const other of graph[index].indices)
        if (graph[other].indices.includes(index)) links[cellByPoint[other]]++
    }
    return links
  })
}

function mergeCells(sample: Points, cells: KMeansPartition, neighbours: number): Group[] {
  const links = countMutualNeighbours(sample, cells, neighbours)
  const sumCellPairs = (a: Group, b: Group, value: (from: number, to: number) => number) =>
    a.cells.reduce((sum, from) => b.cells.reduce((inner, to) => inner + value(from, to), sum), 0)

  // The links between two groups, against what shuffling them together would give. Large groups touch with a
  // smaller share of their points, which the cube root makes up for.
  const computeMixing = (a: Group, b: Group) => {
    const shuffled = (neighbours * a.size * b.size) / (a.size + b.size)
    return (
      (sumCellPairs(a, b, (from, to) => links[from][to]) / shuffled) * Math.cbrt(Math.min(a.size, b.size))
    )
  }

  // Ward's cost, which joins small and close groups first.
  const computeWardCost = (a: Group, b: Group) =>
    (sumCellPairs(a, b, (from, to) => computeSquaredDistance(cells.centres, from, cells.centres, to)) *
      a.size *
      b.size) /
    (a.cells.length * b.cells.length * (a.size + b.size))

  let groups = cells.members.map((members, cell): Group => ({ cells: [cell], size: members.length }))
  const findBestPair = (merit: (a: Group, b: Group) => number) =>
    groups
      .flatMap((a, index) => groups.slice(0, index).map((b) => ({ a, b, merit: merit(a, b) })))
      .reduce((best, pair) => (pair.merit > best.merit ? pair : best))

  while (groups.length > 1) {
    const mixed = findBestPair(computeMixing)
    if (mixed.merit < MIN_MIXING && groups.length <= MAX_CLUSTERS) break
    const { a, b } =
      mixed.merit >= MIN_MIXING ? mixed : findBestPair((one, other) => -computeWardCost(one, other))
    groups = groups.filter((group) => group !== a && group !== b)
    groups.push({ cells: [...a.cells, ...b.cells], size: a.size + b.size })
  }
  return groups
}

/** Sorts `members` by distance from their centroid, nearest first. */
function sortByCentroidDistance(points: Points, members: number[]): Int32Array {
  const mean = computeCentroids(points, [members])
  const distances = Float32Array.from(members, (member) => computeSquaredDistance(points, member, mean, 0))
  return Int32Array.from(members.keys())
    .sort((a, b) => distances[a] - distances[b])
    .map((index) => members[index])
}

/** Clusters the points at `indices`, largest cluster first, each sorted by distance from its centroid. */
export function findClusters(points: Points, indices: Int32Array): Int32Array[] {
  if (indices.length === 0) return []
  const random = new Random('clusters')
  const sampled = sampleIndices(indices, SAMPLE_SIZE, random)
  const sample = selectPoints(points, sampled)
  const cells = runKMeans(sample, Math.min(MAX_CELLS, Math.ceil(sampled.length / POINTS_PER_CELL)), random)
  const groups = mergeCells(sample, cells, Math.min(NEIGHBOURS, Math.ceil(sampled.length / 4)))

  const inCell: number[][] = cells.members.map(() => [])
  for (const pointIndex of indices)
    inCell[findNearestCentre(cells.centres, points, pointIndex)].push(pointIndex)
  return groups
    .map((group) => group.cells.flatMap((cell) => inCell[cell]))
    .filter((members) => members.length > 0)
    .sort((a, b) => b.length - a.length)
    .map((members) => sortByCentroidDistance(points, members))
}
