import { join } from 'node:path'
import { VERDICTS } from '../../../src-preload/contract/types/evaluation.ts'
import type { FrameFile } from '../../common/frames.ts'
import { computeThresholds, computeVerdicts } from '../../evaluation/calibration.ts'
import { readModelInfo } from '../../methods/model/modelFile.ts'
import type { RecordingAnalysis } from '../../queries/bursts/analysis.ts'
import type { Context } from '../../queries/context.ts'
import { filterIndices } from '../../queries/frames/results.ts'
import { omitLabelColumns, processFileFrames, type FileRequest } from '../../queries/library/files.ts'
import { findMajorityClass } from '../../queries/review/overview.ts'
import type { ModelReference } from '../../queries/runs/starter.ts'
import { assignGroupsToClusters } from './clustering.ts'

const classifyFrames = ({ jobs }: Context, { modelPath, name }: ModelReference, frames: FrameFile) =>
  jobs.run('classify', { modelPath, frames }, { title: `Classifying with ${name}` })

const clusterEmbeddings = ({ jobs }: Context, embedding: Float32Array, positions: Int32Array) =>
  jobs.run('cluster', { embedding, positions }, { title: 'Clustering the rejects' })

/** Clusters what a model rejects in a file outside the library. Members are in order of typicality. */
export async function clusterFile(context: Context, model: ModelReference, file: FileRequest) {
  const scores = await processFileFrames(context, omitLabelColumns(file), ({ frames }) =>
    classifyFrames(context, model, frames),
  )
  const verdicts = computeVerdicts(
    scores,
    computeThresholds(readModelInfo(model.modelPath).calibration, model.acceptance),
  )
  const positions = filterIndices(verdicts.length, (position) => VERDICTS[verdicts[position]] === 'unknown')
  return {
    frames: verdicts.length,
    rejected: positions.length,
    clusters: (await clusterEmbeddings(context, scores.embedding, positions)).map((members) => ({
      members: [...members],
      nearest: findMajorityClass(members, model.classes, (frame) => scores.predicted[frame]),
    })),
  }
}

/** The same for a recording's rejected bursts. Members are indices into `bursts`. */
export async function clusterBursts(context: Context, { file, model, bursts }: RecordingAnalysis) {
  const rejects = bursts
    .map((burst, group) => ({ ...burst, group, nearest: burst.decision.label }))
    .filter(({ decision }) => decision.verdict === 'unknown')
  if (rejects.length === 0) return { rejected: 0, clusters: [] }
  const { frames, index } = await context.jobs.run(
    'writeBurstFrames',
    {
      modelPath: model.modelPath,
      recordings: [{ file, bursts: rejects }],
      framesPath: join(file.scratch, 'frames'),
    },
    { title: 'Preparing the rejected bursts' },
  )
  const { embedding, frame } = await classifyFrames(context, model, frames)
  const clusters = assignGroupsToClusters(
    await clusterEmbeddings(context, embedding, frame),
    index.group,
  ).map((members) => {
    const burstIndices = Int32Array.from(new Set(members.map((member) => index.group[member])))
    const nearest = findMajorityClass(burstIndices, model.classes, (position) =>
      model.classes.indexOf(bursts[position].decision.label),
    )
    return { members: [...burstIndices], nearest }
  })
  return { rejected: rejects.length, clusters }
}
