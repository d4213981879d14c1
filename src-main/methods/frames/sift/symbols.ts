// Operations on a few symbols that allocate nothing, since they run many times for every frame.
import type { Signal } from '../../../dsp/signal.ts'

export function computeSymbolEnergy({ i, q }: Signal): number {
  let energy = 1e-12
  for (let index = 0; index < i.length; index++) energy += i[index] * i[index] + q[index] * q[index]
  return energy
}

/** The variance of the power over its squared mean: 0 for a constant modulus, 1 for Gaussian noise. */
export function computeModulusDispersion({ i, q }: Signal): number {
  let [second, fourth] = [1e-12, 0]
  for (let index = 0; index < i.length; index++) {
    const power = i[index] * i[index] + q[index] * q[index]
    second += power
    fourth += power * power
  }
  return (i.length * fourth) / (second * second) - 1
}

export function projectToUnitModulus({ i, q }: Signal, output: Signal): void {
  for (let index = 0; index < i.length; index++) {
    const gain = 1 / Math.sqrt(i[index] * i[index] + q[index] * q[index] + 1e-12)
    output.i[index] = gain * i[index]
    output.q[index] = gain * q[index]
  }
}

/** Adds `sign` times the part of `source` that lies along the unit vector `axis`. */
export function addProjection(source: Signal, axis: Signal, sign: 1 | -1, output: Signal): void {
  const { i, q } = axis
  let [real, imaginary] = [0, 0]
  for (let index = 0; index < i.length; index++) {
    real += i[index] * source.i[index] + q[index] * source.q[index]
    imaginary += i[index] * source.q[index] - q[index] * source.i[index]
  }
  for (let index = 0; index < i.length; index++) {
    output.i[index] += sign * (real * i[index] - imaginary * q[index])
    output.q[index] += sign * (real * q[index] + imaginary * i[index])
  }
}
