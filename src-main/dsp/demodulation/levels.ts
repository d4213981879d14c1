import { quantile } from '../../common/statistics.ts'

/** `count` evenly spaced levels. */
export interface Levels {
  count: number
  lowest: number
  spacing: number
  /** Half the spacing over the RMS error. Gaussian noise gives about 1.3 for two levels, and uniform values √3. */
  margin: number
  /** The fraction of the values that the least used level takes. */
  minShare: number
}

const ITERATIONS = 5

export const decideLevel = ({ count, lowest, spacing }: Levels, value: number) =>
  Math.max(0, Math.min(count - 1, Math.round((value - lowest) / spacing)))

/** The distance to the nearest level in half spacings: 1 at a decision boundary, and never more. */
export const getLevelError = (levels: Levels, value: number) =>
  Math.min(1, 2 * Math.abs((value - levels.lowest) / levels.spacing - decideLevel(levels, value)))

/** Lloyd's algorithm, constrained to even spacing. It starts from the quantiles `tail` and 1 − `tail`. */
export function fitLevels(values: Float32Array, count: number, tail = 0.2 / count): Levels {
  const ascending = values.toSorted()
  const lowest = quantile(ascending, tail)
  const spacing = (quantile(ascending, 1 - tail) - lowest) / (count - 1)
  const levels = { count, lowest, spacing, margin: 0, minShare: 0 }
  const { length } = values
  for (let iteration = 0; iteration < ITERATIONS && levels.spacing > 0; iteration++) {
    let [indexSum, squareSum, valueSum, productSum] = [0, 0, 0, 0]
    for (let position = 0; position < length; position++) {
      const index = decideLevel(levels, values[position])
      indexSum += index
      squareSum += index * index
      valueSum += values[position]
      productSum += index * values[position]
    }
    levels.spacing = (length * productSum - indexSum * valueSum) / (length * squareSum - indexSum ** 2)
    levels.lowest = (valueSum - levels.spacing * indexSum) / length
  }
  if (!(levels.spacing > 0)) return { count, lowest, spacing: 1, margin: 0, minShare: 0 }
  const [sizes, errors] = [new Float64Array(count), new Float64Array(count)]
  for (let position = 0; position < length; position++) {
    const index = decideLevel(levels, values[position])
    sizes[index]++
    errors[index] += getLevelError(levels, values[position]) ** 2
  }
  // Each level counts equally, so that a rare level of outliers cannot hide behind a common one.
  let errorSum = 0
  for (let index = 0; index < count; index++) errorSum += sizes[index] ? errors[index] / sizes[index] : 1
  return { ...levels, margin: Math.sqrt(count / (errorSum + 1e-9)), minShare: Math.min(...sizes) / length }
}
