// Puts a front end's measurements on one scale.
import { computeMeanRow } from '../../common/rows.ts'
import { createHostVector, type HostArrays } from '../../engine/tf.ts'

const MAX_Z_SCORE = 8

export function fitScales(rows: Float32Array, width: number): HostArrays {
  const centre = computeMeanRow(rows, width)
  const squares = rows.map((value, index) => (value - centre[index % width]) ** 2)
  const spread = computeMeanRow(squares, width).map((variance) => Math.sqrt(variance) + 0.01)
  return { centre: createHostVector(centre), spread: createHostVector(spread) }
}

/** In place. */
export function standardiseRows(rows: Float32Array, scales: HostArrays): Float32Array {
  const [centre, spread] = [scales.centre.values, scales.spread.values]
  for (let start = 0; start < rows.length; start += centre.length) {
    for (let index = 0; index < centre.length; index++) {
      const deviations = (rows[start + index] - centre[index]) / spread[index]
      rows[start + index] = Math.max(-MAX_Z_SCORE, Math.min(MAX_Z_SCORE, deviations))
    }
  }
  return rows
}
