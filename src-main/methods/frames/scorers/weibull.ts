import { logSumExp, mean } from '../../../common/statistics.ts'

export interface Weibull {
  shape: number
  scale: number
}

const MAX_SHAPE = 1e12

/**
 * The maximum-likelihood fit to positive values. It works on logarithms, because OpenMax's shift drives the shape
 * into the hundreds of thousands. Equal values give a step at that value.
 */
export function fitWeibull(values: ArrayLike<number>): Weibull {
  const centre = mean(Array.from(values, Math.log))
  const logarithms = Array.from(values, (value) => Math.log(value) - centre)
  const logTotal = (shape: number) => logSumExp(logarithms.map((logarithm) => shape * logarithm))
  // Σ tᵏ ln t / Σ tᵏ − 1/k − mean(ln t) rises with k, so bisection finds its one root.
  const slope = (shape: number) => {
    const total = logTotal(shape)
    return logarithms.reduce(
      (sum, logarithm) => sum + logarithm * Math.exp(shape * logarithm - total),
      -1 / shape,
    )
  }
  let [low, high] = [1e-3, MAX_SHAPE]
  for (let round = 0; round < 60; round++) {
    const middle = Math.sqrt(low * high)
    if (slope(middle) < 0) low = middle
    else high = middle
  }
  return { shape: high, scale: Math.exp(centre + (logTotal(high) - Math.log(values.length)) / high) }
}

export function computeWeibullCdf({ shape, scale }: Weibull, value: number): number {
  return value > 0 ? -Math.expm1(-Math.exp(shape * Math.log(value / scale))) : 0
}
