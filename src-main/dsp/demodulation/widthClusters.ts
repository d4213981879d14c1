import type { WidthCluster } from '../../../src-preload/contract/types/demodulation.ts'
import { mean } from '../../common/statistics.ts'

/** Ratios of widths: between neighbours that start a new cluster, and between the ends of one cluster. */
const [BREAK_RATIO, MAX_SPREAD] = [1.13, 1.55]
/** Clusters whose means are closer than this ratio are one. */
const MERGE_RATIO = 1.17

/** Splits at Otsu's threshold until no part is wider than MAX_SPREAD. */
function splitWideCluster(widths: Float64Array, resolution: number): Float64Array[] {
  const { length } = widths
  const trimmed = Math.floor(0.03 * length)
  if (widths[length - 1 - trimmed] <= MAX_SPREAD * widths[trimmed] + resolution) return [widths]
  const average = mean(widths)
  let [bestIndex, bestVariance, deviationSum] = [1, 0, 0]
  for (let index = 1; index < length; index++) {
    deviationSum += widths[index - 1] - average
    const variance = deviationSum ** 2 / (index * (length - index))
    if (variance > bestVariance) [bestIndex, bestVariance] = [index, variance]
  }
  return [widths.subarray(0, bestIndex), widths.subarray(bestIndex)].flatMap((part) =>
    splitWideCluster(part, resolution),
  )
}

/** In ascending order. Widths that differ by less than `resolution` stay together. */
export function clusterWidths(widths: number[], resolution: number): WidthCluster[] {
  const ascending = Float64Array.from(widths).sort()
  const parts: Float64Array[] = []
  for (let index = 1, first = 0; index <= ascending.length; index++) {
    const limit = Math.max(BREAK_RATIO * ascending[index - 1], ascending[index - 1] + resolution)
    if (index < ascending.length && ascending[index] <= limit) continue
    parts.push(...splitWideCluster(ascending.subarray(first, index), resolution))
    first = index
  }
  const clusters: WidthCluster[] = []
  for (const part of parts) {
    const cluster = { width: mean(part), min: part[0], max: part[part.length - 1], count: part.length }
    const last = clusters.at(-1)
    if (last && cluster.width < MERGE_RATIO * last.width) {
      last.width = (last.width * last.count + cluster.width * cluster.count) / (last.count + cluster.count)
      last.count += cluster.count
      last.max = cluster.max
    } else clusters.push(cluster)
  }
  return clusters
}

/** The index of the cluster that holds `width`, or of the nearest within `tolerance` (a ratio); otherwise −1. */
export function findCluster(clusters: WidthCluster[], width: number, tolerance = 1): number {
  let [nearest, nearestRatio] = [-1, tolerance]
  for (let index = 0; index < clusters.length; index++) {
    const cluster = clusters[index]
    if (width >= cluster.min && width <= cluster.max) return index
    const ratio = Math.max(width / cluster.width, cluster.width / width)
    if (ratio < nearestRatio) [nearest, nearestRatio] = [index, ratio]
  }
  return nearest
}

/** The `count` most populous clusters, in ascending order of width. */
export const selectLargestClusters = (clusters: WidthCluster[], count: number) =>
  clusters
    .toSorted((a, b) => b.count - a.count)
    .slice(0, count)
    .sort((a, b) => a.width - b.width)
