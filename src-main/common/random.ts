/** A seeded stream of random numbers (sfc32). Streams with different keys are independent. */
export class Random {
  private readonly state = new Int32Array([0x243f6a88, 0x85a308d3, 0x13198a2e, 1])
  private spareNormal = NaN

  /** Keys are integers or names, such as `new Random(seed, 'split', className)`. */
  constructor(...keys: (number | string)[]) {
    const text = keys.join('\0')
    for (let index = 0; index < text.length; index++) {
      this.state[0] ^= Math.imul(text.charCodeAt(index) + 1, 0x9e3779b1)
      this.uniform()
    }
    for (let round = 0; round < 12; round++) this.uniform()
  }

  /** In [0, 1). */
  uniform(): number {
    const { state } = this
    const sum = (state[0] + state[1] + state[3]++) | 0
    state[0] = state[1] ^ (state[1] >>> 9)
    state[1] = state[2] + (state[2] << 3)
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + sum
    return (sum >>> 0) / 2 ** 32
  }

  uniformRange(low: number, high: number): number {
    return low + (high - low) * this.uniform()
  }

  /** Log-uniform between `low` and `high`. */
  logUniform(low: number, high: number): number {
    return low * (high / low) ** this.uniform()
  }

  bernoulli(probability: number): boolean {
    return this.uniform() < probability
  }

  /** An integer from 0 to `count` − 1. */
  integer(count: number): number {
    return Math.floor(this.uniform() * count)
  }

  choice<T>(items: ArrayLike<T>): T {
    return items[this.integer(items.length)]
  }

  /** Zero mean, unit variance, by the polar method. */
  normal(): number {
    const spare = this.spareNormal
    this.spareNormal = NaN
    if (!Number.isNaN(spare)) return spare
    for (;;) {
      const x = 2 * this.uniform() - 1
      const y = 2 * this.uniform() - 1
      const square = x * x + y * y
      if (square >= 1 || square === 0) continue
      const scale = Math.sqrt((-2 * Math.log(square)) / square)
      this.spareNormal = y * scale
      return x * scale
    }
  }

  normals(count: number, deviation = 1): Float32Array {
    const values = new Float32Array(count)
    for (let index = 0; index < count; index++) values[index] = deviation * this.normal()
    return values
  }

  /** Shuffles in place. */
  shuffle<T extends { length: number; [index: number]: unknown }>(items: T): T {
    for (let index = items.length - 1; index > 0; index--) {
      const other = this.integer(index + 1)
      const moved = items[index]
      items[index] = items[other]
      items[other] = moved
    }
    return items
  }
}
