// A transmission as an inexpensive receiver records it.
import type { Box } from '../../../../src-preload/contract/types/bursts.ts'
import type { Random } from '../../../common/random.ts'
import { addSignal, applyGain, interleaveIq, shiftFrequency, type Signal } from '../../signal.ts'
import type { Protocol } from './protocol.ts'
import { generateTransmission } from './transmitter.ts'

export interface CaptureSettings {
  sampleRate: number
  /** In cycles per sample. */
  centre: number
  /** The carrier's power over the noise power in the whole band. */
  snrDb: number
  /** The carrier's amplitude; the converter clips at 1. */
  amplitude: number
  /** Samples of noise before and after the transmission. */
  margin: number
}

/** The samples, and the true box of each packet. */
export function renderCapture(
  device: Protocol,
  { sampleRate, centre, snrDb, amplitude, margin }: CaptureSettings,
  random: Random,
): { signal: Signal; packets: Box[] } {
  const transmission = generateTransmission(device, sampleRate, random)
  const length = transmission.signal.i.length + 2 * margin
  const deviation = amplitude * Math.sqrt(10 ** (-snrDb / 10) / 2)
  const signal = addSignal(
    { i: random.normals(length, deviation), q: random.normals(length, deviation) },
    applyGain(shiftFrequency(transmission.signal, centre, random.uniformRange(0, 2 * Math.PI)), amplitude),
    margin,
  )
  for (const values of [signal.i, signal.q])
    for (let index = 0; index < length; index++) values[index] = Math.max(-1, Math.min(1, values[index]))
  return {
    signal,
    packets: transmission.packets.map(([start, end]) => ({
      sampleStart: margin + start,
      sampleCount: end - start,
      lower: Math.max(-0.5, centre - transmission.bandwidth / 2),
      upper: Math.min(0.5, centre + transmission.bandwidth / 2),
    })),
  }
}

export const encodeCu8 = (signal: Signal) =>
  Uint8Array.from(interleaveIq(signal), (value) =>
    Math.max(0, Math.min(255, Math.round(127.5 * (value + 1)))),
  )
