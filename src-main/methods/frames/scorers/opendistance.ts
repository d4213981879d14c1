// The second paper's score. With q = softmax(features), P_k is the share of coordinates within class k's training
// radii of its mean. The score is P_k · (1 − P_u), where P_u comes from OpenMax.
import { z } from 'zod'
import { concatFloat32, computeMeanRow, getRow, splitRows } from '../../../common/rows.ts'
import { softmax } from '../../../common/statistics.ts'
import { createHostVector } from '../../../engine/tf.ts'
import { defineScorer } from '../../parts/interfaces.ts'
import { setting } from '../../parts/setting.ts'
import { groupCorrectRowsByClass, gatherRows } from './byClass.ts'
import { fitOpenmax, loadOpenmax, openmaxSettings } from './openmax.ts'

export const opendistance = defineScorer({
  id: 'opendistance',
  name: 'Opendistance',
  description: 'The share of features inside the class’s training range, times OpenMax’s known probability.',
  schema: z.strictObject({
    ...openmaxSettings,
    temperature: setting.number('Temperature', 1, [0.01, 100], 'Of the softmax over features.'),
  }),
  make({ tailSize, revisedLogits, temperature }) {
    const applySoftmax = (features: Float32Array) =>
      Float32Array.from(softmax(features.map((value) => value / temperature)))
    return {
      fit(context) {
        const state = fitOpenmax(context, tailSize)
        const { features } = context.encoded()
        const size = features.shape[1]
        groupCorrectRowsByClass(context.encoded(), context.classCount).forEach((rows, label) => {
          const squashed = splitRows(gatherRows(features, rows).values, size).map(applySoftmax)
          const centre = computeMeanRow(concatFloat32(squashed), size)
          const radius = (middle: number, index: number) =>
            squashed.reduce((widest, row) => Math.max(widest, Math.abs(row[index] - middle)), 0)
          state[`${label}/centre`] = createHostVector(centre)
          state[`${label}/radii`] = createHostVector(centre.map(radius))
        })
        return state
      },
      load(state, { classCount }) {
        const knownOdds = loadOpenmax(state, classCount, revisedLogits)
        const computeInRangeFraction = (features: Float32Array, label: number) => {
          const [centre, radii] = [state[`${label}/centre`].values, state[`${label}/radii`].values]
          const inside = applySoftmax(features).filter(
            (value, index) => Math.fround(Math.abs(value - centre[index])) <= radii[index],
          )
          return inside.length / features.length
        }
        return {
          score({ features, logits }, classes) {
            const inside = Float32Array.from(classes, (label, frame) =>
              computeInRangeFraction(getRow(features.values, features.shape[1], frame), label),
            )
            const odds = inside.map((_, frame) => knownOdds(getRow(logits.values, classCount, frame)))
            // The product's logarithm keeps its order where float32 would round it to 1.
            const logKnown = (logOdds: number) =>
              Math.min(logOdds, 0) - Math.log1p(Math.exp(-Math.abs(logOdds)))
            const raw = inside.map((share, frame) => Math.log(Math.max(share, 1e-9)) + logKnown(odds[frame]))
            return { raw, evidence: { 'Features within the class’s range': inside, OpenMax: odds } }
          },
        }
      },
    }
  },
})
