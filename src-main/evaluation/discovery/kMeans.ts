import type { Random } from '../../common/random.ts'
import { countPoints, computeCentroids, selectPoints, computeSquaredDistance, type Points } from './points.ts'

/** A partition of points by their nearest centre. No cell is empty. */
export interface KMeansPartition {
  centres: Points
  members: number[][]
}

const ITERATIONS = 12

export function findNearestCentre(centres: Points, points: Points, index: number): number {
  let nearest = 0
  let minDistance = Infinity
  for (let centre = 0, count = countPoints(centres); centre < count; centre++) {
    const distance = computeSquaredDistance(points, index, centres, centre)
    if (distance < minDistance) {
      minDistance = distance
      nearest = centre
    }
  }
  return nearest
}

/** k-means++: each next seed is drawn in proportion to its squared distance from the seeds so far. */
function initialiseCentres(points: Points, limit: number, random: Random): Points {
  const distances = new Float64Array(countPoints(points)).fill(Infinity)
  const seeds = [random.integer(distances.length)]
  while (seeds.length < limit) {
    const last = seeds[seeds.length - 1]
    distances.forEach(
      (distance, index) =>
        (distances[index] = Math.min(distance, computeSquaredDistance(points, index, points, last))),
    )
    let remaining = random.uniform() * distances.reduce((sum, distance) => sum + distance, 0)
    const next = distances.findIndex((distance) => (remaining -= distance) < 0)
    if (next < 0) break
    seeds.push(next)
  }
  return selectPoints(points, seeds)
}

/** At most `limit` cells, by k-means. */
export function runKMeans(points: Points, limit: number, random: Random): KMeansPartition {
  let centres = initialiseCentres(points, limit, random)
  let members: number[][] = []
  for (let round = 0; round < ITERATIONS; round++) {
    members = Array.from({ length: countPoints(centres) }, () => [])
    for (let index = 0; index < countPoints(points); index++)
      members[findNearestCentre(centres, points, index)].push(index)
    members = members.filter((cell) => cell.length > 0)
    centres = computeCentroids(points, members)
  }
  return { centres, members }
}
