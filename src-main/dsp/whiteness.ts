/** An oversampled signal shows in the first few lags; more would only dilute it. */
export const WHITENESS_LAGS = 4
/** Gamma(4) passes this once in 2,000 draws. */
const MAX_CORRELATION = 13.9
/** In standard errors. The estimate's tail is short below and long above. */
const KURTOSIS_RANGE = [-2.9, 7]

/**
 * The Ljung–Box statistic of a frame (all I, then all Q), whose mean for white noise is WHITENESS_LAGS,
 * and its kurtosis in standard errors from a Gaussian's. Both are NaN for zeros and for non-finite samples.
 */
export function measureWhiteness(frame: Float32Array): { correlation: number; kurtosis: number } {
  const length = frame.length / 2
  let energy = 0
  let fourth = 0
  for (let index = 0; index < length; index++) {
    const power = frame[index] * frame[index] + frame[length + index] * frame[length + index]
    energy += power
    fourth += power * power
  }
  let sum = 0
  for (let lag = 1; lag <= WHITENESS_LAGS; lag++) {
    let real = 0
    let imaginary = 0
    for (let i = lag, q = length + lag; i < length; i++, q++) {
      real += frame[i] * frame[i - lag] + frame[q] * frame[q - lag]
      imaginary += frame[q] * frame[i - lag] - frame[i] * frame[q - lag]
    }
    sum += (real * real + imaginary * imaginary) / (length - lag)
  }
  return {
    correlation: (length * (length + 1) * sum) / energy ** 2,
    kurtosis: (((length * fourth) / energy ** 2 - 2) * Math.sqrt(length)) / 2,
  }
}

/**
 * Whether a frame is white Gaussian noise, at any gain. True for about 999 noise frames in 1,000.
 * Kurtosis tells noise from symbols at one sample each, which are white too. False for zeros, constants and NaN.
 */
export function isWhiteNoise(frame: Float32Array): boolean {
  const { correlation, kurtosis } = measureWhiteness(frame)
  return correlation < MAX_CORRELATION && kurtosis > KURTOSIS_RANGE[0] && kurtosis < KURTOSIS_RANGE[1]
}
