import type { Modulation } from '../../../src-preload/contract/types/demodulation.ts'
import type { Signal } from '../signal.ts'
import type { Levels } from './levels.ts'

/** What a synchronous receiver makes of one interval of carrier. */
export interface ReceivedSymbols {
  modulation: Modulation
  /** The symbol centres, in samples of the receiver's input. */
  times: Float64Array
  /** Indices of levels, tones or phases, in ascending order. */
  symbols: Uint8Array
  /** For each symbol: 0 at its ideal value, and 1 at a decision boundary. */
  errors: Float32Array
  /** The reciprocal of the RMS error. */
  margin: number
  /** Of amplitude or frequency. */
  levels?: Levels
  constellation?: Signal
  /** The decision variable at `offset` samples from a symbol's centre. */
  getEyeValue(symbol: number, offset: number): number
}

export const MIN_SYMBOLS = 32

/** Values without structure reach a margin of √3, and by chance somewhat more where they are few. */
export const isSignificant = ({ margin, symbols }: ReceivedSymbols) =>
  symbols.length >= MIN_SYMBOLS && margin > 1.9 + 7 / Math.sqrt(symbols.length)
