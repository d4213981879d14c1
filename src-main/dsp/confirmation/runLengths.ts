// A two-level slicer, and the clock of its run lengths.

/** Times, in samples, at which `values` cross `threshold` with hysteresis. The first edge is a rising one. */
export function findLevelCrossings(values: Float32Array, threshold: number, hysteresis: number): number[] {
  const edges: number[] = []
  const [high, low] = [threshold + hysteresis, threshold - hysteresis]
  let isHigh = false
  for (let index = 0; index < values.length; index++) {
    if (isHigh ? values[index] >= low : values[index] <= high) continue
    isHigh = !isHigh
    let before = index - 1
    while (before >= 0 && values[before] > threshold === isHigh) before--
    edges.push(before < 0 ? 0 : before + (threshold - values[before]) / (values[before + 1] - values[before]))
  }
  if (isHigh) edges.push(values.length)
  return edges
}

/** Halves the sample rate, with a two-sample mean. */
export function decimateByTwo(values: Float32Array): Float32Array {
  const halved = new Float32Array(values.length >> 1)
  for (let index = 0; index < halved.length; index++)
    halved[index] = 0.5 * (values[2 * index] + values[2 * index + 1])
  return halved
}

export interface Clock {
  period: number
  /** The mean of cos(2π · run length / period) without the duty-cycle bias: 1 for exact multiples. */
  coherence: number
}

const MAX_FITTED_RUNS = 100
const MAX_RUN_SYMBOLS = 12.5
const MAX_BIAS_RADIANS = 2.2

/** Fits run length = k · period ± bias, where the bias lengthens high runs and shortens low ones. */
export function fitRunLengthClock(edges: number[]): Clock {
  const first = 1 + 2 * Math.max(0, (edges.length - MAX_FITTED_RUNS) >> 2)
  const runs = edges
    .slice(first + 1, first + 1 + MAX_FITTED_RUNS)
    .map((edge, index) => edge - edges[first + index])
  const [shortLow, shortHigh] = [0, 1].map((level) => {
    const sorted = runs.filter((_, index) => index % 2 === level).sort((a, b) => a - b)
    return sorted[Math.floor(0.15 * sorted.length)]
  })
  const evaluate = (period: number) => {
    let [real, imaginary, count] = [0, 0, 0]
    for (let index = 0; index < runs.length; index++) {
      const symbols = runs[index] / period
      if (symbols > MAX_RUN_SYMBOLS) continue
      count++
      if (symbols < 0.45) continue
      real += Math.cos(2 * Math.PI * symbols)
      imaginary += (index % 2 ? 1 : -1) * Math.sin(2 * Math.PI * symbols)
    }
    const bias = Math.max(-MAX_BIAS_RADIANS, Math.min(MAX_BIAS_RADIANS, Math.atan2(imaginary, real)))
    const coherence =
      (real * Math.cos(bias) + imaginary * Math.sin(bias)) / Math.max(count, 0.7 * runs.length)
    // Of two fits, the one that needs less bias is the likelier.
    return { period, coherence, merit: coherence - 0.04 * Math.abs(bias), bias: bias / (2 * Math.PI) }
  }
  const shortest = Math.min(shortLow, shortHigh)
  let best = { period: shortest, coherence: 0, merit: 0, bias: 0 }
  for (let period = 0.8 * shortest; period < 1.65 * shortest; period *= 1.02) {
    const fit = evaluate(period)
    if (fit.merit > best.merit) best = fit
  }
  let [time, symbols] = [0, 0]
  runs.forEach((run, index) => {
    const unbiased = run - (index % 2 ? 1 : -1) * best.bias * best.period
    const count = Math.round(unbiased / best.period)
    if (count > MAX_RUN_SYMBOLS || Math.abs(unbiased / best.period - count) > 0.3) return
    time += unbiased
    symbols += count
  })
  return { period: symbols ? time / symbols : best.period, coherence: best.coherence }
}
