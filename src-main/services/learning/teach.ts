import { join } from 'node:path'
import type { LearnRequest } from '../../../src-preload/contract/types/methods.ts'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { getTestSet } from '../../queries/compare/testSet.ts'
import type { Context } from '../../queries/context.ts'
import { getCachedFrameIndex } from '../../queries/frames/results.ts'
import { withScratchDirectory } from '../../store/files/storage.ts'
import { getFrameFile } from '../../store/library/datasets.ts'
import { addLearning } from '../../store/runs/learnings.ts'
import { addRun, getModelPath } from '../../store/runs/runs.ts'
import { getAnalystName } from '../../store/settings.ts'
import { evaluateChildModel } from './evaluateChild.ts'
import { computeClassPredictions, computeLearningMetrics } from './metrics.ts'
import type { TeachingSource } from './source.ts'
import { HOLDOUT_FRACTION, splitTrainingExamples } from './splitExamples.ts'

/** Makes a child of `parent` that also knows the source's classes, and measures both on frames not taught. */
export function teachClasses(
  context: Context,
  parent: Run,
  source: TeachingSource,
  mode: LearnRequest['mode'],
): Promise<Run> {
  const { workspace, jobs, changed } = context
  const { acceptance, experiment } = parent
  const newNames = new Map(source.renames)
  const knownClasses = parent.classes.map((name) => newNames.get(name) ?? name)
  const parts = [...source.classes].map(([className, frames]) => ({
    className,
    ...splitTrainingExamples(
      frames,
      source.index.group,
      knownClasses.includes(className) ? 0 : HOLDOUT_FRACTION,
    ),
  }))
  const validationClassByFrame = new Map(
    parts.flatMap(({ className, checked }) => checked.map((frame) => [frame, className] as const)),
  )
  const taught = Int32Array.from(parts.flatMap((part) => part.taught))
  const parentTest = experiment ? getTestSet(workspace, parent.id) : undefined

  return withScratchDirectory(workspace, async (scratch) => {
    const childPath = join(scratch, 'model')
    const input = {
      modelPath: getModelPath(workspace, parent),
      childPath,
      mode,
      renames: source.renames,
      seed: experiment?.seed ?? 0,
      source: source.frames,
      taught,
      labels: parts.flatMap((part) => part.taught.map(() => part.className)),
      groups: taught.map((frame) => source.index.group[frame]),
      checks: Int32Array.from([...validationClassByFrame.keys(), ...source.unlabelled]).sort(),
      test:
        experiment && parentTest
          ? {
              frames: getFrameFile(workspace, experiment.datasetId),
              indices: parentTest.results.scores.frame,
              group: getCachedFrameIndex(workspace, experiment.datasetId).group,
            }
          : undefined,
    }
    const title = `Teaching ${parent.name}`
    const { learned, parentCalibration, checks, test } = await jobs.run('learn', input, {
      title,
      tag: `teaching ${parent.id}`,
    })
    const model = { ...learned.model, acceptance }
    const { classes, calibration } = model
    const evaluation =
      parentTest && test?.frame.length ? evaluateChildModel(parentTest, { model, test }, source) : undefined
    const figures = computeLearningMetrics({
      classes,
      oldClassCount: parent.classes.length,
      test: evaluation?.evidence,
      checks: {
        parent: computeClassPredictions(checks.parent, parentCalibration, acceptance),
        child: computeClassPredictions(checks.child, calibration, acceptance),
        labelled: checks.child.frame.map((frame) =>
          classes.findIndex((name) => name === validationClassByFrame.get(frame)),
        ),
      },
    })

    const added = classes.filter((className) => !parent.classes.includes(className))
    const name = `${parent.name} + ${added.join(', ') || 'corrections'}`
    const exampleCounts = parts.map((part) => ({ className: part.className, frames: part.taught.length }))
    const learning = {
      mode: learned.mode,
      source: source.name,
      author: getAnalystName(workspace),
      seconds: learned.seconds,
      lessons: exampleCounts.filter(({ className }) => !learned.skippedClasses.includes(className)),
      figures,
    }
    const tested = experiment &&
      evaluation && {
        experiment: { ...experiment, known: classes, unknown: evaluation.evidence.unknown, acceptance },
        test: evaluation.test,
        metrics: evaluation.metrics,
      }
    const child = await addRun(
      workspace,
      { name, origin: 'learned', parentId: parent.id, modelPath: childPath, model, ...tested },
      (runId) => addLearning(workspace, runId, learning),
    )
    changed('runs')
    return child
  })
}
