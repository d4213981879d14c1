// How well a few-shot generator's frames pass for their class, classified by a model that never saw a generated frame.
import { createFileFrameSource, createMemoryFrameSource, range } from '../../src-main/common/frames.ts'
import { mean } from '../../src-main/common/statistics.ts'
import { computeThresholds, computeVerdicts } from '../../src-main/evaluation/calibration.ts'
import { encodeGroundTruth, splitDataset } from '../../src-main/evaluation/split.ts'
import { Examples } from '../../src-main/methods/data/examples.ts'
import { generateExamples } from '../../src-main/methods/frames/diffusion/augmentation.ts'
import { scoreFrames } from '../../src-main/methods/inference/classify.ts'
import { Model } from '../../src-main/methods/model/model.ts'
import { readModel } from '../../src-main/methods/model/modelFile.ts'
import { assembleMethod } from '../../src-main/methods/recipes/catalogue.ts'
import { TrainingContext } from '../../src-main/methods/training/context.ts'
import type { TrainRequest } from '../../src-main/methods/types.ts'
import { VERDICTS } from '../../src-preload/contract/types/evaluation.ts'

const FRAMES_PER_CLASS = 200

/** `referenceModelPath` is a model of the same known classes. Real test frames show what a perfect generator would reach. */
export function measureFidelity(
  { frames, index, experiment, recipe, cacheDirectory }: TrainRequest,
  referenceModelPath: string,
): string {
  const { training } = assembleMethod(recipe)
  const split = splitDataset(index, experiment)
  const selectKnownExamples = (all: Int32Array) => {
    const positions = all.filter((frame) => experiment.known.includes(index.classes[index.label[frame]]))
    const labels = encodeGroundTruth(index, experiment, positions)
    return new Examples(createFileFrameSource(frames), positions, labels, training.normalisation)
  }
  const generated = generateExamples(
    selectKnownExamples(split.train),
    { ...training, generatedFrames: FRAMES_PER_CLASS },
    new TrainingContext(experiment.seed, experiment.known, () => {}, cacheDirectory),
  )
  using model = new Model(readModel(referenceModelPath))
  const thresholds = computeThresholds(model.data.info.calibration, experiment.acceptance)

  const formatRow = (origin: string, examples: Examples) => {
    const source = createMemoryFrameSource(examples.readRaw(), examples.frameLength)
    const scored = scoreFrames(model, source, range(examples.count))
    const verdicts = computeVerdicts(scored, thresholds)
    const isCorrect = Array.from(examples.labels, (label, row) => +(label === scored.predicted[row]))
    const isAccepted = isCorrect.map((correct, row) => correct * +(VERDICTS[verdicts[row]] === 'known'))
    const formatShare = (flags: number[]) => (100 * mean(flags)).toFixed(1)
    const byClass = experiment.known.map(
      (name, label) => `${name} ${formatShare(isCorrect.filter((_, row) => examples.labels[row] === label))}`,
    )
    return `| ${origin} | ${formatShare(isCorrect)} | ${formatShare(isAccepted)} | ${byClass.join(', ')} |`
  }
  return [
    '| Frames | Own class | Own class and accepted | Own class, by class |',
    formatRow('real', selectKnownExamples(split.test).sample(FRAMES_PER_CLASS)),
    formatRow('generated', generated),
  ].join('\n')
}
