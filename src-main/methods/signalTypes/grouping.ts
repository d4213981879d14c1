// Average-linkage clustering in linear time. Near-duplicates first collapse onto a leader; each leader is then
// compared with a bounded number of others, and groups merge along those edges, nearest first.
import type { Signature } from '../../../src-preload/contract/types/signalTypes.ts'
import { argMax, mean } from '../../common/statistics.ts'
import { computeDistance, computeScore, FITTED_MODEL, PAIR_METRIC, type Metric } from './distance.ts'
import { findMedoid, sampleEvenly } from './medoid.ts'
import { decodeSignature, isClutter, type BurstFeatures } from './signature.ts'

export interface SignatureGroup {
  /** Ascending indices into the signatures. */
  members: number[]
  /** For each member, from 0 to 1: how well it fits the group. */
  scores: number[]
  /** The index of the most typical member. */
  medoid: number
}

interface Leader {
  features: BurstFeatures
  members: number[]
}

/** As a fraction of the linkage distance. */
const LEADER_RADIUS = 0.3
/** The width of a grid cell, in the logarithms of the pulse period and the packet duration. */
const CELL_WIDTH = 0.1
const MAX_LEADERS_PER_CELL = 24
/** Each leader meets this many of the next in each sort order, and this many of the largest. */
const NEIGHBOUR_COUNT = 48
const MAX_EDGES_PER_LEADER = 8
const REPRESENTATIVE_COUNT = 6
const MAX_SAMPLED_MEMBERS = 24

const getTimeScale = ({ periods, bandwidth }: BurstFeatures) => periods[0]?.logWidth ?? (-bandwidth || 0)
const getDuration = ({ packetDuration }: BurstFeatures) => packetDuration || 0

function findLeaders(signatures: Signature[], radius: number, metric: Metric): Leader[] {
  const leaders: Leader[] = []
  const cells = new Map<string, Leader[]>()
  signatures.forEach((signature, index) => {
    if (isClutter(signature)) return
    const features = decodeSignature(signature)
    const key = `${features.keying} ${Math.round(getTimeScale(features) / CELL_WIDTH)} ${Math.round(getDuration(features) / CELL_WIDTH)}`
    const cell = cells.get(key) ?? []
    cells.set(key, cell)
    const position = cell.findIndex(
      (leader) => computeDistance(features, leader.features, radius, metric) < radius,
    )
    const leader = position < 0 ? { features, members: [] } : cell.splice(position, 1)[0]
    if (position < 0) leaders.push(leader)
    leader.members.push(index)
    // A least-recently-used cache, which bounds the work for one burst.
    if (cell.unshift(leader) > MAX_LEADERS_PER_CELL) cell.pop()
  })
  return leaders
}

function listEdges(leaders: Leader[], linkage: number, metric: Metric) {
  const indices = [...leaders.keys()]
  const largest = indices
    .toSorted((a, b) => leaders[b].members.length - leaders[a].members.length)
    .slice(0, NEIGHBOUR_COUNT)
  const orders = [getTimeScale, getDuration].map((getKey) => {
    const keys = leaders.map(({ features }) => 100 * Number(features.keying === 'none') + getKey(features))
    const order = indices.toSorted((a, b) => keys[a] - keys[b])
    const ranks = new Int32Array(order.length)
    order.forEach((index, rank) => (ranks[index] = rank))
    return { order, ranks }
  })
  return indices.flatMap((from) => {
    const following = orders.flatMap(({ order, ranks }) =>
      order.slice(ranks[from] + 1, ranks[from] + 1 + NEIGHBOUR_COUNT),
    )
    return [...new Set([...following, ...largest])]
      .map((to) => ({
        from,
        to,
        distance: computeDistance(leaders[from].features, leaders[to].features, linkage, metric),
      }))
      .filter(({ to, distance }) => to !== from && distance < linkage)
      .sort((a, b) => a.distance - b.distance)
      .slice(0, MAX_EDGES_PER_LEADER)
  })
}

function mergeLeaders(leaders: Leader[], linkage: number, metric: Metric): number[][] {
  const groups = leaders.map((_, index) => [index])
  const sampleFeatures = (group: number[]) =>
    sampleEvenly(group, REPRESENTATIVE_COUNT).map((index) => leaders[index].features)
  const edges = listEdges(leaders, linkage, metric).sort((a, b) => a.distance - b.distance)
  // The threshold rises in steps, so that tight groups form before loose ones compete for their members.
  for (const threshold of [linkage / 2, (3 * linkage) / 4, linkage]) {
    for (const { from, to, distance } of edges) {
      if (distance >= threshold) break
      if (groups[from] === groups[to]) continue
      const [smaller, larger] = [groups[from], groups[to]].sort((a, b) => a.length - b.length)
      const others = sampleFeatures(larger)
      if (
        mean(
          sampleFeatures(smaller).flatMap((a) => others.map((b) => computeDistance(a, b, Infinity, metric))),
        ) >= threshold
      )
        continue
      for (const index of smaller) {
        larger.push(index)
        groups[index] = larger
      }
    }
  }
  return [...new Set(groups)].map((group) =>
    group.flatMap((index) => leaders[index].members).sort((a, b) => a - b),
  )
}

function describeGroup(signatures: Signature[], members: number[]): SignatureGroup {
  const sample = sampleEvenly(members, MAX_SAMPLED_MEMBERS)
  const medoid = sample[findMedoid(sample.map((index) => decodeSignature(signatures[index])))]
  const centre = decodeSignature(signatures[medoid])
  const scores = members.map((index) =>
    computeScore(computeDistance(centre, decodeSignature(signatures[index])), 1),
  )
  return { members, scores, medoid }
}

/** The members of each group. */
export const clusterSignatures = (signatures: Signature[], linkage: number, metric: Metric) =>
  mergeLeaders(findLeaders(signatures, LEADER_RADIUS * linkage, metric), linkage, metric)

/** Largest group first. Clutter is in no group. */
export function groupSignatures(signatures: Signature[]): SignatureGroup[] {
  return clusterSignatures(signatures, FITTED_MODEL.linkage, PAIR_METRIC)
    .sort((a, b) => b.length - a.length || a[0] - b[0])
    .map((members) => describeGroup(signatures, members))
}

/** Divides the bursts of one group or type in two by 2-medoids: true for those of the smaller part. */
export function splitSignatures(signatures: Signature[]): boolean[] {
  if (signatures.length === 0) return []
  const features = signatures.map(decodeSignature)
  const first = features[findMedoid(features)]
  let centres = [first, features[argMax(features.map((other) => computeDistance(first, other)))]]
  const assignMembers = () =>
    features.map((one) => computeDistance(one, centres[1]) < computeDistance(one, centres[0]))
  const initial = assignMembers()
  centres = centres.map((centre, side) => {
    const own = features.filter((_, index) => Number(initial[index]) === side)
    return own[findMedoid(own)] ?? centre
  })
  const sides = assignMembers()
  return sides.filter(Boolean).length > sides.length / 2 ? sides.map((side) => !side) : sides
}
