import { Random } from '../../src-main/common/random.ts'
import type { SampleSource } from '../../src-main/dsp/types.ts'
import { createSampleSource } from './boxes.ts'

export const NOISE_KINDS = ['white', 'coloured', 'receiver'] as const

/**
 * - `coloured`: falls by 19 dB from the centre to the edges
 * - `receiver`: a passband that rolls off into its rounding to 8 bits, with a DC offset and a gain that drifts by 2 dB
 */
export function createNoiseSource(
  kind: (typeof NOISE_KINDS)[number],
  samples: number,
  seed: number,
): SampleSource {
  const values = new Random(seed, kind).normals(2 * samples, 0.02)
  if (kind === 'coloured')
    for (let index = 2; index < values.length; index++) values[index] += 0.8 * values[index - 2]
  if (kind === 'receiver') {
    for (let index = 0; index < values.length; index++) {
      const filtered = values[index] + (index + 2 < values.length ? values[index + 2] : 0)
      values[index] = Math.round(128 * (1 + 0.12 * Math.sin(index / 1e6)) * filtered + 2) / 128
    }
  }
  return createSampleSource(values)
}
