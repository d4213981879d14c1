// The off-air ISM captures, scanned as the product scans them.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Random } from '../../../src-main/common/random.ts'
import { argMax } from '../../../src-main/common/statistics.ts'
import { detectBursts } from '../../../src-main/dsp/detection/detect.ts'
import { createSignalSource, extractChannel } from '../../../src-main/dsp/measurement/channelise.ts'
import {
  applyGain,
  computeMeanPower,
  createZeroSignal,
  shiftFrequency,
} from '../../../src-main/dsp/signal.ts'
import type { SampleSource } from '../../../src-main/dsp/types.ts'
import { getStarterModelPath } from '../../../src-main/methods/bursts/starterModel.ts'
import { computeSignatures } from '../../../src-main/methods/signalTypes/extraction.ts'
import type { ClassifiedBurst } from '../../../src-main/methods/signalTypes/signature.ts'
import type { Box } from '../../../src-preload/contract/types/bursts.ts'
import type { Signature } from '../../../src-preload/contract/types/signalTypes.ts'
import { getBoxEnd } from '../../../src-preload/shared/tuning.ts'
import { classifyBoxes } from '../bursts/scenes.ts'

export interface ManifestRow {
  path: string
  signalType: string
  sampleRate: number
  packetStart: number
}

export interface ScannedCapture {
  signatures: Signature[]
  /** The burst that rtl_433 decoded; −1 if no box covers it. */
  packetIndex: number
}

const MAX_RETUNING_HZ = 8e3
const PACKET_WINDOW_SECONDS = 0.05

export const readManifest = (directory: string) =>
  JSON.parse(readFileSync(join(directory, 'manifest.json'), 'utf8')) as ManifestRow[]

/** If `isPerturbed`, retuned by up to ±8 kHz and rescaled by −20 to +6 dB. */
export function readCapture(directory: string, row: ManifestRow, isPerturbed: boolean): SampleSource {
  const bytes = readFileSync(join(directory, row.path))
  const signal = createZeroSignal(bytes.length >> 1)
  for (let index = 0; index < signal.i.length; index++) {
    signal.i[index] = bytes[2 * index] / 127.5 - 1
    signal.q[index] = bytes[2 * index + 1] / 127.5 - 1
  }
  if (isPerturbed) {
    const random = new Random('perturbation', row.path)
    shiftFrequency(signal, random.uniformRange(-MAX_RETUNING_HZ, MAX_RETUNING_HZ) / row.sampleRate)
    applyGain(signal, random.logUniform(0.1, 2))
  }
  return createSignalSource(signal)
}

/** The box with the most energy in the 50 ms after the decoder's packet start. */
export function findPacketIndex(source: SampleSource, row: ManifestRow, boxes: Box[]): number {
  const energies = boxes.map((box) => {
    const start = Math.max(box.sampleStart, row.packetStart)
    const count = Math.min(getBoxEnd(box), row.packetStart + PACKET_WINDOW_SECONDS * row.sampleRate) - start
    if (count <= 0) return 0
    const [width, centre] = [box.upper - box.lower, (box.upper + box.lower) / 2]
    const channel = { start, length: Math.ceil(count * 2 * width), rate: 2 * width, centre }
    return count * computeMeanPower(extractChannel(source, channel, width))
  })
  return energies.some((energy) => energy > 0) ? argMax(energies) : -1
}

export function classifyCapture(source: SampleSource): ClassifiedBurst[] {
  const boxes = detectBursts(source)
  return classifyBoxes(getStarterModelPath(), source, boxes).map(
    ({ verdict, label, measurements }, index) => ({
      box: boxes[index],
      verdict,
      label,
      measurements,
    }),
  )
}

export function scanCapture(directory: string, row: ManifestRow, isPerturbed: boolean): ScannedCapture {
  const source = readCapture(directory, row, isPerturbed)
  const bursts = classifyCapture(source)
  return {
    signatures: computeSignatures(source, row.sampleRate, bursts),
    packetIndex: findPacketIndex(
      source,
      row,
      bursts.map(({ box }) => box),
    ),
  }
}
