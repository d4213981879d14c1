import { VERDICTS } from '../../../src-preload/contract/types/evaluation.ts'
import type { Progress } from '../../../src-preload/contract/types/methods.ts'
import { InputError } from '../../common/errors.ts'
import { createFileFrameSource, type FrameFile } from '../../common/frames.ts'
import {
  calibrateScore,
  computeThresholds,
  computeVerdicts,
  MIN_CALIBRATION_SCORES,
  replicateSparseScores,
} from '../../evaluation/calibration.ts'
import type { GroupVerdict } from '../../evaluation/groups.ts'
import { hasGroupScorer, scoreGroups } from '../frames/groups/groupScorer.ts'
import { poolGroups } from '../frames/groups/pooling.ts'
import { Model } from '../model/model.ts'
import { readModel } from '../model/modelFile.ts'
import { checkFrameLength } from './classify.ts'

export interface ClassifyGroupsRequest {
  modelPath: string
  frames: FrameFile
  /** The positions of each group's frames. */
  groups: number[][]
  acceptance: number
}

/** One verdict for each group, which depends on that group's frames alone. */
export function classifyGroups(
  { modelPath, frames, groups, acceptance }: ClassifyGroupsRequest,
  report: (progress: Progress) => void,
): GroupVerdict[] {
  const data = readModel(modelPath)
  checkFrameLength(data.info, frames.frameLength)
  if (!hasGroupScorer(data)) {
    throw new InputError(
      `The model has no group calibration. Train a frame method with the held-out protocol, on a dataset whose calibration partition has at least ${MIN_CALIBRATION_SCORES} groups of several frames. Learning new classes removes it.`,
    )
  }
  using model = new Model(data)
  const pooled = poolGroups(model, createFileFrameSource(frames), groups, {
    report: (fraction) => report({ stage: 'Scoring the groups', fraction }),
  })
  return scoreGroups(data, pooled).map(({ raw, calibration }, group) => {
    const label = pooled.predicted[group]
    const [verdict] = computeVerdicts(
      {
        predicted: Int32Array.of(label),
        raw: Float32Array.of(raw),
        condition: pooled.condition.subarray(group, group + 1),
      },
      computeThresholds(replicateSparseScores(acceptance, calibration), acceptance),
    )
    const isScored = VERDICTS[verdict] === 'known' || VERDICTS[verdict] === 'unknown'
    return {
      members: groups[group],
      verdict: VERDICTS[verdict],
      label: data.info.classes[label],
      score: isScored ? Number(calibrateScore(calibration, label, raw).toPrecision(7)) : 0,
    }
  })
}
