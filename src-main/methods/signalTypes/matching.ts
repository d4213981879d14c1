import type {
  MatchExplanation,
  ParameterComparison,
  SignalType,
  SignalTypeVerdict,
  Signature,
} from '../../../src-preload/contract/types/signalTypes.ts'
import { computeDistance, computeScore, getPairKeying, interpolatePenalty } from './distance.ts'
import { computeTypeDistance, createPrototypes, type Prototype } from './prototypes.ts'
import { decodeSignature, listDistinctIndices, type BurstFeatures } from './signature.ts'

/** The highest δ at which 20 generated types of three examples each reject 95% of the bursts of other protocols. */
export const DEFAULT_TYPE_ACCEPTANCE = 0.97

/** In nats: a parameter whose penalty is higher differs. */
const MAX_AGREEING_PENALTY = 1
/** In tolerances. A parameter that says little about the type has a low penalty at any difference. */
const MAX_AGREEING_DIFFERENCE = 3
const NEAREST_EXAMPLE_COUNT = 3

export interface TypeMatch extends SignalTypeVerdict {
  /** Of the nearest type; −1 if there is none. */
  typeIndex: number
}

/** The boxes of one transmission share a signature, and count as one example. */
function prepareType({ examples }: SignalType) {
  const indices = listDistinctIndices(examples)
  return { indices, prototypes: createPrototypes(indices.map((index) => decodeSignature(examples[index]))) }
}

/** Returns the function that matches one burst. `acceptance` is δ: the fraction of a type's own bursts to accept. */
export function createTypeMatcher(types: SignalType[], acceptance = DEFAULT_TYPE_ACCEPTANCE) {
  const prototypesByType = types.map((type) => prepareType(type).prototypes)
  return (signature: Signature): TypeMatch => {
    const features = decodeSignature(signature)
    let typeIndex = -1
    let nearest = Infinity
    prototypesByType.forEach((prototypes, index) => {
      const distance = computeTypeDistance(features, prototypes, nearest)
      if (distance >= nearest) return
      typeIndex = index
      nearest = distance
    })
    const label = types[typeIndex]?.name ?? null
    if (features.isClutter) return { verdict: 'noise', typeIndex, label, score: 0 }
    if (typeIndex < 0) return { verdict: 'unknown', typeIndex, label, score: 0 }
    const score = computeScore(nearest, prototypesByType[typeIndex].length)
    return { verdict: score >= 1 - acceptance ? 'known' : 'unknown', typeIndex, label, score }
  }
}

/** From 0 to 1. Two bursts are of one type at δ if this is at least 1 − δ. */
export const scoreSignaturePair = (a: Signature, b: Signature) =>
  computeScore(computeDistance(decodeSignature(a), decodeSignature(b)), 1)

function compareParameters(
  burst: BurstFeatures,
  { features: example, metric }: Prototype,
): ParameterComparison[] {
  if (burst.hasSampleRate !== example.hasSampleRate) {
    const [burstValue, exampleValue] = [burst, example].map((one) =>
      one.hasSampleRate ? 'known' : 'unknown',
    )
    return [{ name: 'Sample rate', burstValue, exampleValue, agrees: false }]
  }
  return metric[getPairKeying(burst, example)].map(({ term, table }) => {
    const difference = term.computeDifference(burst, example)
    return {
      name: term.name,
      burstValue: term.formatValue(burst),
      exampleValue: term.formatValue(example),
      agrees:
        interpolatePenalty(table, difference) - table[0] < MAX_AGREEING_PENALTY &&
        difference < MAX_AGREEING_DIFFERENCE * term.tolerance,
    }
  })
}

export function explainMatch(signature: Signature, type: SignalType): MatchExplanation {
  const burst = decodeSignature(signature)
  const { indices, prototypes } = prepareType(type)
  const nearest = prototypes
    .map((prototype, position) => ({
      prototype,
      exampleIndex: indices[position],
      distance: computeTypeDistance(burst, [prototype]),
    }))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, NEAREST_EXAMPLE_COUNT)
  if (nearest.length === 0)
    return { nearestExamples: [], parameters: [], reason: `${type.name} has no examples.` }
  const parameters = compareParameters(burst, nearest[0].prototype)
  const differing = parameters.filter(({ agrees }) => !agrees).map(({ name }) => name.toLowerCase())
  return {
    nearestExamples: nearest.map(({ exampleIndex, distance }) => ({
      exampleIndex,
      score: computeScore(distance, prototypes.length),
    })),
    parameters,
    reason:
      differing.length === 0
        ? `Every parameter agrees with the nearest example of ${type.name}.`
        : `It differs from the nearest example of ${type.name} in ${new Intl.ListFormat('en-GB').format(differing)}.`,
  }
}
