// Row-major matrices in one Float32Array.

export function concatFloat32(parts: Float32Array[]): Float32Array {
  const result = new Float32Array(parts.reduce((size, part) => size + part.length, 0))
  let offset = 0
  for (const part of parts) {
    result.set(part, offset)
    offset += part.length
  }
  return result
}

/** A view, not a copy. */
export function getRow(values: Float32Array, width: number, row: number): Float32Array {
  return values.subarray(row * width, (row + 1) * width)
}

/** Views, not copies. */
export function splitRows(values: Float32Array, width: number): Float32Array[] {
  return Array.from({ length: values.length / width }, (_, row) => getRow(values, width, row))
}

export function selectMatrixRows(values: Float32Array, width: number, rows: ArrayLike<number>): Float32Array {
  const picked = new Float32Array(rows.length * width)
  for (let index = 0; index < rows.length; index++)
    picked.set(getRow(values, width, rows[index]), index * width)
  return picked
}

export function computeMeanRow(values: Float32Array, width: number): Float32Array {
  const total = new Float64Array(width)
  for (let start = 0; start < values.length; start += width) {
    for (let column = 0; column < width; column++) total[column] += values[start + column]
  }
  return Float32Array.from(total, (sum) => (sum * width) / values.length)
}

/** For each label from 0 to `count` − 1, the indices at which it occurs. */
export function groupIndicesByLabel(labels: ArrayLike<number>, count: number): number[][] {
  const indices = Array.from({ length: count }, (): number[] => [])
  for (let index = 0; index < labels.length; index++) indices[labels[index]]?.push(index)
  return indices
}
