// In-place operations on one frame: all of its I values, then all of its Q values.

export const NORMALISATIONS = ['rms', 'pooled-deviation'] as const
/** `digest` marks rows that are a backbone's extracted feature vectors, and are left as they are. */
export type Normalisation = (typeof NORMALISATIONS)[number] | 'digest'

/** `rms` gives unit mean power. A frame with no scale, or with a value that is not finite, becomes zeros. */
export function normaliseFrame(frame: Float32Array, kind: Normalisation = 'rms'): void {
  if (kind === 'digest') return
  let [total, energy] = [0, 0]
  for (let index = 0; index < frame.length; index++) {
    total += frame[index]
    energy += frame[index] * frame[index]
  }
  const square = energy / frame.length
  const gain = 1 / Math.sqrt(kind === 'rms' ? 2 * square : square - (total / frame.length) ** 2)
  if (gain > 0 && gain < Infinity) for (let index = 0; index < frame.length; index++) frame[index] *= gain
  else frame.fill(0)
}

/** Anticlockwise, in radians. */
export function rotateFrame(frame: Float32Array, angle: number): void {
  const length = frame.length / 2
  const cos = Math.cos(angle)
  const sin = Math.sin(angle)
  for (let index = 0; index < length; index++) {
    const i = frame[index]
    const q = frame[length + index]
    frame[index] = i * cos - q * sin
    frame[length + index] = i * sin + q * cos
  }
}

/** s(t) becomes s*(−t), which has the same power spectrum. */
export function reverseConjugate(frame: Float32Array): void {
  const length = frame.length / 2
  frame.subarray(0, length).reverse()
  frame.subarray(length).reverse()
  for (let index = length; index < frame.length; index++) frame[index] = -frame[index]
}

/** arg(Σs⁴)/4: the carrier phase, up to quarter turns. */
export function estimateFourthPowerPhase(i: Float32Array, q: Float32Array): number {
  let [real, imaginary] = [0, 0]
  for (let index = 0; index < i.length; index++) {
    const squareReal = i[index] ** 2 - q[index] ** 2
    const squareImaginary = 2 * i[index] * q[index]
    real += squareReal ** 2 - squareImaginary ** 2
    imaginary += 2 * squareReal * squareImaginary
  }
  return Math.atan2(imaginary, real) / 4
}

export function alignPhase(frame: Float32Array): void {
  const length = frame.length / 2
  rotateFrame(frame, -estimateFourthPowerPhase(frame.subarray(0, length), frame.subarray(length)))
}

/** Transposes each frame: from planes to I, Q pairs with `rows` = 2, and back with `rows` = the frame length. */
export function transposeFrames(frames: Float32Array, rows: number, columns: number): Float32Array {
  const result = new Float32Array(frames.length)
  for (let start = 0; start < frames.length; start += rows * columns) {
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        result[start + column * rows + row] = frames[start + row * columns + column]
      }
    }
  }
  return result
}

export const interleaveFrames = (frames: Float32Array, frameLength: number) =>
  transposeFrames(frames, 2, frameLength)
export const deinterleaveFrames = (pairs: Float32Array, frameLength: number) =>
  transposeFrames(pairs, frameLength, 2)
