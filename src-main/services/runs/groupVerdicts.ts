import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { InputError } from '../../common/errors.ts'
import { computeGroupMetrics, listGroups, type GroupMetrics } from '../../evaluation/groups.ts'
import { hasGroupScorer } from '../../methods/frames/groups/groupScorer.ts'
import { readModel } from '../../methods/model/modelFile.ts'
import type { Context } from '../../queries/context.ts'
import { processFileFrames, type FileRequest } from '../../queries/library/files.ts'
import type { ModelReference } from '../../queries/runs/starter.ts'
import { getFrameFile, readFrameIndex } from '../../store/library/datasets.ts'
import { getModelPath } from '../../store/runs/runs.ts'
import { readColumn } from '../../store/runs/scorings.ts'

/** A verdict for each group of a dataset file outside the library. */
export function classifyFileGroups(context: Context, file: FileRequest, model: ModelReference) {
  const { name, modelPath, acceptance } = model
  return processFileFrames(context, file, async ({ frames, index }) => {
    const groups = listGroups(index)
    if (groups.length === frames.count) {
      throw new InputError(
        `No two frames of ${file.paths.join(', ')} share a group. Add a "group" array, or name the array with --groups.`,
      )
    }
    const request = { modelPath, frames, groups, acceptance }
    return context.jobs.run('classifyGroups', request, { title: `Classifying groups with ${name}` })
  })
}

/** The metrics of a run on the groups of its test frames, or null if its model has no group calibration. */
export async function evaluateTestGroups(
  { workspace, jobs }: Context,
  run: Run,
): Promise<GroupMetrics | null> {
  const { experiment, testScoringId, acceptance } = run
  const modelPath = getModelPath(workspace, run)
  if (!experiment || !testScoringId || !hasGroupScorer(readModel(modelPath))) return null
  const index = readFrameIndex(workspace, experiment.datasetId)
  const frames = getFrameFile(workspace, experiment.datasetId)
  const groups = listGroups(index, readColumn(workspace, testScoringId, 'frame'))
  const request = { modelPath, frames, groups, acceptance }
  const verdicts = await jobs.run('classifyGroups', request, { title: `Testing ${run.name} on groups` })
  return computeGroupMetrics(verdicts, index, experiment)
}
