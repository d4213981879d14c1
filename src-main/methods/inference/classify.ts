import type { ModelInfo, Progress, ScoredFrames } from '../../../src-preload/contract/types/methods.ts'
import { InputError } from '../../common/errors.ts'
import { createFileFrameSource, range, type FrameSource } from '../../common/frames.ts'
import { splitRows } from '../../common/rows.ts'
import { calibrateScore } from '../../evaluation/calibration.ts'
import { splitIntoFrameChunks } from '../data/examples.ts'
import { projectEmbedding } from '../model/embedding.ts'
import { Model } from '../model/model.ts'
import { readModel } from '../model/modelFile.ts'
import { getConditionIndex, screenFrame } from '../model/screening.ts'
import { assembleMethod } from '../recipes/catalogue.ts'
import { TrainingContext } from '../training/context.ts'
import { EMBEDDING_SIZE, type ClassifyRequest } from '../types.ts'

export function classifyFrames(
  { modelPath, frames, indices }: ClassifyRequest,
  report: (progress: Progress) => void,
): ScoredFrames {
  using model = new Model(readModel(modelPath))
  const trainingContext = new TrainingContext(0, model.data.info.classes, report)
  trainingContext.progress.beginStage(1)
  return scoreFrames(model, createFileFrameSource(frames), indices ?? range(frames.count), (done) =>
    trainingContext.progress.reportProgress('Scoring', done),
  )
}

export function checkFrameLength({ frameLength, recipe }: ModelInfo, given: number): void {
  if (given === frameLength || assembleMethod(recipe).backbone.featureExtractor) return
  throw new InputError(`The model takes frames of ${frameLength} samples, and these have ${given}.`)
}

export function scoreFrames(
  model: Model,
  source: FrameSource,
  indices: Int32Array,
  report: (done: number) => void = () => {},
): ScoredFrames {
  const { info, embedding, screening } = model.data
  checkFrameLength(info, source.frameLength)
  const { length } = indices
  const scored: ScoredFrames = {
    frame: indices,
    predicted: new Int32Array(length),
    raw: new Float32Array(length),
    calibrated: new Float32Array(length),
    condition: new Uint8Array(length),
    embedding: new Float32Array(length * EMBEDDING_SIZE),
  }
  let start = 0
  for (const chunk of splitIntoFrameChunks(indices, source.frameLength)) {
    report(start / length)
    const stored = source.read(chunk)
    const encoded = model.encode(stored, source.frameLength)
    const predicted = model.predict(encoded)
    const { raw } = model.score(encoded, predicted)
    scored.predicted.set(predicted, start)
    scored.raw.set(raw, start)
    scored.embedding.set(projectEmbedding(embedding, encoded), start * EMBEDDING_SIZE)
    splitRows(stored, 2 * source.frameLength).forEach((frame, row) => {
      const defect = screenFrame(frame, predicted[row], screening.exemptions.values)
      scored.condition[start + row] = getConditionIndex(defect)
      scored.calibrated[start + row] = defect ? 0 : calibrateScore(info.calibration, predicted[row], raw[row])
    })
    start += chunk.length
  }
  return scored
}
