export interface SnrBands {
  /** In dB, ascending. Frames without an SNR are in one more band after these. */
  centres: number[]
  bandIndices: Uint8Array
}

const MAX_BANDS = 64

/** Bands of 1 dB, or wider where the SNRs span more than fit. Some may be empty. */
export function computeSnrBands(snrOfFrame: Float32Array, frames: Int32Array): SnrBands {
  let [low, high] = [Infinity, -Infinity]
  for (let index = 0; index < frames.length; index++) {
    const snr = snrOfFrame[frames[index]]
    if (!Number.isFinite(snr)) continue
    if (snr < low) low = snr
    if (snr > high) high = snr
  }
  const bandIndices = new Uint8Array(frames.length)
  if (low > high) return { centres: [], bandIndices }

  const width = Math.ceil((high - low + 1) / MAX_BANDS)
  const first = Math.round(low / width)
  const count = Math.round(high / width) - first + 1
  for (let index = 0; index < frames.length; index++) {
    const snr = snrOfFrame[frames[index]]
    bandIndices[index] = Number.isFinite(snr) ? Math.round(snr / width) - first : count
  }
  return { centres: Array.from({ length: count }, (_, band) => (first + band) * width), bandIndices }
}
