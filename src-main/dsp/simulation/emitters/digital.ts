import type { Random } from '../../../common/random.ts'
import type { ConstellationPoint } from '../../constellations.ts'
import {
  createGaussianPulse,
  createRaisedCosinePulse,
  createRectangularPulse,
  createRrcPulse,
  applyPulseShaping,
  getRequiredSymbolCount,
  type Pulse,
} from '../../pulses.ts'
import { modulateFrequency, shiftFrequency, createZeroSignal } from '../../signal.ts'
import { generateChips, generatePayload } from '../payloads.ts'
import type { Emitter } from './emitter.ts'

interface Shaping {
  pulse: Pulse
  /** In symbol rates. */
  bandwidth: number
  hasSidelobes: boolean
}

/** Memoizes the pulse tables, since building one costs more than generating a burst. */
function createShapingSampler(
  values: number[],
  make: (value: number) => Shaping,
): (random: Random) => Shaping {
  const cache = new Map<number, Shaping>()
  return (random) => {
    const value = random.choice(values)
    const shaping = cache.get(value) ?? make(value)
    cache.set(value, shaping)
    return shaping
  }
}

const ROLL_OFFS = [0.1, 0.15, 0.2, 0.2, 0.25, 0.25, 0.3, 0.35, 0.35, 0.35, 0.4, 0.5, 0.5, 0.6, 0.75, 1]
const createNyquistSampler = (make: (rollOff: number) => Pulse) =>
  createShapingSampler(ROLL_OFFS, (rollOff) => ({
    pulse: make(rollOff),
    bandwidth: 1 + rollOff,
    hasSidelobes: false,
  }))
const createGaussianSampler = (products: number[]) =>
  createShapingSampler(products, (product) => ({
    pulse: createGaussianPulse(product),
    bandwidth: Math.min(2, 0.6 + 2 * product),
    hasSidelobes: product > 0.6,
  }))
const drawRrc = createNyquistSampler(createRrcPulse)
const drawRaisedCosine = createNyquistSampler(createRaisedCosinePulse)
const drawRectangular = createShapingSampler([0], () => ({
  pulse: createRectangularPulse(),
  bandwidth: 2,
  hasSidelobes: true,
}))
const drawSoftRectangular = createGaussianSampler([0.7, 1, 1.5, 2.5])
const drawGaussian = createGaussianSampler([0.25, 0.3, 0.3, 0.35, 0.4, 0.5, 0.5, 0.5])
/** Narrower filters would close the eye of more than two tones. */
const drawWideGaussian = createGaussianSampler([0.35, 0.5, 0.5, 0.6])

function generateWaveform(
  values: Float32Array,
  { pulse }: Shaping,
  length: number,
  samplesPerSymbol: number,
  lead: number,
) {
  // The pulse's run-in is silent, so that the payload starts where the burst does.
  const padded = new Float32Array(getRequiredSymbolCount(length, samplesPerSymbol, pulse))
  padded.set(values, pulse.reach)
  return applyPulseShaping(padded, pulse, { length, samplesPerSymbol, lead })
}

const countSymbols = (length: number, samplesPerSymbol: number) => Math.ceil(length / samplesPerSymbol) + 2

/** Sends points of a constellation. `stagger` moves Q against I, in symbols; `turn` rotates each symbol further. */
export function createLinearEmitter(
  points: ConstellationPoint[],
  random: Random,
  { stagger = 0, turn = 0 } = {},
): Emitter {
  const shaping = random.choice([
    drawRrc,
    drawRrc,
    drawRrc,
    drawRrc,
    drawRrc,
    drawRrc,
    drawRaisedCosine,
    drawRectangular,
    drawRectangular,
    drawSoftRectangular,
  ])(random)
  return {
    ...shaping,
    clocked: true,
    send(length, samplesPerSymbol) {
      const unscrambled = points.length === 2 && random.bernoulli(0.4)
      const sent = generatePayload(countSymbols(length, samplesPerSymbol), points.length, random, unscrambled)
      const symbols = createZeroSignal(sent.length)
      sent.forEach((symbol, index) => ([symbols.i[index], symbols.q[index]] = points[symbol]))
      shiftFrequency(symbols, turn)
      const lead = random.uniform()
      return {
        i: generateWaveform(symbols.i, shaping, length, samplesPerSymbol, lead),
        q: generateWaveform(symbols.q, shaping, length, samplesPerSymbol, lead + stagger),
      }
    },
  }
}

/** Pulses with edge jitter, as from a slow microcontroller. */
function generateJitteredPulses(
  bits: Uint16Array,
  length: number,
  samplesPerSymbol: number,
  random: Random,
): Float32Array {
  const [stretch, jitter] = [random.uniformRange(-0.3, 0.3), random.logUniform(0.005, 0.12)]
  const gapScale = random.bernoulli(0.5) ? random.uniformRange(0.85, 1.25) : 1
  const smoothing = 1 - Math.exp(-1 / (samplesPerSymbol * random.logUniform(0.01, 0.25)))
  const levels = new Float32Array(length)
  for (let index = 0, time = 0, symbol = 0, level = 0; index < length; symbol++) {
    const [bit, next] = [bits[symbol % bits.length], bits[(symbol + 1) % bits.length]]
    time += bit ? 1 : gapScale
    const end = Math.min(
      length,
      (time + (bit - next) * stretch * 0.5 + jitter * random.normal()) * samplesPerSymbol,
    )
    for (; index < end; index++) levels[index] = level += smoothing * (bit - level)
  }
  return levels
}

