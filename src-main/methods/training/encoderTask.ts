import { Random } from '../../common/random.ts'
import { splitRows } from '../../common/rows.ts'
import type { Optimiser } from '../../engine/optimiser.ts'
import type { Scope } from '../../engine/scope.ts'
import {
  mapValues,
  createHostMatrix,
  createHostVector,
  tf,
  type Tensor,
  type Tensors,
} from '../../engine/tf.ts'
import type { ResidentDataset, TrainingTask } from '../../engine/trainingTask.ts'
import { applySwapNoise } from '../bursts/features/swapNoise.ts'
import { oneHot, type Examples } from '../data/examples.ts'
import { normaliseFrame, reverseConjugate, rotateFrame } from '../data/frameOps.ts'
import { reverseConjugateFrames, rotateFrames } from '../data/frameTensorOps.ts'
import { ENCODER_SCOPE, type EncoderArchitecture } from '../model/encoder.ts'
import { planTraining, type TrainingSettings } from '../recipes/trainingSettings.ts'

/** `extraLoss` sees each batch with its logits, for distillation. */
export function createEncoderTask(
  architecture: EncoderArchitecture,
  train: Examples,
  training: TrainingSettings,
  seed: number,
  extraLoss?: (batch: Tensors, logits: Tensor) => Tensor,
): TrainingTask {
  const { method, frontEnd, frameLength, classCount } = architecture
  const { objective } = method
  const { steps, batchSize } = planTraining(training, train.count, frameLength)
  const { optimiser: kind, learningRate, schedule, weightDecay } = training
  const optimiser: Optimiser = { kind, learningRate, schedule, weightDecay }
  const getBatchRows = train.createBatchSampler(batchSize, seed)
  const targetCount = classCount + (objective.outliers?.classCount ?? 0)

  const evaluate = (scope: Scope, batch: Tensors) => {
    const { features, logits } = architecture.forward(scope, batch)
    const loss = objective.loss({
      scope: architecture.getHeadScope(scope),
      features,
      logits,
      targets: batch.targets,
    })
    const known = batch.targets.slice([0, 0], [-1, classCount])
    const chosen = tf.equal(logits, logits.max(1, true)).toFloat()
    return {
      loss: extraLoss ? loss.add(extraLoss(batch, logits)) : loss,
      accuracy: chosen.mul(known).sum().div(known.sum().maximum(1)),
    }
  }

  const drawBatch = (step: number) => {
    const rows = getBatchRows(step)
    return {
      random: new Random(seed, 'augmentation', step),
      rows,
      labels: rows.map((row) => train.labels[row]),
    }
  }
  const drawSymmetry = (random: Random) => ({
    isReversed: training.reverse && random.integer(2) === 1,
    angle: training.rotate ? random.uniformRange(0, 2 * Math.PI) : 0,
  })
  const createTargets = (labels: Int32Array) => createHostMatrix(oneHot(labels, targetCount), targetCount)

  const getBatch = (step: number) => {
    const { random, rows, labels } = drawBatch(step)
    const frames = train.read(rows)
    // A feature vector cannot be rotated or distorted.
    if (train.hasExtractedFeatures) applySwapNoise(frames, random)
    const frameViews = train.hasExtractedFeatures ? [] : splitRows(frames, 2 * frameLength)
    for (const frame of frameViews) {
      const { isReversed, angle } = drawSymmetry(random)
      if (isReversed) reverseConjugate(frame)
      if (angle) rotateFrame(frame, angle)
    }
    if (objective.outliers && !train.hasExtractedFeatures) {
      objective.outliers.corrupt(frames, labels, classCount, random)
      for (const frame of frameViews) normaliseFrame(frame, training.normalisation)
    }
    const prepared = frontEnd.prepare(frames)
    const inputs = mapValues(frontEnd.rowShapes, (shape, key) => ({
      shape: [batchSize, ...shape],
      values: prepared[key],
    }))
    return { ...inputs, targets: createTargets(labels) }
  }

  const residentDataset: ResidentDataset = {
    shape: [train.count, 1, frameLength, 2],
    readFrames: () => frontEnd.prepare(train.read()).iq,
    getDraws(step) {
      const { random, rows, labels } = drawBatch(step)
      const symmetries = Array.from(rows, () => drawSymmetry(random))
      return {
        rows: createHostVector(rows),
        reversals: createHostVector(symmetries.map(({ isReversed }) => Number(isReversed))),
        angles: createHostVector(symmetries.map(({ angle }) => angle)),
        targets: createTargets(labels),
      }
    },
    assembleBatch: (frames, { reversals, angles }) => ({
      iq: rotateFrames(reverseConjugateFrames(frames, reversals), angles),
    }),
  }
  // Front ends, outliers and an objective's own inputs are computed on the CPU.
  const needsHostBatches = method.backbone.frontEnd || objective.outliers || objective.extend

  const task: TrainingTask = {
    steps,
    seed,
    optimisers: { [ENCODER_SCOPE]: optimiser },
    routines: [[{ network: ENCODER_SCOPE, evaluate }]],
    getBatch,
    residentDataset: needsHostBatches ? undefined : residentDataset,
  }
  const encoder = {
    frameLength,
    stepsPerEpoch: Math.ceil(train.count / batchSize),
    features: (scope: Scope, inputs: Tensors) => architecture.runBackbone(scope, inputs).features,
    head: (scope: Scope) => architecture.getHeadScope(scope),
  }
  return objective.extend?.(task, encoder) ?? task
}
