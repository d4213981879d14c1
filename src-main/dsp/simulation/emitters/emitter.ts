import type { Random } from '../../../common/random.ts'
import type { Signal } from '../../signal.ts'

/**
 * One transmitter, drawn from a family. Its unit of time is the symbol; for analogue signals that is one period of
 * the highest audio frequency, and for OFDM the reciprocal of its bandwidth.
 */
export interface Emitter {
  /** Of its main lobes, in symbol rates. */
  bandwidth: number
  /** Whether it has sidelobes well beyond that, as rectangular pulses do. */
  hasSidelobes: boolean
  /** False where its unit of time is not a symbol that could be measured. */
  clocked: boolean
  send(length: number, samplesPerSymbol: number): Signal
}

export type EmitterFactory = (random: Random) => Emitter
