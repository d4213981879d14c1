import { squareSignal, type Signal } from '../signal.ts'

/** How well the phase lasts over `lag` samples: 1 for a carrier, keyed or not, and 0 for random data. */
export function measurePhaseCoherence({ i, q }: Signal, lag: number): number {
  let [real, imaginary, product] = [0, 0, 1e-30]
  for (let index = lag; index < i.length; index++) {
    const x = i[index] * i[index - lag] + q[index] * q[index - lag]
    const y = q[index] * i[index - lag] - i[index] * q[index - lag]
    real += x
    imaginary += y
    product += Math.sqrt(x * x + y * y)
  }
  return Math.hypot(real, imaginary) / product
}

/** Whether only the square of the signal has a carrier, as with BPSK and PAM. */
export function hasPhaseReversals(signal: Signal, lag: number): boolean {
  return measurePhaseCoherence(squareSignal(signal), lag) > measurePhaseCoherence(signal, lag) + 0.25
}
