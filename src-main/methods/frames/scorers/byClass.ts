import { selectMatrixRows, groupIndicesByLabel, splitRows } from '../../../common/rows.ts'
import { argMax } from '../../../common/statistics.ts'
import { createHostMatrix, type HostArray } from '../../../engine/tf.ts'
import type { LabelledOutputs } from '../../parts/interfaces.ts'

export function gatherRows({ shape, values }: HostArray, rows: ArrayLike<number>): HostArray {
  return createHostMatrix(selectMatrixRows(values, shape[1], rows), shape[1])
}

export function predictClasses({ shape, values }: HostArray): Int32Array {
  return Int32Array.from(splitRows(values, shape[1]), argMax)
}

/** Works on the rows of each class together, and returns the results, one or more for each row, in the rows' order. */
export function mapByClass(
  rows: HostArray,
  classes: Int32Array,
  transform: (own: HostArray, classIndex: number) => Float32Array,
): Float32Array {
  let results: Float32Array | undefined
  const classCount = classes.reduce((count, label) => Math.max(count, label + 1), 0)
  for (const [classIndex, positions] of groupIndicesByLabel(classes, classCount).entries()) {
    if (positions.length === 0) continue
    const own = transform(gatherRows(rows, positions), classIndex)
    const width = own.length / positions.length
    results ??= new Float32Array(classes.length * width)
    for (let index = 0; index < positions.length; index++) {
      for (let column = 0; column < width; column++)
        results[positions[index] * width + column] = own[index * width + column]
    }
  }
  return results ?? new Float32Array(0)
}

/** Each class's rightly classified training frames, or all of them if the encoder never gets it right. */
export function groupCorrectRowsByClass({ logits, labels }: LabelledOutputs, classCount: number): number[][] {
  const predicted = predictClasses(logits)
  return groupIndicesByLabel(labels, classCount).map((rows, label) => {
    const correct = rows.filter((row) => predicted[row] === label)
    return correct.length > 0 ? correct : rows
  })
}
