import type { LearnRequest } from '../../../src-preload/contract/types/methods.ts'
import { createFileFrameSource, type FrameFile } from '../../common/frames.ts'
import { createLeakageFilter } from '../../evaluation/discovery/leakageFilter.ts'
import { classifyFrames } from '../../methods/inference/classify.ts'
import { learnClasses } from '../../methods/learning/learnClasses.ts'
import { readModelInfo } from '../../methods/model/modelFile.ts'
import type { Report } from '../types.ts'

export interface TeachingRequest extends Omit<LearnRequest, 'examples'> {
  source: FrameFile
  /** The training examples, as frames of `source` with a label and a group each. */
  taught: Int32Array
  labels: string[]
  groups: Int32Array
  /** Other frames of `source`, for both models to classify. */
  checks: Int32Array
  /** The parent's test frames, with the group of every frame of their dataset. */
  test?: { frames: FrameFile; indices: Int32Array; group: Int32Array }
}

/** Learns the classes, then classifies the evaluation frames, excluding any that duplicate training examples. */
export function learnAndEvaluate(request: TeachingRequest, report: Report) {
  const { modelPath, childPath, mode, seed, renames, source, taught, labels, groups, test } = request
  const scaleProgress =
    (from: number, to: number, stage?: string): Report =>
    (progress) =>
      report({ stage: stage ?? progress.stage, fraction: from + (to - from) * progress.fraction })
  const classify = (path: string, frames: FrameFile, indices: Int32Array, from: number, to: number) =>
    classifyFrames(
      { modelPath: path, frames, indices },
      scaleProgress(from, to, 'Checking on frames that were not taught'),
    )

  const frames = createFileFrameSource(source).read(taught)
  const learned = learnClasses(
    { modelPath, childPath, mode, seed, renames, examples: { frames, labels, groups } },
    scaleProgress(0, 0.8),
  )
  const untaught = createLeakageFilter(frames, source.frameLength)
  const checks = untaught(createFileFrameSource(source), request.checks)
  return {
    learned,
    parentCalibration: readModelInfo(modelPath).calibration,
    checks: {
      parent: classify(modelPath, source, checks, 0.8, 0.84),
      child: classify(childPath, source, checks, 0.84, 0.88),
    },
    test:
      test &&
      classify(
        childPath,
        test.frames,
        untaught(createFileFrameSource(test.frames), test.indices, test.group),
        0.88,
        1,
      ),
  }
}
