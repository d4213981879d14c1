import type { Random } from '../../common/random.ts'
import { selectMatrixRows, getRow } from '../../common/rows.ts'

/** Points of `size` coordinates each, one after another. */
export interface Points {
  values: Float32Array
  size: number
}

export const countPoints = ({ values, size }: Points) => values.length / size

export const getPoint = ({ values, size }: Points, index: number) => getRow(values, size, index)

export const selectPoints = ({ values, size }: Points, indices: ArrayLike<number>): Points => ({
  values: selectMatrixRows(values, size, indices),
  size,
})

/** At most `limit` of `indices`, drawn without replacement. */
export function sampleIndices(indices: Int32Array, limit: number, random: Random): Int32Array {
  return indices.length <= limit ? indices : random.shuffle(indices.slice()).slice(0, limit)
}

/** Between point `a` of `left` and point `b` of `right`. */
export function computeSquaredDistance(left: Points, a: number, right: Points, b: number): number {
  const { size } = left
  const first = left.values
  const second = right.values
  let sum = 0
  for (let i = a * size, j = b * size, end = i + size; i < end; i++, j++) {
    const difference = first[i] - second[j]
    sum += difference * difference
  }
  return sum
}

/** Keeps the `limit` nearest of the inserted candidates, nearest first. */
export class NearestNeighbours {
  readonly indices: number[] = []
  readonly distances: number[] = []
  private readonly limit: number

  constructor(limit: number) {
    this.limit = limit
  }

  insert(position: number, distance: number): void {
    const { indices: positions, distances, limit } = this
    if (distances.length === limit && !(distance < distances[limit - 1])) return
    let index = Math.min(distances.length, limit - 1)
    for (; index > 0 && distances[index - 1] > distance; index--) {
      positions[index] = positions[index - 1]
      distances[index] = distances[index - 1]
    }
    positions[index] = position
    distances[index] = distance
  }
}

/** Each point's nearest other points, with squared distances. Exact, and so for a few thousand points only. */
export function buildNeighbourGraph(points: Points, neighbours: number): NearestNeighbours[] {
  const graph = Array.from({ length: countPoints(points) }, () => new NearestNeighbours(neighbours))
  for (let a = 0; a < graph.length; a++) {
    for (let b = 0; b < a; b++) {
      const distance = computeSquaredDistance(points, a, points, b)
      graph[a].insert(b, distance)
      graph[b].insert(a, distance)
    }
  }
  return graph
}

/** The centroid of each group of indices. */
export function computeCentroids(points: Points, groups: ArrayLike<number>[]): Points {
  const { size } = points
  const values = new Float32Array(groups.length * size)
  groups.forEach((members, group) => {
    const sum = new Float64Array(size)
    for (let index = 0; index < members.length; index++) {
      for (let axis = 0; axis < size; axis++) sum[axis] += points.values[members[index] * size + axis]
    }
    values.set(
      sum.map((total) => total / members.length),
      group * size,
    )
  })
  return { values, size }
}
