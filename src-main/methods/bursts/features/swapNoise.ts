import type { Random } from '../../../common/random.ts'
import { BURST_FEATURE_COUNT } from './extractor.ts'

/** The lowest loss on held-out generated bursts, among fractions from 0 to 0.3. */
const SWAP_FRACTION = 0.1

/** Swap noise: copies a few features from the next row, in place, so that the network relies on no single feature. */
export function applySwapNoise(featureRows: Float32Array, random: Random): void {
  const originals = featureRows.slice()
  for (let swap = 0; swap < SWAP_FRACTION * featureRows.length; swap++) {
    const index = random.integer(featureRows.length)
    featureRows[index] = originals[(index + BURST_FEATURE_COUNT) % featureRows.length]
  }
}
