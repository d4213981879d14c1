import type { LearnRequest, ModelInfo, Progress } from '../../../src-preload/contract/types/methods.ts'
import { InputError } from '../../common/errors.ts'
import { range } from '../../common/frames.ts'
import { getCurrentDevice } from '../../engine/backend.ts'
import type { Examples } from '../data/examples.ts'
import { selectDisplayExamples, unpackExamples } from '../data/storedExamples.ts'
import { readModel, writeModel } from '../model/modelFile.ts'
import { assembleMethod } from '../recipes/catalogue.ts'
import { TrainingContext } from '../training/context.ts'
import type { LearnResult } from '../types.ts'
import { learnByGaussianFit } from './instant.ts'
import { findLabelsOfEqualRows, findRenamesByContent, renameClasses } from './relabelling.ts'
import { learnByReplay } from './replay.ts'
import { prepareTeachingExamples } from './teachingExamples.ts'

/** Writes a child model that also knows the classes of the labelled examples. It needs nothing but the parent's file. */
export function learnClasses(request: LearnRequest, report: (progress: Progress) => void): LearnResult {
  const original = readModel(request.modelPath)
  const { backbone, training } = assembleMethod(original.info.recipe)
  const parentExamples = unpackExamples(original.examples, training.normalisation)
  const stored = parentExamples.train.concat(parentExamples.heldOut)
  const prepareExamples = (info: ModelInfo) => {
    const prepared = prepareTeachingExamples(request, info, training.normalisation)
    return { ...prepared, info, inputs: prepared.examples.toBackboneInputs(backbone) }
  }
  const asNamed = prepareExamples(renameClasses(original.info, request.renames))
  const renames = findRenamesByContent(stored, asNamed.inputs, asNamed.classes)
  const {
    info,
    classes,
    examples: frames,
    inputs: examples,
    folds,
  } = renames.length > 0 ? prepareExamples(renameClasses(asNamed.info, renames)) : asNamed
  const parent = { ...original, info }
  const trainingContext = new TrainingContext(request.seed, classes, report)

  const storedLabels = findLabelsOfEqualRows(examples, stored)
  const { summarizedClassCount = 0 } = parentExamples
  const rows = range(examples.count).filter(
    (row) => examples.labels[row] >= summarizedClassCount && storedLabels[row] !== examples.labels[row],
  )
  if (classes.length === summarizedClassCount) {
    throw new InputError(
      'The model was exported without samples, so it can learn new classes but cannot correct its own. Export it with --with-samples, or teach the original.',
    )
  }
  const removeRelabelled = (storedPart: Examples) => {
    const newLabels = findLabelsOfEqualRows(storedPart, examples)
    const { count, labels } = storedPart
    return storedPart.subset(range(count).filter((row) => (newLabels[row] ?? labels[row]) === labels[row]))
  }
  // Frames labelled as a known class were mostly rejected ones, so they would lower its threshold.
  const inFoldOrder = rows.filter((row) => folds[row] !== 0).sort((a, b) => folds[a] - folds[b])
  const kept = {
    train: removeRelabelled(parentExamples.train).concat(examples.subset(inFoldOrder)),
    heldOut: removeRelabelled(parentExamples.heldOut).concat(
      examples.subset(rows.filter((row) => folds[row] === 0)),
    ),
    outliers: parentExamples.outliers,
    summarizedClassCount,
    shown: parentExamples.shown?.concat(
      selectDisplayExamples(frames.subset(rows.filter((row) => folds[row] >= 0))),
    ),
  }
  // Replay without examples of the old classes would forget them.
  const mode = summarizedClassCount > 0 ? 'instant' : request.mode
  const learn = mode === 'instant' ? learnByGaussianFit : learnByReplay
  const { child, recall } = learn(parent, { ...parent.info, classes }, kept, trainingContext)
  writeModel(request.childPath, child)

  const taught = classes.slice(parent.info.classes.length)
  return {
    model: child.info,
    mode,
    skippedClasses: classes.slice(0, summarizedClassCount),
    heldOutRecall: Object.fromEntries(taught.map((name) => [name, recall(classes.indexOf(name))])),
    seconds: trainingContext.seconds,
    device: getCurrentDevice(),
  }
}
