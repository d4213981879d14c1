// Sift's score. Each kind of evidence is put on one scale for each class, and the frame gets their soft minimum:
// a known frame is typical on every kind of evidence, and an unknown frame need only be atypical on one.
import { z } from 'zod'
import { getRow, splitRows } from '../../../common/rows.ts'
import { logSumExp } from '../../../common/statistics.ts'
import { runEagerOps } from '../../../engine/linearAlgebra.ts'
import {
  mapValues,
  createHostMatrix,
  selectByKeyPrefix,
  addKeyPrefix,
  type HostArray,
  type HostArrays,
} from '../../../engine/tf.ts'
import { buildCalibration, MIN_CALIBRATION_SCORES } from '../../../evaluation/calibration.ts'
import { defineScorer, type EncoderOutputs, type ScorerContext } from '../../parts/interfaces.ts'
import { setting } from '../../parts/setting.ts'
import { predictClasses } from './byClass.ts'
import { fitGaussians, computeMahalanobisDistances, whitenRows } from './gaussians.ts'
import { subsampleByClass, computeNeighbourDistances } from './neighbours.ts'
import { fitTailScale, applyTailScale, TAIL_SCALE_SIZE } from './tailScale.ts'

const NETWORK = 'Network features'
const OUTLIERS = 'Likeness to distorted frames'
const RIDGE = { network: 0.01, measurements: 0.02 }
const NEIGHBOUR = 3
const KEPT_NEIGHBOURS = 500

type Families = ScorerContext['families']

function splitByFamily(
  measurements: HostArray | undefined,
  families: Families = {},
): Record<string, HostArray> {
  if (!measurements) return {}
  let start = 0
  return mapValues(families, (size) =>
    runEagerOps([measurements], (all) => all.slice([0, (start += size) - size], [-1, size])),
  )
}

function computeEvidence(
  state: HostArrays,
  encoded: EncoderOutputs,
  classes: Int32Array,
  families: Families,
): Record<string, Float32Array> {
  const toSimilarity = (distances: Float32Array) => distances.map((distance) => -Math.log(distance + 1e-6))
  const evidence: Record<string, Float32Array> = {
    [NETWORK]: toSimilarity(
      computeMahalanobisDistances(selectByKeyPrefix(NETWORK, state), encoded.descriptor, classes),
    ),
    ...mapValues(splitByFamily(encoded.measurements, families), (rows, name) => {
      const whitened = whitenRows(selectByKeyPrefix(name, state), rows, classes)
      return toSimilarity(
        computeNeighbourDistances(selectByKeyPrefix(`${name}/kept`, state), whitened, classes, NEIGHBOUR),
      )
    }),
  }
  const { logits, outlierLogits } = encoded
  if (outlierLogits) {
    const odds = ({ shape, values }: HostArray, row: number) => logSumExp(getRow(values, shape[1], row))
    evidence[OUTLIERS] = Float32Array.from(classes, (_, row) => odds(logits, row) - odds(outlierLogits, row))
  }
  return evidence
}

export const evidenceScorer = defineScorer({
  id: 'evidence',
  name: 'Combined evidence',
  description:
    'The weakest of: network features, likeness to distorted frames, and the receiver’s measurements.',
  schema: z.strictObject({
    sharpness: setting.number(
      'Sharpness',
      3,
      [0.1, 20],
      'Low values average the evidence; high ones take its minimum.',
    ),
  }),
  make: ({ sharpness }) => ({
    fit({ encoded, heldOut, classCount, families }) {
      const { descriptor, measurements, labels } = encoded()
      const state = addKeyPrefix(NETWORK, fitGaussians(descriptor, labels, classCount, RIDGE.network))
      for (const [name, rows] of Object.entries(splitByFamily(measurements, families))) {
        const gaussians = fitGaussians(rows, labels, classCount, RIDGE.measurements)
        const kept = subsampleByClass(
          whitenRows(gaussians, rows, labels),
          labels,
          classCount,
          KEPT_NEIGHBOURS,
        )
        Object.assign(state, addKeyPrefix(name, { ...gaussians, ...addKeyPrefix('kept', kept) }))
      }
      const predicted = predictClasses(heldOut().logits)
      // A class that uses the pooled threshold must use the pooled scale.
      const usesPooledScores = (label: number) =>
        predicted.filter((one) => one === label).length < MIN_CALIBRATION_SCORES
      const trainingEvidence = computeEvidence(state, encoded(), labels, families)
      const byClass = (values: Float32Array, classes: Int32Array) =>
        buildCalibration(values, classes, classCount, 'conformal').scores
      for (const [name, heldOutValues] of Object.entries(
        computeEvidence(state, heldOut(), predicted, families),
      )) {
        const training = byClass(trainingEvidence[name], labels)
        const scales = byClass(heldOutValues, predicted).flatMap((own, label) =>
          fitTailScale(own, usesPooledScores(label) ? own : training[label]),
        )
        state[`${name}/scales`] = createHostMatrix(Float32Array.from(scales), TAIL_SCALE_SIZE)
      }
      return state
    },
    load: (state, { families }) => ({
      score(encoded, classes) {
        const parts = mapValues(computeEvidence(state, encoded, classes, families), (values, name) => {
          const scales = splitRows(state[`${name}/scales`].values, TAIL_SCALE_SIZE)
          return values.map((value, row) => applyTailScale(scales[classes[row]], value))
        })
        const columns = Object.values(parts)
        const raw = Float32Array.from(
          classes,
          (_, row) => -logSumExp(columns.map((column) => -sharpness * column[row])) / sharpness,
        )
        return { raw, evidence: parts }
      },
    }),
  }),
})
