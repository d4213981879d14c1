// The analyst's loop on a finished run: cluster its rejects, then teach it each unknown class.
import { createFileFrameSource, range } from '../../src-main/common/frames.ts'
import { Random } from '../../src-main/common/random.ts'
import { mean, sum } from '../../src-main/common/statistics.ts'
import { computeThresholds, computeVerdicts } from '../../src-main/evaluation/calibration.ts'
import { findClusters } from '../../src-main/evaluation/discovery/clusters.ts'
import { classifyFrames } from '../../src-main/methods/inference/classify.ts'
import { learnClasses } from '../../src-main/methods/learning/learnClasses.ts'
import { EMBEDDING_SIZE, type TrainRequest } from '../../src-main/methods/types.ts'
import { VERDICTS } from '../../src-preload/contract/types/evaluation.ts'
import type { ModelInfo, ScoredFrames, TrainResult } from '../../src-preload/contract/types/methods.ts'

const TEACHING_FRAMES = 200
const ignoreProgress = () => {}

export function measureLoop(
  { frames, index, experiment, modelPath }: TrainRequest,
  { test, model }: TrainResult,
) {
  const getClassName = (frame: number) => index.classes[index.label[frame]]
  const getVerdictNames = (info: ModelInfo, scored: ScoredFrames) =>
    Array.from(
      computeVerdicts(scored, computeThresholds(info.calibration, info.acceptance)),
      (code) => VERDICTS[code],
    )

  const verdicts = getVerdictNames(model, test)
  const rejects = range(verdicts.length).filter((row) => verdicts[row] === 'unknown')
  const clusters = findClusters({ values: test.embedding, size: EMBEDDING_SIZE }, rejects)
  const majorities = clusters.map((rows) =>
    Math.max(
      ...[...Map.groupBy(rows, (row) => getClassName(test.frame[row])).values()].map(({ length }) => length),
    ),
  )

  // Whole transmissions are taught, and none of them is tested.
  const taught = experiment.unknown.flatMap((name) => {
    const groups = Map.groupBy(
      test.frame.filter((frame) => getClassName(frame) === name),
      (frame) => index.group[frame],
    )
    return new Random('lessons', name)
      .shuffle([...groups.values()])
      .flat()
      .slice(0, TEACHING_FRAMES)
  })
  const taughtGroups = new Set(taught.map((frame) => index.group[frame]))
  const indices = test.frame.filter((frame) => !taughtGroups.has(index.group[frame]))
  const evaluateModel = (path: string, info: ModelInfo) => {
    const scored = classifyFrames({ modelPath: path, frames, indices }, ignoreProgress)
    const verdictNames = getVerdictNames(info, scored)
    const computeRate = (names: string[], mustBeAccepted: boolean) =>
      mean(
        range(indices.length)
          .filter((row) => names.includes(getClassName(indices[row])))
          .map(
            (row) =>
              +(
                info.classes[scored.predicted[row]] === getClassName(indices[row]) &&
                (!mustBeAccepted || verdictNames[row] === 'known')
              ),
          ),
      )
    const recalls = experiment.unknown.map((name) => [name, computeRate([name], true)])
    return {
      oldAccuracy: computeRate(experiment.known, false),
      oldAccepted: computeRate(experiment.known, true),
      ...Object.fromEntries(recalls),
    }
  }

  const trainingExamples = {
    frames: createFileFrameSource(frames).read(taught),
    labels: taught.map(getClassName),
    groups: Int32Array.from(taught, (frame) => index.group[frame]),
  }
  const children = (['instant', 'replay'] as const).map((mode) => {
    const childPath = `${modelPath}.${mode}`
    const child = learnClasses(
      { modelPath, childPath, mode, examples: trainingExamples, seed: 1 },
      ignoreProgress,
    )
    return [mode, { seconds: child.seconds, ...evaluateModel(childPath, child.model) }]
  })
  return {
    rejects: rejects.length,
    clusters: clusters.length,
    purity: sum(majorities) / rejects.length,
    parent: evaluateModel(modelPath, model),
    ...Object.fromEntries(children),
  }
}
