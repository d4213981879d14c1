// Signatures of generated protocols. The boxes are the true ones, with the errors that a detector makes.
import { Random } from '../../src-main/common/random.ts'
import { argMax } from '../../src-main/common/statistics.ts'
import { createSignalSource } from '../../src-main/dsp/measurement/channelise.ts'
import { analyseBurst } from '../../src-main/dsp/measurement/measure.ts'
import { renderCapture } from '../../src-main/dsp/simulation/protocols/capture.ts'
import {
  generateProtocol,
  generateSiblingProtocol,
  type Protocol,
} from '../../src-main/dsp/simulation/protocols/protocol.ts'
import { generateDevice, getBandwidthHz } from '../../src-main/dsp/simulation/protocols/transmitter.ts'
import { computeSignatures } from '../../src-main/methods/signalTypes/extraction.ts'
import type { Box } from '../../src-preload/contract/types/bursts.ts'
import type { Signature } from '../../src-preload/contract/types/signalTypes.ts'
import { getBoxEnd } from '../../src-preload/shared/tuning.ts'

export const CAPTURES_PER_PROTOCOL = 4
/** The types that a burst is told from. */
export const LIBRARY_SIZE = 20
const SIBLING_RATE = 0.15
/** Otherwise a capture is of the same device as the one before. */
const NEW_DEVICE_RATE = 0.6
const MODULATION_ERROR_RATE = 0.1
const MIN_SLICER_SNR_DB = 16

const setBoxRange = (box: Box, start: number, end: number): Box => ({
  ...box,
  sampleStart: Math.round(start),
  sampleCount: Math.round(end - start),
})

function drawBoxes(packets: Box[], device: Protocol, samplesPerUnit: number, random: Random): Box[] {
  // Fading, a collision or the end of a capture loses repeats, or part of one.
  const received = random.bernoulli(0.2) ? packets.slice(random.integer(packets.length)) : packets
  const isJoined = device.gapUnits < (device.modulation === 'OOK' ? random.logUniform(10, 100) : 2)
  const boxes = isJoined
    ? [setBoxRange(received[0], received[0].sampleStart, getBoxEnd(received[received.length - 1]))]
    : received
  const { lower, upper } = packets[0]
  const deviation = (device.deviationHz * device.unitSeconds) / samplesPerUnit
  const isOneTone = device.modulation === '2FSK' && deviation * samplesPerUnit > 3 && random.bernoulli(0.03)
  const halfWidth = (isOneTone ? 1 / samplesPerUnit : (upper - lower) / 2) * random.logUniform(0.85, 1.4)
  const centre =
    (upper + lower) / 2 +
    (isOneTone ? random.choice([-deviation, deviation]) : 0) +
    0.05 * halfWidth * random.normal()
  return boxes.map((box, index) => {
    const lostFraction =
      index === 0 && random.bernoulli(0.1)
        ? 0.3 * random.uniform() * (packets[0].sampleCount / box.sampleCount)
        : 0
    const start = box.sampleStart + lostFraction * box.sampleCount - samplesPerUnit * random.uniform()
    return {
      ...setBoxRange(box, start, getBoxEnd(box) + samplesPerUnit * random.uniform()),
      lower: Math.max(-0.5, centre - halfWidth),
      upper: Math.min(0.5, centre + halfWidth),
    }
  })
}

function generateSignature(device: Protocol, random: Random): Signature {
  const oversampling = random.uniformRange(1.8, 4)
  const sampleRate = getBandwidthHz(device) * oversampling
  const samplesPerUnit = sampleRate * device.unitSeconds
  const inBandSnrDb = random.uniformRange(12, 40)
  const settings = {
    sampleRate,
    centre: random.uniformRange(-0.1, 0.1),
    snrDb: inBandSnrDb - 10 * Math.log10(oversampling),
    amplitude: random.logUniform(0.05, 1.5),
    margin: Math.ceil(40 * samplesPerUnit),
  }
  const { signal, packets } = renderCapture(device, settings, random)
  const source = createSignalSource(signal)
  const isKeyed = device.modulation === 'OOK' || device.modulation === '2FSK'
  const bursts = drawBoxes(packets, device, samplesPerUnit, random).map((box) => ({
    box,
    verdict: random.bernoulli(MODULATION_ERROR_RATE) ? ('unknown' as const) : ('known' as const),
    label: device.modulation,
    // A strong keyed burst takes its timing from the slicer, so measuring it would only cost time.
    measurements:
      isKeyed && inBandSnrDb > MIN_SLICER_SNR_DB
        ? {
            centre: (box.lower + box.upper) / 2,
            bandwidth: box.upper - box.lower,
            symbolRate: null,
            snrDb: inBandSnrDb,
          }
        : analyseBurst(source, box),
  }))
  return computeSignatures(source, sampleRate, bursts)[argMax(bursts.map(({ box }) => box.sampleCount))]
}

/** One signature from each of several captures of one protocol. Some odd seeds give a sibling of the seed before. */
export function generateProtocolSignatures(seed: number): Signature[] {
  const random = new Random(seed, 'signal type captures')
  const protocol =
    seed % 2 === 1 && random.bernoulli(SIBLING_RATE)
      ? generateSiblingProtocol(generateProtocol(new Random(seed - 1, 'signal type protocol')), random)
      : generateProtocol(new Random(seed, 'signal type protocol'))
  let device = generateDevice(protocol, random)
  return Array.from({ length: CAPTURES_PER_PROTOCOL }, () => {
    if (random.bernoulli(NEW_DEVICE_RATE)) device = generateDevice(protocol, random)
    return generateSignature(device, random)
  })
}

/** The `count` captures after the held-out one, cyclically. */
export const selectOtherCaptures = <Capture>(captures: Capture[], heldOut: number, count: number) =>
  [...captures, ...captures].slice(heldOut + 1, heldOut + 1 + count)
