// OpenMax (Bendale and Boult): each top logit gives a share to an "unknown" logit, by how far the frame lies in
// the Weibull tail of that class's distances from its mean logits.
import { z } from 'zod'
import { computeMeanRow, getRow, splitRows } from '../../../common/rows.ts'
import { logSumExp } from '../../../common/statistics.ts'
import { createHostVector, type HostArrays } from '../../../engine/tf.ts'
import { defineScorer, type FitContext } from '../../parts/interfaces.ts'
import { setting } from '../../parts/setting.ts'
import { groupCorrectRowsByClass, gatherRows } from './byClass.ts'
import { fitWeibull, computeWeibullCdf } from './weibull.ts'

const EUCLIDEAN_SCALE = 200
const TAIL_SHIFT = 10_000

export const openmaxSettings = {
  tailSize: setting.integer(
    'Tail size',
    20,
    [2, 1000],
    'The largest distances of each class, to which a Weibull is fitted.',
  ),
  revisedLogits: setting.integer(
    'Revised logits',
    10,
    [1, 100],
    'How many of the top logits can lose weight; at most the class count.',
  ),
}

function computeEucosDistance(a: Float32Array, b: Float32Array): number {
  let [squared, product, aa, bb] = [0, 0, 0, 0]
  for (let index = 0; index < a.length; index++) {
    squared += (a[index] - b[index]) ** 2
    product += a[index] * b[index]
    aa += a[index] ** 2
    bb += b[index] ** 2
  }
  return Math.sqrt(squared) / EUCLIDEAN_SCALE + 1 - product / (Math.sqrt(aa * bb) || 1)
}

/** The tails are stored and not their fits, whose scale float32 cannot hold. */
export function fitOpenmax({ encoded, classCount }: FitContext, tailSize: number): HostArrays {
  const training = encoded()
  const state: HostArrays = {}
  groupCorrectRowsByClass(training, classCount).forEach((rows, label) => {
    const logits = gatherRows(training.logits, rows).values
    const mean = computeMeanRow(logits, classCount)
    const distances = Float32Array.from(splitRows(logits, classCount), (row) =>
      computeEucosDistance(row, mean),
    )
    state[`${label}/meanLogits`] = createHostVector(mean)
    state[`${label}/tail`] = createHostVector(distances.sort().slice(-tailSize))
  })
  return state
}

/** Returns the function from a frame's logits to log((1 − P_u) / P_u). */
export function loadOpenmax(state: HostArrays, classCount: number, revisedLogits: number) {
  const revised = Math.min(revisedLogits, classCount)
  const classes = Array.from({ length: classCount }, (_, label) => {
    const tail = state[`${label}/tail`].values
    const shift = TAIL_SHIFT - tail[0]
    return {
      label,
      mean: state[`${label}/meanLogits`].values,
      shift,
      fit: fitWeibull(Array.from(tail, (one) => one + shift)),
    }
  })
  return (logits: Float32Array): number => {
    let unknown = 0
    const kept = classes
      .toSorted((a, b) => logits[b.label] - logits[a.label])
      .map(({ label, mean, shift, fit }, rank) => {
        const weight = Math.max(0, (revised - rank) / revised)
        const lost =
          logits[label] * weight * computeWeibullCdf(fit, computeEucosDistance(logits, mean) + shift)
        unknown += lost
        return logits[label] - lost
      })
    return logSumExp(kept) - unknown
  }
}

export const openmax = defineScorer({
  id: 'openmax',
  name: 'OpenMax',
  description: 'One minus the probability of an added unknown class, as log-odds.',
  schema: z.strictObject(openmaxSettings),
  make: ({ tailSize, revisedLogits }) => ({
    fit: (context) => fitOpenmax(context, tailSize),
    load(state, { classCount }) {
      const knownOdds = loadOpenmax(state, classCount, revisedLogits)
      return {
        score: ({ logits }, classes) => ({
          raw: Float32Array.from(classes, (_, frame) => knownOdds(getRow(logits.values, classCount, frame))),
        }),
      }
    },
  }),
})
