// Per-frame statistics that respond to the direction of time and to absolute phase, beside some that respond to neither.

const LAGS = [1, 2, 4, 8, 16, 64, 256]
const SEGMENT_COUNT = 4
/** The features start with the real and imaginary part of the mean of sᵏ, for each of these orders. */
export const MOMENT_ORDERS = [1, 2, 4]

const divideOrZero = (part: number, whole: number) => (whole > 0 ? part / whole : 0)

function computeMoments(i: Float32Array, q: Float32Array): number[] {
  const sums = new Float64Array(7)
  for (let index = 0; index < i.length; index++) {
    const [real, imaginary] = [i[index] ** 2 - q[index] ** 2, 2 * i[index] * q[index]]
    sums[0] += i[index]
    sums[1] += q[index]
    sums[2] += real
    sums[3] += imaginary
    sums[4] += real ** 2 - imaginary ** 2
    sums[5] += 2 * real * imaginary
    sums[6] += real ** 2 + imaginary ** 2
  }
  return Array.from(sums, (sum) => sum / i.length)
}

/** The mean of s[n + lag] s*[n] over [start, end). */
function computeAutocorrelation(
  i: Float32Array,
  q: Float32Array,
  lag: number,
  start: number,
  end: number,
): number[] {
  let [real, imaginary] = [0, 0]
  for (let index = start; index + lag < end; index++) {
    real += i[index + lag] * i[index] + q[index + lag] * q[index]
    imaginary += q[index + lag] * i[index] - i[index + lag] * q[index]
  }
  return [real / (end - start), imaginary / (end - start)]
}

/** The second difference of phase, whose angle is the chirp rate, and the size and skew of the changes in power. */
function computeLagFeatures(i: Float32Array, q: Float32Array, lag: number): number[] {
  let [real, imaginary, weight, squares, cubes] = [0, 0, 0, 0, 0]
  const count = i.length - 2 * lag
  for (let first = 0; first < count; first++) {
    const middle = first + lag
    const last = middle + lag
    const outerReal = i[last] * i[first] - q[last] * q[first]
    const outerImaginary = i[last] * q[first] + q[last] * i[first]
    const innerReal = i[middle] ** 2 - q[middle] ** 2
    const innerImaginary = 2 * i[middle] * q[middle]
    real += outerReal * innerReal + outerImaginary * innerImaginary
    imaginary += outerImaginary * innerReal - outerReal * innerImaginary
    const power = i[middle] ** 2 + q[middle] ** 2
    weight += power * Math.sqrt(outerReal ** 2 + outerImaginary ** 2)
    const change = power - i[first] ** 2 - q[first] ** 2
    squares += change * change
    cubes += change * change * change
  }
  return [divideOrZero(real, weight), divideOrZero(imaginary, weight), squares / count, cubes / count]
}

/** `frame` is normalised, and laid out as in a FrameSource. */
export function computeSymmetryFeatures(frame: Float32Array): number[] {
  const length = frame.length / 2
  const [i, q] = [frame.subarray(0, length), frame.subarray(length)]
  const getSegmentStart = (segment: number) => Math.floor((segment * length) / SEGMENT_COUNT)
  return [
    ...computeMoments(i, q),
    ...LAGS.filter((lag) => 4 * lag <= length).flatMap((lag) => [
      ...computeAutocorrelation(i, q, lag, 0, length),
      ...computeLagFeatures(i, q, lag),
    ]),
    ...Array.from({ length: SEGMENT_COUNT }, (_, segment) =>
      computeAutocorrelation(i, q, 1, getSegmentStart(segment), getSegmentStart(segment + 1)),
    ).flat(),
  ]
}
