import { concatFloat32 } from '../../../common/rows.ts'
import { normalisePower, computeKurtosis, frameToSignal } from '../../../dsp/signal.ts'
import { fitSymbolGrid } from './constellation.ts'
import { BlindDemodulator } from './demodulator.ts'

/** Minimum carrier coherence for a linear, square or 8-PSK constellation to be significant. */
const MIN_COHERENCE = { line: 0.75, grid: 0.25, ring: 0.35 }
/** Below this the envelope is constant, as in FSK, and there is no constellation to find. */
const CONSTANT_ENVELOPE_KURTOSIS = 1.06

/** The symbols of an unpadded frame in the natural placement, laid out as a frame. Null if no constellation is detected. */
export function recoverConstellationSymbols(frame: Float32Array): Float32Array | null {
  const signal = normalisePower(frameToSignal(frame.slice()))
  if (!(computeKurtosis(signal) > CONSTANT_ENVELOPE_KURTOSIS)) return null
  const demodulator = new BlindDemodulator(signal)
  const [line, grid, ring] = [
    fitSymbolGrid(demodulator, 1),
    fitSymbolGrid(demodulator, 2),
    demodulator.recoverCarrier(demodulator.equalised, 8),
  ]
  const [locked] = [
    line.coherence > MIN_COHERENCE.line && line,
    grid.coherence > MIN_COHERENCE.grid && grid,
    ring.coherence > MIN_COHERENCE.ring && ring,
  ].filter((one) => one !== false)
  return locked ? concatFloat32([locked.symbols.i, locked.symbols.q]) : null
}
