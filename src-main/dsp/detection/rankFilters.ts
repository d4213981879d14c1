// One-dimensional running and morphological filters.

export function computeRunningMean(values: Float64Array, halfWidth: number): Float64Array {
  const totals = new Float64Array(values.length + 1)
  const result = new Float64Array(values.length)
  for (let index = 0; index < values.length; index++) totals[index + 1] = totals[index] + values[index]
  for (let index = 0; index < values.length; index++) {
    const [from, to] = [Math.max(0, index - halfWidth), Math.min(values.length, index + halfWidth + 1)]
    result[index] = (totals[to] - totals[from]) / (to - from)
  }
  return result
}

export function computeRunningMedian(values: Float32Array, halfWidth: number): Float32Array {
  const window = new Float32Array(2 * halfWidth + 1)
  return values.map((_, centre) => {
    for (let index = 0; index < window.length; index++)
      window[index] = values[(centre + index - halfWidth + values.length) % values.length]
    return window.sort()[halfWidth]
  })
}

/** Makes each value the least of itself and the `width` − 1 after it, by doubling the width. */
function erode(values: Float32Array, width: number): Float32Array {
  for (let covered = 1; covered < width; covered *= 2) {
    const step = Math.min(covered, width - covered)
    for (let index = 0; index < values.length - step; index++)
      values[index] = Math.min(values[index], values[index + step])
  }
  return values
}

/** Circular grey-scale opening: removes every peak narrower than `width`. */
export function applyMorphologicalOpening(values: Float32Array, width: number): Float32Array {
  const { length } = values
  const unrolled = new Float32Array(length + 2 * width - 2).map(
    (_, index) => values[(index + length - width + 1) % length],
  )
  const negated = (row: Float32Array) => row.map((value) => -value)
  return negated(erode(negated(erode(unrolled, width)), width).subarray(0, length))
}

/** The half-open index ranges in which `predicate` is true. */
export function findTrueRuns(length: number, predicate: (index: number) => boolean): [number, number][] {
  const runs: [number, number][] = []
  for (let index = 0, first = -1; index <= length; index++) {
    const inside = index < length && predicate(index)
    if (inside && first < 0) first = index
    if (!inside && first >= 0) {
      runs.push([first, index])
      first = -1
    }
  }
  return runs
}
