import { EYE_POINTS } from '../../../src-preload/contract/types/demodulation.ts'

const MAX_SWEEPS = 160

/** Sweeps of two symbol periods, around evenly spread symbols. `getValue` takes an offset in periods from a symbol's centre. */
export function sampleEyeDiagram(symbolCount: number, getValue: (symbol: number, offset: number) => number) {
  const sweepCount = Math.max(0, Math.min(MAX_SWEEPS, symbolCount - 2))
  return new Float32Array(sweepCount * EYE_POINTS).map((_, index) => {
    const symbol = 1 + Math.floor((Math.floor(index / EYE_POINTS) * (symbolCount - 2)) / sweepCount)
    return getValue(symbol, (2 * (index % EYE_POINTS)) / (EYE_POINTS - 1) - 1)
  })
}
