import type { Random } from '../../../common/random.ts'
import { computeMeanRow, splitRows } from '../../../common/rows.ts'

const STEPS = 20_000
const RATE = 0.1

function normaliseToUnitLength(row: Float32Array): void {
  const length = Math.hypot(...row)
  for (let index = 0; index < row.length; index++) row[index] /= length
}

/**
 * The first paper's pre-optimisation: gradient descent on the mean of all C² cosines. That mean is the squared
 * length of the mean unit prototype, so the gradient is the mean's part at right angles to each prototype.
 */
export function optimisePrototypes(random: Random, classCount: number, size: number): Float32Array {
  const values = random.normals(classCount * size)
  const rows = splitRows(values, size)
  rows.forEach(normaliseToUnitLength)
  for (let step = 0; step < STEPS; step++) {
    const centre = computeMeanRow(values, size)
    // Float32 can bring the loss no nearer to zero.
    if (Math.hypot(...centre) < 1e-6) break
    for (const row of rows) {
      const along = row.reduce((total, value, index) => total + value * centre[index], 0)
      for (let index = 0; index < size; index++) row[index] -= RATE * (centre[index] - along * row[index])
      normaliseToUnitLength(row)
    }
  }
  return values
}

/** Unit vectors with every cosine equal to −1 / (C − 1). */
export function createSimplexPrototypes(classCount: number, size: number): Float32Array {
  const values = new Float32Array(classCount * size)
  splitRows(values, size).forEach((row, own) => {
    row.fill(-1 / classCount, 0, classCount)
    row[own] += 1
    normaliseToUnitLength(row)
  })
  return values
}
