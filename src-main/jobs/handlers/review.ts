import { readFile } from 'node:fs/promises'
import { createFileFrameSource, type FrameFile } from '../../common/frames.ts'
import { findClusters } from '../../evaluation/discovery/clusters.ts'
import {
  countPoints,
  NearestNeighbours,
  computeSquaredDistance,
  type Points,
} from '../../evaluation/discovery/points.ts'
import { EMBEDDING_SIZE, type ExplainRequest } from '../../methods/types.ts'
import type { JobHandler, Report } from '../types.ts'
import type { TeachingRequest } from './teaching.ts'

/** The embeddings themselves, or the path of a file of them. */
type Embedding = Float32Array | string

interface LabelledFrames {
  path: string
  source: FrameFile
  frames: Int32Array
  columns: Record<string, string[] | Float32Array | Int32Array>
}

async function loadPoints(embedding: Embedding): Promise<Points> {
  if (typeof embedding !== 'string') return { values: embedding, size: EMBEDDING_SIZE }
  const bytes = await readFile(embedding)
  return loadPoints(
    new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / Float32Array.BYTES_PER_ELEMENT),
  )
}

const startBackend = async () => (await import('../../engine/backend.ts')).startBackend()

export const reviewJobs = {
  async cluster({ embedding, positions }: { embedding: Embedding; positions: Int32Array }) {
    return findClusters(await loadPoints(embedding), positions)
  },

  async layOut({ embedding, favoured }: { embedding: Embedding; favoured: Int32Array }) {
    const { projectPoints } = await import('../../evaluation/discovery/projection.ts')
    return projectPoints(await loadPoints(embedding), favoured)
  },

  /** The positions nearest to one, itself first. */
  async similar({ embedding, position, count }: { embedding: Embedding; position: number; count: number }) {
    const points = await loadPoints(embedding)
    const nearest = new NearestNeighbours(count - 1)
    for (let index = 0, total = countPoints(points); index < total; index++) {
      if (index !== position) nearest.insert(index, computeSquaredDistance(points, index, points, position))
    }
    return Int32Array.of(position, ...nearest.indices)
  },

  async explain(request: ExplainRequest) {
    await startBackend()
    return (await import('../../methods/inference/explain.ts')).explainFrame(request)
  },

  async learn(request: TeachingRequest, report: Report) {
    await startBackend()
    return (await import('./teaching.ts')).learnAndEvaluate(request, report)
  },

  async computeSampleFreeSections({ modelPath }: { modelPath: string }) {
    await startBackend()
    const { readModel } = await import('../../methods/model/modelFile.ts')
    return (await import('../../methods/model/removeSamples.ts')).computeSampleFreeSections(
      readModel(modelPath),
    )
  },

  async writeLabelledNpz({ path, source, frames, columns }: LabelledFrames) {
    const { writeNpz } = await import('../../formats/writeNpz.ts')
    await writeNpz(path, createFileFrameSource(source), frames, columns)
  },
} satisfies Record<string, JobHandler>
