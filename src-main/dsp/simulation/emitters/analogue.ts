import type { Random } from '../../../common/random.ts'
import { addSignal, addTone, modulateFrequency, shiftFrequency, createZeroSignal } from '../../signal.ts'
import { generateAudio } from '../audioSource.ts'
import type { EmitterFactory } from './emitter.ts'

const ANALOGUE = { hasSidelobes: false, clocked: false }

/** At most ±1, sometimes through a limiter. */
function generateMessage(length: number, samplesPerPeriod: number, random: Random): Float32Array {
  const { i } = generateAudio(length, samplesPerPeriod, random)
  const limited = random.bernoulli(0.25) ? i.map((value) => Math.tanh(0.7 * value)) : i
  const peak = limited.reduce((maximum, value) => Math.max(maximum, Math.abs(value)), 1e-9)
  return limited.map((value) => value / peak)
}

/** With a carrier, or now and then without. */
export const createAmEmitter: EmitterFactory = (random) => ({
  ...ANALOGUE,
  bandwidth: 2,
  send(length, samplesPerSymbol) {
    const [carrier, depth] = random.bernoulli(0.1) ? [0, 1] : [1, random.uniformRange(0.3, 1)]
    const signal = createZeroSignal(length)
    signal.i.set(generateMessage(length, samplesPerSymbol, random).map((value) => carrier + depth * value))
    return signal
  },
})

export const createSsbEmitter: EmitterFactory = (random) => ({
  ...ANALOGUE,
  bandwidth: 1,
  send(length, samplesPerSymbol) {
    const { i, q } = shiftFrequency(
      generateAudio(length, samplesPerSymbol, random, true),
      -0.5 / samplesPerSymbol,
    )
    return random.bernoulli(0.5) ? { i, q } : { i: q, q: i }
  },
})

/** Broadcast stereo, on a scale where the multiplex ends at 1: the sum, a pilot, and the difference about twice it. */
function generateStereoMultiplex(length: number, samplesPerSymbol: number, random: Random): Float32Array {
  const pilot = 19 / 53 / samplesPerSymbol
  const channel = (level: number) => ({
    ...createZeroSignal(length),
    i: generateMessage(length, (samplesPerSymbol * 53) / 15, random).map((value) => level * value),
  })
  const multiplex = addSignal(channel(0.8), shiftFrequency(channel(random.uniformRange(0, 0.4)), 2 * pilot))
  addTone(multiplex, { frequency: pilot, amplitude: 0.09, phase: 0 })
  return multiplex.i
}

export const createFmEmitter: EmitterFactory = (random) => {
  const isStereo = random.bernoulli(0.12)
  const deviation = isStereo ? random.uniformRange(0.7, 1.5) : random.logUniform(0.5, 8)
  return {
    ...ANALOGUE,
    bandwidth: 1.5 * deviation + 2,
    send(length, samplesPerSymbol) {
      const message = {
        ...createZeroSignal(length),
        i: (isStereo ? generateStereoMultiplex : generateMessage)(length, samplesPerSymbol, random),
      }
      if (random.bernoulli(0.2)) {
        const squelchTone = random.uniformRange(0.02, 0.08) / samplesPerSymbol
        addTone(message, { frequency: squelchTone, amplitude: 0.15, phase: 0 })
      }
      return modulateFrequency(message.i.map((value) => (deviation * value) / samplesPerSymbol))
    },
  }
}
