// One device of a protocol, and the baseband samples of its transmissions.
import type { Random } from '../../../common/random.ts'
import { sum } from '../../../common/statistics.ts'
import { computeMovingAverage } from '../../sequences.ts'
import { addSignal, createZeroSignal, modulateFrequency, normalisePower, type Signal } from '../../signal.ts'
import { MODULATORS } from '../modulators.ts'
import { drawBits, type Field, type Protocol } from './protocol.ts'

/** A protocol with the tolerances and the identifier of one device. */
export function generateDevice(protocol: Protocol, random: Random): Protocol {
  return {
    ...protocol,
    unitSeconds: protocol.unitSeconds * Math.exp(protocol.clockTolerance * random.normal()),
    deviationHz: protocol.deviationHz * Math.exp(random.logUniform(0.005, 0.15) * random.normal()),
    messageFormats: protocol.messageFormats.map((fields) => redrawFields(fields, 'device', random)),
  }
}

const redrawFields = (fields: Field[], scope: Field['scope'], random: Random) =>
  fields.map((field) =>
    field.scope === scope
      ? { ...field, bits: drawBits(field.bits.length, field.probability, random) }
      : field,
  )

/** Alternating mark and space durations in units, from a mark. A duration may be 0. */
function encodeBits({ lineCode, widths }: Protocol, bits: number[]): number[] {
  let level = 0
  return bits.flatMap((bit) => {
    switch (lineCode) {
      case 'PWM':
        return [widths[bit], widths[1 - bit]]
      case 'PWM, fixed gap':
        return [widths[bit], 1]
      case 'PPM':
        return [1, widths[bit]]
      case 'NRZ':
        return [bit, 1 - bit]
      case 'RZ':
        return [bit, 2 - bit]
      case 'Manchester':
        return bit ? [1, 1] : [0, 1, 1, 0]
      case 'Differential':
        level ^= bit
        return level ? [1, 1] : [0, 1, 1, 0]
    }
  })
}

/** 1 in a mark and 0 in a space. `stretch`, in units, lengthens each mark at the expense of the next space. */
function sampleLevels(
  durations: number[],
  samplesPerUnit: number,
  stretch: number,
  jitter: number,
  random: Random,
) {
  const levels = new Float32Array(Math.ceil((sum(durations) + 1) * samplesPerUnit))
  const toSample = (time: number) =>
    Math.max(0, Math.round((time + jitter * random.normal()) * samplesPerUnit))
  for (let index = 0, time = 0, markStart = 0; index < durations.length; index += 2) {
    time += durations[index]
    if (durations[index + 1] === 0 && index + 2 < durations.length) continue
    if (time > markStart) levels.fill(1, toSample(markStart), toSample(time + stretch))
    markStart = time += durations[index + 1]
  }
  return levels
}

export interface Transmission {
  /** Of unit power while the carrier is on. */
  signal: Signal
  /** The first sample and the end of each packet. */
  packets: [number, number][]
  /** Of the main lobes, in cycles per sample. */
  bandwidth: number
}

export function getBandwidthHz({ modulation, unitSeconds, deviationHz }: Protocol): number {
  if (modulation === '2FSK') return 2 * deviationHz + 2 / unitSeconds
  return (modulation === 'OOK' ? 4 : 1.35) / unitSeconds
}

/** One message with its repeats. */
export function generateTransmission(device: Protocol, sampleRate: number, random: Random): Transmission {
  const { modulation, messageFormats, repeatRange } = device
  const samplesPerUnit = device.unitSeconds * sampleRate * (1 + 0.2 * device.clockTolerance * random.normal())
  const format = random.bernoulli(0.4) ? messageFormats[0] : random.choice(messageFormats)
  const bits = redrawFields(format, 'message', random).flatMap((field) => field.bits)
  const durations = [
    ...device.preamble,
    ...encodeBits(device, bits),
    ...(device.lineCode === 'PPM' ? [1, 0] : []),
  ]
  const stretch = modulation === 'OOK' ? random.logUniform(0.01, 0.12) * random.normal() : 0
  const jitter = random.logUniform(0.002, 0.03)
  // An oscillator settles after key-on, which pulls the frequency at the start of a packet.
  const settling = (random.bernoulli(0.3) ? random.normal() : 0) * 0.3 * (device.deviationHz / sampleRate)

  function modulatePacket(packetDurations: number[]): Signal {
    const keyed = sampleLevels(packetDurations, samplesPerUnit, stretch, jitter, random)
    const modulator = modulation === 'OOK' ? undefined : MODULATORS.get(modulation)
    if (modulator) {
      const waveform = { samplesPerSymbol: samplesPerUnit, rollOff: 0.35 }
      return normalisePower(modulator(waveform)(keyed.length, random))
    }
    const width = Math.max(1, Math.round(0.7 * device.smoothing * samplesPerUnit))
    const levels = width > 1 ? computeMovingAverage(computeMovingAverage(keyed, width), width) : keyed
    if (modulation === 'OOK') return { i: levels, q: new Float32Array(levels.length) }
    const deviation = device.deviationHz / sampleRate
    return modulateFrequency(
      levels.map(
        (level, index) => deviation * (2 * level - 1) + settling / (1 + index / (4 * samplesPerUnit)),
      ),
    )
  }

  const repeatCount = repeatRange[0] + random.integer(repeatRange[1] - repeatRange[0] + 1)
  const parts = Array.from({ length: repeatCount }, (_, index) =>
    modulatePacket(index === 0 ? [...device.leadIn, ...durations] : durations),
  )
  let start = 0
  const packets = parts.map(({ i: { length } }): [number, number] => {
    const packet: [number, number] = [start, start + length]
    start +=
      length + Math.round(device.gapUnits * samplesPerUnit * Math.exp(device.gapSpread * random.normal()))
    return packet
  })
  const signal = createZeroSignal(packets[repeatCount - 1][1])
  parts.forEach((part, index) => addSignal(signal, part, packets[index][0]))
  return { signal, packets, bandwidth: getBandwidthHz(device) / sampleRate }
}
