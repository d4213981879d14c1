// How regularly the symbols are spaced. The empirical characteristic function, the mean of cos(ω · z), peaks where
// ω lies on the reciprocal of a constellation's grid, whatever that grid is and however it is turned.
import { createZeroSignal, type Signal } from '../../../dsp/signal.ts'
import type { BlindReceiver } from './receiver.ts'

/** |ω| runs from 4 to 19 times this step, which covers spacings from 2.2 down to 0.47 of the RMS amplitude. */
const RADIUS_STEP = 0.7
export const LATTICE_RADII = 16
/** Over half a turn. */
const DIRECTIONS = 28
/** In symbols, either side of the estimated timing, which is rough for so few symbols. */
const TIMING_OFFSETS = [-0.05, 0.05]
/** Longer frames are read in blocks, over which a carrier offset turns the symbols little. */
const BLOCK_SYMBOLS = 16

const COSINES = Float64Array.from({ length: DIRECTIONS }, (_, index) =>
  Math.cos((Math.PI * index) / DIRECTIONS),
)
const SINES = Float64Array.from({ length: DIRECTIONS }, (_, index) =>
  Math.sin((Math.PI * index) / DIRECTIONS),
)

export class LatticeMeter {
  private readonly symbols: Signal
  private readonly sums = new Float64Array(DIRECTIONS * LATTICE_RADII)
  private readonly best = new Float64Array(LATTICE_RADII)
  private readonly receiver: BlindReceiver

  constructor(receiver: BlindReceiver) {
    this.receiver = receiver
    this.symbols = createZeroSignal(receiver.peakSymbols.i.length)
  }

  /** For each radius, the strongest response of two directions at right angles, from 0 to 2. */
  measure(output: Float32Array): void {
    const { receiver, sums, best } = this
    const count = this.symbols.i.length
    const blocks = Math.max(1, Math.round(count / BLOCK_SYMBOLS))
    const size = Math.floor(count / blocks)
    output.fill(0)
    for (let block = 0; block < blocks; block++) {
      best.fill(0)
      for (const offset of TIMING_OFFSETS) {
        this.accumulate(
          receiver.sample(receiver.peakTiming + offset * receiver.clock.period, this.symbols),
          block * size,
          size,
        )
        const half = sums.length / 2
        for (let index = 0; index < half; index++) {
          const response = sums[index] * sums[index] + sums[index + half] * sums[index + half]
          if (response > best[index % LATTICE_RADII]) best[index % LATTICE_RADII] = response
        }
      }
      for (let radius = 0; radius < LATTICE_RADII; radius++)
        output[radius] += best[radius] / (size * size * blocks)
    }
  }

  private accumulate({ i, q }: Signal, start: number, size: number): void {
    const { sums } = this
    let energy = 1e-12
    for (let index = start; index < start + size; index++) energy += i[index] * i[index] + q[index] * q[index]
    const scale = RADIUS_STEP * Math.sqrt(size / energy)
    sums.fill(0)
    for (let index = start; index < start + size; index++) {
      for (let direction = 0; direction < DIRECTIONS; direction++) {
        const first = Math.cos(scale * (i[index] * COSINES[direction] + q[index] * SINES[direction]))
        // Chebyshev's recurrence gives every radius from one cosine. Even and odd ones advance side by side.
        const second = 2 * first * first - 1
        let earlierEven = second
        let earlierOdd = 2 * first * second - first
        let even = 2 * second * second - 1
        let odd = 2 * first * even - earlierOdd
        for (let to = direction * LATTICE_RADII, end = to + LATTICE_RADII; to < end; to += 2) {
          sums[to] += even
          sums[to + 1] += odd
          const nextEven = 2 * second * even - earlierEven
          const nextOdd = 2 * second * odd - earlierOdd
          earlierEven = even
          earlierOdd = odd
          even = nextEven
          odd = nextOdd
        }
      }
    }
  }
}
