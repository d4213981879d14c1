import type { SampleSource } from './types.ts'

const PROBE = { count: 8, samples: 512 }

/** Treats real samples that were stored as IQ (one part zero, or both equal) as real, so that only f ≥ 0 is analysed. */
export function detectRealSamples(source: SampleSource): SampleSource {
  if (!source.complex) return source
  let [ii, qq, iq, crossings, count] = [0, 0, 0, 0, 0]
  for (let probe = 0; probe < PROBE.count; probe++) {
    const values = source.read(Math.floor((probe * source.samples) / PROBE.count), PROBE.samples)
    for (let index = 2; index < values.length; index += 2, count++) {
      ii += values[index] ** 2
      qq += values[index + 1] ** 2
      iq += values[index] * values[index + 1]
      crossings += +((values[index] + values[index + 1]) * (values[index - 2] + values[index - 1]) < 0)
    }
  }
  // A unipolar signal, such as noise-free OOK at 0 Hz, is a baseband and no audio.
  const isReal = ii * qq - iq * iq < 1e-6 * (ii + qq) ** 2 && crossings > 0.01 * count
  return isReal
    ? { samples: source.samples, complex: false, read: (start, length) => source.read(start, length) }
    : source
}
