import { UMAP } from 'umap-js'
import { range } from '../../common/frames.ts'
import { Random } from '../../common/random.ts'
import { runKMeans, findNearestCentre } from './kMeans.ts'
import {
  countPoints,
  NearestNeighbours,
  buildNeighbourGraph,
  getPoint,
  sampleIndices,
  selectPoints,
  computeSquaredDistance,
  type Points,
} from './points.ts'

const LANDMARKS = 2000
const NEIGHBOURS = 12
const EPOCHS = 150
const CELLS = 40
/** Other points are interpolated from this many nearest landmarks. */
const ANCHORS = 3

/** Min-max normalises both axes of [x, y] pairs to 0 to 1. */
function normaliseAxes(coordinates: Float32Array): Float32Array {
  for (const axis of [0, 1]) {
    let low = Infinity
    let high = -Infinity
    for (let index = axis; index < coordinates.length; index += 2) {
      low = Math.min(low, coordinates[index])
      high = Math.max(high, coordinates[index])
    }
    for (let index = axis; index < coordinates.length; index += 2)
      coordinates[index] = high > low ? (coordinates[index] - low) / (high - low) : 0.5
  }
  return coordinates
}

function runUmap(landmarks: Points, random: Random): number[][] {
  const graph = buildNeighbourGraph(landmarks, NEIGHBOURS)
  const umap = new UMAP({
    nNeighbors: NEIGHBOURS + 1,
    nEpochs: EPOCHS,
    minDist: 0.4,
    random: () => random.uniform(),
  })
  // UMAP counts a point as its own first neighbour.
  umap.setPrecomputedKNN(
    graph.map(({ indices: positions }, index) => [index, ...positions]),
    graph.map(({ distances }) => [0, ...distances.map(Math.sqrt)]),
  )
  return umap.fit(graph.map((_, index) => [...getPoint(landmarks, index)]))
}

/**
 * 2-D coordinates for every point, as [x, y] pairs from 0 to 1. UMAP embeds a sample of landmarks, and the other
 * points are interpolated from their nearest landmarks. Up to half of the landmarks come from `priorityIndices`,
 * so that a few rejects among a million frames are still represented.
 */
export function projectPoints(points: Points, priorityIndices: Int32Array): Float32Array {
  const count = countPoints(points)
  const coordinates = new Float32Array(2 * count)
  if (count <= 2 * NEIGHBOURS)
    return normaliseAxes(coordinates.map((_, index) => getPoint(points, index >> 1)[index & 1]))

  const random = new Random('map')
  const drawn = [
    ...sampleIndices(priorityIndices, LANDMARKS / 2, random),
    ...sampleIndices(range(count), LANDMARKS, random),
  ]
  const landmarks = selectPoints(points, [...new Set(drawn)].slice(0, LANDMARKS))
  const landmarkCoordinates = runUmap(landmarks, random)
  const { centres, members } = runKMeans(landmarks, CELLS, random)

  for (let index = 0; index < count; index++) {
    const anchors = new NearestNeighbours(ANCHORS)
    for (const landmark of members[findNearestCentre(centres, points, index)]) {
      anchors.insert(landmark, computeSquaredDistance(points, index, landmarks, landmark))
    }
    let total = 0
    anchors.indices.forEach((landmark, rank) => {
      const weight = 1 / (anchors.distances[rank] + 1e-9) ** 2
      total += weight
      for (let axis = 0; axis < 2; axis++) {
        coordinates[2 * index + axis] +=
          ((landmarkCoordinates[landmark][axis] - coordinates[2 * index + axis]) * weight) / total
      }
    })
  }
  return normaliseAxes(coordinates)
}
