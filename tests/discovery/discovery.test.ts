import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { range } from '../../src-main/common/frames.ts'
import { Random } from '../../src-main/common/random.ts'
import { findClusters, MAX_CLUSTERS } from '../../src-main/evaluation/discovery/clusters.ts'
import { createLassoTest } from '../../src-main/evaluation/discovery/lasso.ts'
import { NearestNeighbours, buildNeighbourGraph } from '../../src-main/evaluation/discovery/points.ts'
import { projectPoints } from '../../src-main/evaluation/discovery/projection.ts'
import { generateGaussianBlobs, computePurity } from './blobs.ts'

describe('clustering', () => {
  test('separates small clusters from two large ones without splitting the large ones', () => {
    const { points, truth } = generateGaussianBlobs([1000, 1000, ...Array(9).fill(60)], 4, 1)
    const clusters = findClusters(points, range(truth.length))
    expect(computePurity(clusters, truth)).toBeGreaterThan(0.97)
    expect(clusters[1].length).toBeGreaterThan(900)
  })

  test.each([1, 3, 6])('finds %i classes without a given cluster count', (count) => {
    const { points, truth } = generateGaussianBlobs(Array(count).fill(400), 8, count)
    const sizeable = findClusters(points, range(truth.length)).filter((members) => members.length > 40)
    expect(sizeable).toHaveLength(count)
  })

  test('returns at most MAX_CLUSTERS clusters', () => {
    const { points, truth } = generateGaussianBlobs(Array(30).fill(40), 10, 2)
    expect(findClusters(points, range(truth.length))).toHaveLength(MAX_CLUSTERS)
  })

  test('assigns the points outside its sample', () => {
    const { points, truth } = generateGaussianBlobs([6000, 3000], 6, 3)
    const clusters = findClusters(points, range(truth.length))
    expect(clusters.reduce((sum, members) => sum + members.length, 0)).toBe(9000)
    expect(computePurity(clusters, truth)).toBeGreaterThan(0.99)
  })

  test('sorts members by distance from the centroid', () => {
    const values = Float32Array.of(9, 0, 4, 5, 3)
    expect([...findClusters({ values, size: 1 }, range(5))[0]]).toEqual([2, 3, 4, 1, 0])
  })

  test('assigns each requested point to exactly one cluster, including few or duplicate points', async () => {
    const coordinates = fc.array(fc.integer({ min: 0, max: 3 }), { maxLength: 120, size: 'max' })
    await fc.assert(
      fc.property(coordinates, (values) => {
        const odd = range(values.length).filter((index) => index % 2)
        const clusters = findClusters({ values: Float32Array.from(values), size: 1 }, odd)
        expect(Int32Array.from(clusters.flatMap((members) => [...members])).sort()).toEqual(odd)
      }),
      { seed: 1 },
    )
  })
})

describe('2-D projection', () => {
  test('preserves neighbourhoods for landmarks and interpolated points', () => {
    const { points, truth } = generateGaussianBlobs([1500, 1500, 60], 6, 4)
    const coordinates = projectPoints(points, range(3060).slice(3000))
    expect(coordinates.every((value) => value >= 0 && value <= 1)).toBe(true)
    const sameClassNeighbours = buildNeighbourGraph({ values: coordinates, size: 2 }, 1).filter(
      ({ indices: positions }, index) => truth[positions[0]] === truth[index],
    )
    expect(sameClassNeighbours.length).toBeGreaterThan(0.99 * truth.length)
  })

  test.each([0, 1, 5, 60])('projects %i identical points', (count) => {
    const coordinates = projectPoints({ values: new Float32Array(4 * count), size: 4 }, range(0))
    expect(coordinates.filter((value) => value >= 0 && value <= 1)).toHaveLength(2 * count)
  })

  test('a lasso selects interior points, also when concave or out of bounds', () => {
    const notched: [number, number][] = [
      [-0.2, 0.1],
      [1.3, 0.1],
      [1.3, 0.9],
      [0.6, 0.9],
      [0.6, 0.4],
      [0.3, 0.4],
      [0.3, 0.9],
      [-0.2, 0.9],
    ]
    const contains = createLassoTest(notched)
    const random = new Random(5)
    for (let trial = 0; trial < 2000; trial++) {
      const [x, y] = [(random.integer(50) + 0.5) / 50, (random.integer(50) + 0.5) / 50]
      expect(contains(x, y)).toBe(y > 0.1 && y < 0.9 && !(x > 0.3 && x < 0.6 && y > 0.4))
    }
  })
})

test('NearestNeighbours agrees with a full sort', async () => {
  await fc.assert(
    fc.property(fc.array(fc.nat(50)), fc.integer({ min: 1, max: 8 }), (distances, limit) => {
      const nearest = new NearestNeighbours(limit)
      distances.forEach((distance, index) => nearest.insert(index, distance))
      const sorted = [...distances.keys()].sort((a, b) => distances[a] - distances[b])
      expect(nearest.indices).toEqual(sorted.slice(0, limit))
    }),
    { seed: 1 },
  )
})
