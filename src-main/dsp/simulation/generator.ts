import type { GeneratorSettings, Impairments } from '../../../src-preload/contract/types/generator.ts'
import { InputError } from '../../common/errors.ts'
import type { FrameIndex } from '../../common/frames.ts'
import { Random } from '../../common/random.ts'
import { normaliseModulationName } from '../modulationNames.ts'
import { applyGain, computeMeanPower, shiftFrequency, type Signal } from '../signal.ts'
import { MODULATORS, NOISE, type Modulator } from './modulators.ts'
import {
  addNoise,
  DIRECT_PATH,
  getRequiredInputLength,
  applyMultipath,
  drawRicianPaths,
} from './multipath.ts'

export const GENERATOR_CLASSES = [...MODULATORS.keys()]

/** RadioML 2016's waveform and offsets: 500 Hz and 50 Hz at 200 kS/s. */
export const GENERATOR_DEFAULTS: GeneratorSettings = {
  classes: GENERATOR_CLASSES.filter((name) => name !== NOISE),
  frames: 32_000,
  frameLength: 128,
  snrs: [12, 14, 16, 18],
  seed: 1,
  samplesPerSymbol: 8,
  rollOff: 0.35,
  multipath: true,
  carrierOffset: 0.0025,
  clockOffsetPpm: 250,
}

const FRAMES_PER_TRANSMISSION = 8
/** A class with few frames gets shorter transmissions, so that a split can still be in proportion. */
const MIN_TRANSMISSIONS = 20

/** One transmission as received, with a total power of 1, so that amplitude carries no class information. */
export function simulateTransmission(
  send: ReturnType<Modulator>,
  { length, snr, ...impairments }: Impairments & { length: number; snr: number },
  random: Random,
): Signal {
  const clockOffset = random.uniformRange(-1e-6, 1e-6) * impairments.clockOffsetPpm
  const paths = impairments.multipath ? drawRicianPaths(random) : DIRECT_PATH
  const signal = applyMultipath(
    send(getRequiredInputLength(length, clockOffset), random),
    paths,
    clockOffset,
    length,
  )
  shiftFrequency(
    signal,
    random.uniformRange(-1, 1) * impairments.carrierOffset,
    random.uniformRange(0, 2 * Math.PI),
  )
  const power = computeMeanPower(signal)
  if (power === 0) return addNoise(signal, 1, random)
  const noiseShare = 1 / (1 + 10 ** (snr / 10))
  return addNoise(applyGain(signal, Math.sqrt((1 - noiseShare) / power)), noiseShare, random)
}

function findModulator(name: string): [string, Modulator] {
  const found = [...MODULATORS].find(
    ([known]) => normaliseModulationName(known) === normaliseModulationName(name),
  )
  if (found) return found
  throw new InputError(`The generator has no class "${name}". It has ${GENERATOR_CLASSES.join(', ')}.`)
}

const divideEvenly = (total: number, parts: number, part: number) =>
  Math.floor((total + parts - 1 - part) / parts)

/** A dataset, a transmission (and group) at a time. A class's frames do not depend on the other classes. */
export function generateFrames(settings: GeneratorSettings): {
  index: FrameIndex
  batches: Iterable<Float32Array>
} {
  const { frames, frameLength, snrs, seed } = settings
  const modulators = [...new Map(settings.classes.map(findModulator))]
  if (frames < modulators.length) {
    throw new InputError(
      `The frame count must be at least the class count, ${modulators.length}; got ${frames}.`,
    )
  }
  const index: FrameIndex = {
    classes: modulators.map(([name]) => name),
    label: new Int32Array(frames),
    snr: new Float32Array(frames),
    group: new Int32Array(frames),
  }
  const plan: { label: number; snr: number; count: number; first: number }[] = []
  let filled = 0
  modulators.forEach((_, label) => {
    snrs.forEach((snr, snrIndex) => {
      const total = divideEvenly(
        divideEvenly(frames, modulators.length, label),
        snrs.length,
        snrs.length - 1 - snrIndex,
      )
      const size = Math.max(1, Math.min(FRAMES_PER_TRANSMISSION, Math.floor(total / MIN_TRANSMISSIONS)))
      for (let first = 0; first < total; first += size) {
        const count = Math.min(size, total - first)
        index.label.fill(label, filled, filled + count)
        index.snr.fill(snr, filled, filled + count)
        index.group.fill(plan.length, filled, filled + count)
        plan.push({ label, snr, count, first })
        filled += count
      }
    })
  })
  function* generateBatches() {
    const senders = modulators.map(([, modulator]) => modulator(settings))
    for (const { label, snr, count, first } of plan) {
      const random = new Random(seed, 'generator', index.classes[label], snr, first)
      // Always at full length, or a short one's own power would set its SNR.
      const length = FRAMES_PER_TRANSMISSION * frameLength
      const { i, q } = simulateTransmission(senders[label], { ...settings, length, snr }, random)
      const batch = new Float32Array(2 * count * frameLength)
      for (let start = 0; start < count * frameLength; start += frameLength) {
        batch.set(i.subarray(start, start + frameLength), 2 * start)
        batch.set(q.subarray(start, start + frameLength), 2 * start + frameLength)
      }
      yield batch
    }
  }
  return { index, batches: generateBatches() }
}
