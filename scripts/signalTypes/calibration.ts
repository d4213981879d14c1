// Calibration on generated protocols that the penalties were not fitted on.
import { argMax, mean, quantile } from '../../src-main/common/statistics.ts'
import { createPairMetric, type DistanceModel } from '../../src-main/methods/signalTypes/distance.ts'
import { computeAdjustedRandIndex } from '../../src-main/evaluation/randIndex.ts'
import { clusterSignatures } from '../../src-main/methods/signalTypes/grouping.ts'
import { computeTypeDistance, createPrototypes } from '../../src-main/methods/signalTypes/prototypes.ts'
import type { BurstFeatures } from '../../src-main/methods/signalTypes/signature.ts'
import type { Signature } from '../../src-preload/contract/types/signalTypes.ts'
import { CAPTURES_PER_PROTOCOL, LIBRARY_SIZE, selectOtherCaptures } from './examples.ts'

type FittedPenalties = Pick<DistanceModel, 'pair' | 'constant' | 'variable'>

const QUANTILE_COUNT = 200
const LINKAGES = Array.from({ length: 15 }, (_, index) => 3 + index / 2)

const listNeighbours = <Item>(items: Item[], position: number) =>
  Array.from(
    { length: LIBRARY_SIZE + 1 },
    (_, slot) => items[(items.length + position + slot - LIBRARY_SIZE / 2) % items.length],
  ).toSpliced(LIBRARY_SIZE / 2, 1)

/** For types of `exampleCount` examples. Each capture is held out in turn. */
export function calibrateDistance(
  penalties: FittedPenalties,
  protocols: BurstFeatures[][],
  exampleCount: number,
) {
  const [own, others]: number[][] = [[], []]
  for (let heldOut = 0; heldOut < CAPTURES_PER_PROTOCOL; heldOut++) {
    const types = protocols.map((bursts) =>
      createPrototypes(selectOtherCaptures(bursts, heldOut, exampleCount), penalties),
    )
    protocols.forEach((bursts, position) => {
      own.push(computeTypeDistance(bursts[heldOut], types[position]))
      others.push(computeTypeDistance(bursts[heldOut], listNeighbours(types, position).flat()))
    })
  }
  own.sort((a, b) => a - b)
  return {
    quantiles: Array.from({ length: QUANTILE_COUNT }, (_, rank) =>
      Number(quantile(own, rank / QUANTILE_COUNT).toFixed(2)),
    ),
    /** Of the bursts of other protocols, by a library of 20 types. */
    computeRejection: (acceptance: number) =>
      mean(others.map((distance) => Number(distance > quantile(own, acceptance)))),
  }
}

/** The linkage distance that groups the captures of 20 protocols with the highest mean adjusted Rand index. */
export function findLinkage({ pair }: FittedPenalties, protocols: Signature[][]) {
  const metric = createPairMetric(pair)
  const surveys = Array.from({ length: Math.floor(protocols.length / LIBRARY_SIZE) }, (_, index) =>
    protocols.slice(index * LIBRARY_SIZE, (index + 1) * LIBRARY_SIZE).flat(),
  )
  const measureSurvey = (signatures: Signature[], linkage: number) => {
    const found = [...signatures.keys()]
    for (const members of clusterSignatures(signatures, linkage, metric))
      for (const member of members) found[member] = members[0]
    return computeAdjustedRandIndex(
      found.map((_, index) => Math.floor(index / CAPTURES_PER_PROTOCOL)),
      found,
    )
  }
  const randIndices = LINKAGES.map((linkage) =>
    mean(surveys.map((signatures) => measureSurvey(signatures, linkage))),
  )
  return { linkage: LINKAGES[argMax(randIndices)], randIndex: Math.max(...randIndices) }
}
