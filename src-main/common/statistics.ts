export function sum(values: ArrayLike<number>): number {
  let total = 0
  for (let index = 0; index < values.length; index++) total += values[index]
  return total
}

export function mean(values: ArrayLike<number>): number {
  return sum(values) / values.length
}

/** The first index of the maximum. */
export function argMax(values: ArrayLike<number>): number {
  let best = 0
  for (let index = 1; index < values.length; index++) if (values[index] > values[best]) best = index
  return best
}

export function logSumExp(values: ArrayLike<number>): number {
  const largest = values[argMax(values)]
  let total = 0
  for (let index = 0; index < values.length; index++) total += Math.exp(values[index] - largest)
  return largest + Math.log(total)
}

export function softmax(values: ArrayLike<number>): Float64Array {
  const normaliser = logSumExp(values)
  return Float64Array.from(values).map((value) => Math.exp(value - normaliser))
}

/** Interpolates between the ascending values; `fraction` is from 0 to 1. */
export function quantile(ascending: ArrayLike<number>, fraction: number): number {
  const position = fraction * (ascending.length - 1)
  const below = Math.floor(position)
  return ascending[below] + (position - below) * (ascending[Math.ceil(position)] - ascending[below])
}

export function median(values: ArrayLike<number>): number {
  return quantile(Float64Array.from(values).sort(), 0.5)
}
