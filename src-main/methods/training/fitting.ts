// What turns a trained network into a model: its scorer, screening, embedding, thresholds and stored examples.
import { range } from '../../common/frames.ts'
import { concatFloat32, selectMatrixRows } from '../../common/rows.ts'
import { createHostVector, type HostArrays } from '../../engine/tf.ts'
import { adjustForScreenedFrames, buildCalibration } from '../../evaluation/calibration.ts'
import { calibrateBursts } from '../bursts/calibration.ts'
import { splitIntoFrameChunks, type Examples } from '../data/examples.ts'
import { packExamples, type StoredExamples } from '../data/storedExamples.ts'
import { fitEmbedding } from '../model/embedding.ts'
import type { Model } from '../model/model.ts'
import { applyExemptions, detectFrameDefects, findExemptions, limitScreening } from '../model/screening.ts'
import type { LabelledOutputs } from '../parts/interfaces.ts'
import type { TrainingContext } from './context.ts'

/** Class statistics gain nothing from more frames than this, and it bounds memory on any dataset. */
const FITTED_FRAMES = 3000
const SUBSAMPLE_FRAMES = 300

function createLazy<T>(make: () => T): () => T {
  let made: T | undefined
  return () => (made ??= make())
}

export function fitScorer(
  model: Model,
  { train, heldOut }: StoredExamples,
  trainingContext: TrainingContext,
  inherited?: HostArrays,
): void {
  const encoded = (examples: Examples): (() => LabelledOutputs) =>
    createLazy(() => model.encodeAll(examples.sample(FITTED_FRAMES)))
  const context = {
    ...model.scorerContext,
    train,
    encoded: encoded(train),
    heldOut: encoded(heldOut),
    trainingContext,
    inherited,
  }
  model.data.scorer = model.method.scorer.fit?.(context) ?? {}
}

/** Fills in every section that depends only on the encoder and the examples. */
export function fitExampleSections(
  model: Model,
  { train, heldOut, shown, outliers, summarizedClassCount }: StoredExamples,
): void {
  const { data, method } = model
  const sampled = train.sample(SUBSAMPLE_FRAMES)
  // A parent's thresholds were set with its exemptions, so a child keeps them.
  const inherited = data.screening.exemptions?.values ?? []
  const exemptions = findExemptions(shown ?? sampled, data.info.classes.length)
  data.screening = {
    exemptions: createHostVector(exemptions.map((value, index) => inherited[index] || value)),
  }
  if (!summarizedClassCount) data.embedding = fitEmbedding(model.encodeAll(sampled))
  const limit = method.training.keptExamples
  data.examples = packExamples({
    train: train.sample(limit),
    heldOut: heldOut.sample(limit),
    shown,
    summarizedClassCount,
    outliers: outliers?.sample(Math.ceil(limit / 2)),
  })
}

/** Sets the thresholds, and the reference for each piece of evidence, from known frames. */
export function calibrateModel(
  model: Model,
  heldOut: Examples,
  report: (done: number) => void,
  heldOutDefects = detectFrameDefects(heldOut),
): void {
  const { data } = model
  const { classes, calibration, acceptance } = data.info
  const { frameLength } = heldOut
  const chunks = splitIntoFrameChunks(range(heldOut.count), frameLength).map((rows, index, all) => {
    report(index / all.length)
    const encoded = model.encodeRows(heldOut, rows)
    const truth = rows.map((row) => heldOut.labels[row])
    const predicted = model.predict(encoded)
    // The first paper scores each frame as its true class; a guarantee needs them grouped as they will be in use.
    const scoredAs = calibration.rule === 'quantile' ? truth : predicted
    const scored = model.score(encoded, scoredAs)
    return {
      scoredAs,
      predicted,
      ...scored,
      asTruth: model.rescore(encoded, scored.raw, scoredAs, truth),
    }
  })
  const scoredAs = Int32Array.from(chunks.flatMap((chunk) => [...chunk.scoredAs]))
  const predicted = Int32Array.from(chunks.flatMap((chunk) => [...chunk.predicted]))
  const exemptions = limitScreening(data.screening.exemptions.values, heldOutDefects, predicted, acceptance)
  data.screening = { exemptions: createHostVector(exemptions) }
  const defects = heldOutDefects.map((defect, row) => applyExemptions(defect, predicted[row], exemptions))
  const byClass = (values: Float32Array) => {
    const usable = (_: number, row: number) => !defects[row] && !Number.isNaN(values[row])
    return buildCalibration(values.filter(usable), scoredAs.filter(usable), classes.length, calibration.rule)
  }

  const getEvidenceColumn = (name: string) =>
    concatFloat32(chunks.map(({ evidence, raw }) => evidence[name] ?? raw.map(() => NaN)))
  const screened = defects.filter(Boolean).length / defects.length
  data.info.calibration = adjustForScreenedFrames(
    screened,
    byClass(concatFloat32(chunks.map(({ raw }) => raw))),
  )
  const usable = range(heldOut.count).filter((row) => !defects[row])
  data.bursts = calibrateBursts(
    selectMatrixRows(concatFloat32(chunks.map(({ asTruth }) => asTruth)), 1, usable),
    heldOut.subset(usable),
    classes.length,
  )
  data.evidence = {}
  for (const name of new Set(chunks.flatMap(({ evidence }) => Object.keys(evidence)))) {
    byClass(getEvidenceColumn(name)).scores.forEach(
      (scores, label) => (data.evidence[`${label}/${name}`] = createHostVector(scores)),
    )
  }
}