/** On-off keying, with the leakage, overshoot and frequency pulling of cheap transmitters. */
export function createOokEmitter(random: Random): Emitter {
  const coded = random.bernoulli(0.55)
  const hasJitter = random.bernoulli(coded ? 0.5 : 0.1)
  const shaping = (
    hasJitter
      ? drawRectangular
      : random.choice(
          coded
            ? [drawRectangular, drawSoftRectangular]
            : [drawRectangular, drawSoftRectangular, drawRrc, drawRrc, drawRaisedCosine, drawGaussian],
        )
  )(random)
  const leak = random.bernoulli(0.3) ? random.uniformRange(0, 0.45) : 0
  const overshoot = random.bernoulli(0.25) ? random.uniformRange(-0.3, 0.6) : 0
  const pulling = random.bernoulli(0.35)
    ? random.choice([-1, 1]) * random.logUniform(0.03, shaping.hasSidelobes ? 5 : 0.4)
    : 0
  const settling = random.logUniform(0.15, 4)
  const restarts = leak === 0 && shaping.hasSidelobes && random.bernoulli(0.25)
  return {
    ...shaping,
    bandwidth: shaping.bandwidth + Math.abs(pulling),
    clocked: !hasJitter,
    send(length, samplesPerSymbol) {
      const bits = generateChips(countSymbols(length, samplesPerSymbol), random, coded, true)
      bits[0] = 1
      const levels = hasJitter
        ? generateJitteredPulses(bits, length, samplesPerSymbol, random)
        : generateWaveform(Float32Array.from(bits), shaping, length, samplesPerSymbol, random.uniform())
      const signal = createZeroSignal(length)
      const smoothing = 1 - Math.exp(-1 / (settling * samplesPerSymbol))
      for (let index = 0, settledLevel = 0, phase = 0; index < length; index++) {
        settledLevel += smoothing * (levels[index] - settledLevel)
        const transient = levels[index] - settledLevel
        phase += (2 * Math.PI * pulling * transient * Math.min(1, 2 * levels[index])) / samplesPerSymbol
        if (restarts && levels[index] < 0.02) phase = random.uniformRange(0, 2 * Math.PI)
        const amplitude = leak + (1 - leak) * levels[index] * (1 + overshoot * transient)
        signal.i[index] = amplitude * Math.cos(phase)
        signal.q[index] = amplitude * Math.sin(phase)
      }
      return signal
    },
  }
}

/** `tones` are in symbol rates. The phase is continuous, but for some with two free-running oscillators. */
export function createFskEmitter(tones: number[], random: Random): Emitter {
  const binary = tones.length === 2
  const shapes = binary
    ? [
        drawRectangular,
        drawRectangular,
        drawSoftRectangular,
        drawGaussian,
        drawGaussian,
        drawGaussian,
        drawRaisedCosine,
      ]
    : [
        drawRectangular,
        drawRectangular,
        drawRectangular,
        drawSoftRectangular,
        drawRrc,
        drawRrc,
        drawRaisedCosine,
      ]
  const shaping = (!binary && random.bernoulli(0.15) ? drawWideGaussian : random.choice(shapes))(random)
  const spread = Math.max(...tones) - Math.min(...tones)
  const jumps = shaping.pulse.reach === 1 && spread >= tones.length - 1 && random.bernoulli(0.15)
  const ripple = random.bernoulli(0.35) ? random.uniformRange(-0.3, 0.3) / spread : 0
  const coded = binary && random.bernoulli(0.2)
  return {
    bandwidth: spread + (shaping.hasSidelobes ? 1.2 : 0.8),
    hasSidelobes: shaping.hasSidelobes && (jumps || spread < 3),
    clocked: true,
    send(length, samplesPerSymbol) {
      const count = countSymbols(length, samplesPerSymbol)
      const sent = binary
        ? generateChips(count, random, coded, false)
        : generatePayload(count, tones.length, random, random.bernoulli(0.3))
      const values = Float32Array.from(sent, (symbol) => tones[symbol])
      const offsets = generateWaveform(values, shaping, length, samplesPerSymbol, random.uniform())
      const jump = (index: number) =>
        jumps && index > 0 && offsets[index] !== offsets[index - 1] ? random.uniform() : 0
      const signal = modulateFrequency(
        offsets.map((offset, index) => offset / samplesPerSymbol + jump(index)),
      )
      // No passband is flat, so the tones arrive at different strengths.
      for (let index = 0; ripple && index < length; index++) {
        signal.i[index] *= 1 + ripple * offsets[index]
        signal.q[index] *= 1 + ripple * offsets[index]
      }
      return signal
    },
  }
}
