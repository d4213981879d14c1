// Averages a model's outputs over the frames of each group.
import { range, type FrameSource } from '../../../common/frames.ts'
import { computeMeanRow, concatFloat32, selectMatrixRows, splitRows } from '../../../common/rows.ts'
import { argMax, mean } from '../../../common/statistics.ts'
import { createHostMatrix, mapValues, type HostArray, type HostArrays } from '../../../engine/tf.ts'
import type { Model } from '../../model/model.ts'
import { getConditionIndex, screenFrame } from '../../model/screening.ts'

/** Larger groups are represented by this many evenly spaced frames. */
export const MAX_POOLED_FRAMES = 64
const BATCH_SAMPLES = 2 ** 19

/** One row or value for each group. */
export interface PooledGroups {
  predicted: Int32Array
  /** An index into CONDITIONS: that of most of the group's frames. */
  condition: Uint8Array
  /** How many frames have that condition. Only they are averaged. */
  frameCount: Int32Array
  features: HostArrays
  /** The mean raw score, with every frame scored as the group's class. */
  meanScore: Float32Array
}

export function subsampleGroup(frames: number[], limit = MAX_POOLED_FRAMES): number[] {
  const length = Math.min(limit, frames.length)
  return Array.from({ length }, (_, index) => frames[Math.floor((index * frames.length) / length)])
}

/** `groups` lists each group's positions in `source`. Without `withScores`, which can be costly, `meanScore` is empty. */
export function poolGroups(
  model: Model,
  source: FrameSource,
  groups: number[][],
  { withScores = true, report }: { withScores?: boolean; report?: (done: number) => void } = {},
): PooledGroups {
  const batches: PooledGroups[] = []
  for (let start = 0; start < groups.length;) {
    report?.(start / groups.length)
    const batch: number[][] = []
    for (let sampleCount = 0; start < groups.length && sampleCount < BATCH_SAMPLES; start++) {
      const frames = subsampleGroup(groups[start])
      batch.push(frames)
      sampleCount += frames.length * source.frameLength
    }
    batches.push(poolBatch(model, source, batch, withScores))
  }
  return {
    predicted: Int32Array.from(batches.flatMap(({ predicted }) => [...predicted])),
    condition: Uint8Array.from(batches.flatMap(({ condition }) => [...condition])),
    frameCount: Int32Array.from(batches.flatMap(({ frameCount }) => [...frameCount])),
    features: mapValues(batches[0].features, ({ shape }, name) =>
      createHostMatrix(concatFloat32(batches.map(({ features }) => features[name].values)), shape[1]),
    ),
    meanScore: concatFloat32(batches.map(({ meanScore }) => meanScore)),
  }
}

function poolBatch(model: Model, source: FrameSource, groups: number[][], withScores: boolean): PooledGroups {
  const stored = source.read(Int32Array.from(groups.flat()))
  const encoded = model.encode(stored, source.frameLength)
  const frameClasses = model.predict(encoded)
  const conditions = splitRows(stored, 2 * source.frameLength).map((frame, row) =>
    getConditionIndex(screenFrame(frame, frameClasses[row], model.data.screening.exemptions.values)),
  )
  const groupByRow = groups.flatMap((frames, group) => frames.map(() => group))
  const pooledRows = [...Map.groupBy(range(groupByRow.length), (row) => groupByRow[row]).values()].map(
    (rows) => {
      const byCondition = [...Map.groupBy(rows, (row) => conditions[row]).values()]
      return byCondition[argMax(byCondition.map(({ length }) => length))]
    },
  )
  const averageRows = ({ shape: [, width], values }: HostArray) =>
    pooledRows.map((rows) => computeMeanRow(selectMatrixRows(values, width, rows), width))

  const predicted = Int32Array.from(averageRows(encoded.logits), argMax)
  const { descriptor, measurements } = encoded
  const groupClasses = Int32Array.from(groupByRow, (group) => predicted[group])
  const raw = withScores && model.score(encoded, groupClasses).raw
  return {
    predicted,
    condition: Uint8Array.from(pooledRows, ([row]) => conditions[row]),
    frameCount: Int32Array.from(pooledRows, ({ length }) => length),
    features: mapValues<HostArray, HostArray>({ descriptor, ...(measurements && { measurements }) }, (rows) =>
      createHostMatrix(concatFloat32(averageRows(rows)), rows.shape[1]),
    ),
    meanScore: Float32Array.from(raw ? pooledRows.map((rows) => mean(rows.map((row) => raw[row]))) : []),
  }
}
