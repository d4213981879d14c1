// Ways to make a known frame into something that is no longer its class. None imitates a particular modulation.
import type { Random } from '../../../common/random.ts'

/** Changes `frame` in place; `other` is another frame of the batch. Both have unit power. */
type Distortion = (frame: Float32Array, other: Float32Array, random: Random) => void

/** A random curve of about unit deviation, straight between knots that are 4 to 32 samples apart. */
function generateSmoothNoise(length: number, random: Random): Float32Array {
  const spacing = 4 * 8 ** random.uniform()
  const start = random.uniform()
  const knots = random.normals(Math.ceil(length / spacing) + 2, 1.2)
  const curve = new Float32Array(length)
  for (let index = 0; index < length; index++) {
    const position = start + index / spacing
    const knot = position | 0
    const share = position - knot
    curve[index] = knots[knot] + share * share * (3 - 2 * share) * (knots[knot + 1] - knots[knot])
  }
  return curve
}

const applyPhaseDrift: Distortion = (frame, _, random) => {
  const length = frame.length / 2
  const depth = random.uniformRange(0.25, 1)
  const curve = generateSmoothNoise(length, random)
  for (let index = 0; index < length; index++) {
    const [cos, sin] = [Math.cos(depth * curve[index]), Math.sin(depth * curve[index])]
    const i = frame[index]
    frame[index] = i * cos - frame[length + index] * sin
    frame[length + index] = i * sin + frame[length + index] * cos
  }
}

const applyGainDrift: Distortion = (frame, _, random) => {
  const length = frame.length / 2
  const depth = random.uniformRange(0.25, 0.7)
  const curve = generateSmoothNoise(length, random)
  for (let index = 0; index < length; index++) {
    const gain = Math.exp(depth * curve[index])
    frame[index] *= gain
    frame[length + index] *= gain
  }
}

const addInterferer: Distortion = (frame, other, random) => {
  const gain = random.uniformRange(0.4, 1)
  for (let index = 0; index < frame.length; index++) frame[index] += gain * other[index]
}

const spliceFrames: Distortion = (frame, other, random) => {
  const length = frame.length / 2
  const cut = Math.round(random.uniformRange(0.3, 0.7) * length)
  for (const plane of [0, length]) frame.set(other.subarray(plane + cut, plane + length), plane + cut)
}

export const DISTORTIONS = [applyPhaseDrift, applyGainDrift, addInterferer, spliceFrames]
