import { describe, expect, test } from 'vitest'
import { Random } from '../../src-main/common/random.ts'
import { createRrcPulse } from '../../src-main/dsp/pulses.ts'
import { addTone, computeMeanPower, createZeroSignal, type Signal } from '../../src-main/dsp/signal.ts'
import {
  generateFrames,
  GENERATOR_CLASSES,
  GENERATOR_DEFAULTS,
  simulateTransmission,
} from '../../src-main/dsp/simulation/generator.ts'
import { MODULATORS } from '../../src-main/dsp/simulation/modulators.ts'
import {
  CHANNEL_LEAD,
  DIRECT_PATH,
  getRequiredInputLength,
  applyMultipath,
  drawRicianPaths,
} from '../../src-main/dsp/simulation/multipath.ts'
import { computePowerSpectrum } from '../../src-main/dsp/spectrum.ts'
import { isWhiteNoise } from '../../src-main/dsp/whiteness.ts'

const createTransmitter = (name: string, waveform = {}) =>
  (MODULATORS.get(name) as any)({ ...GENERATOR_DEFAULTS, ...waveform })
const generateCleanSignal = (name: string, waveform = {}): Signal =>
  createTransmitter(name, waveform)(2 ** 16, new Random(1, name))
const mean = (values: ArrayLike<number>) => Array.from(values).reduce((a, b) => a + b) / values.length

/** The share of the power at frequencies that pass a test. */
function computePowerFraction({ i, q }: Signal, within: (frequency: number) => boolean): number {
  const spectrum = computePowerSpectrum(
    [new Float32Array(2 * i.length).map((_, index) => (index % 2 ? q : i)[index >> 1])],
    2048,
  )
  return mean(spectrum.map((power, bin) => (within(bin / 2048 - 0.5) ? power : 0))) / mean(spectrum)
}

const computeInstantaneousFrequency = ({ i, q }: Signal) =>
  Array.from(
    i.subarray(1),
    (_, index) =>
      Math.atan2(
        q[index + 1] * i[index] - i[index + 1] * q[index],
        i[index + 1] * i[index] + q[index + 1] * q[index],
      ) /
      (2 * Math.PI),
  )

/** One part through the matched filter, at the timing where the eye is widest. */
function recoverSymbols(part: Float32Array, timing?: number) {
  const { table, reach } = createRrcPulse(0.35)
  const sampleSymbols = (offset: number) =>
    Array.from({ length: 7000 }, (_, symbol) => {
      let sum = 0
      for (let tap = 1; tap < 16 * reach - 1; tap++)
        sum += part[8 * symbol + tap + Math.floor(offset)] * table[Math.round(64 * (tap - (offset % 1)))]
      return sum / 8
    })
  const offsets = timing === undefined ? Array.from({ length: 32 }, (_, step) => step / 4) : [timing]
  const powers = offsets.map((offset) => mean(sampleSymbols(offset).map((value) => value * value)))
  const best = offsets[powers.indexOf(Math.max(...powers))]
  return { values: sampleSymbols(best), timing: best }
}

describe('modulations', () => {
  test.each([
    ['BPSK', 1, 2, -2],
    ['PAM4', 1, 1.36, -1.36],
    ['QPSK', 0, 1, -1],
    ['8PSK', 0, 0, -1],
    ['QAM16', 0, 0.68, -0.68],
    ['QAM64', 0, 0.619, -0.619],
    ['16APSK', 0, 0.006, -0.757],
  ])('%s has the cumulants |C20| %d, |C40| %d and C42 %d', (name, ...expected) => {
    const signal = generateCleanSignal(name)
    const { values: i, timing } = recoverSymbols(signal.i)
    const q = recoverSymbols(signal.q, timing).values
    const power = mean(i.map((_, index) => i[index] ** 2 + q[index] ** 2))
    const moment = (term: (i: number, q: number) => number, order: number) =>
      mean(i.map((_, index) => term(i[index], q[index]))) / power ** order
    const m20 = moment((i, q) => i * i - q * q, 1)
    const m40 = moment((i, q) => i ** 4 - 6 * i * i * q * q + q ** 4, 2)
    const m42 = moment((i, q) => (i * i + q * q) ** 2, 2)
    const measured = [Math.abs(m20), Math.abs(m40 - 3 * m20 ** 2), m42 - m20 ** 2 - 2]
    measured.forEach((value, index) => expect(Math.abs(value - expected[index])).toBeLessThan(0.04))
  })

  test('OQPSK has Q half a symbol from I, and OOK is off half the time', () => {
    const { i, q } = generateCleanSignal('OQPSK')
    expect(Math.abs(Math.abs(recoverSymbols(i).timing - recoverSymbols(q).timing) - 4)).toBeLessThanOrEqual(
      0.25,
    )
    const { values } = recoverSymbols(generateCleanSignal('OOK').i)
    for (const level of [0, 1])
      expect(mean(values.map((value) => Number(Math.abs(value - level) < 0.1)))).toBeCloseTo(0.5, 1)
  })

  test.each([
    ['QPSK', 8, 0.35],
    ['QAM16', 5.3, 0.2],
    ['OOK', 8, 0.35],
  ])('%s at %d samples a symbol stops at a roll-off of %d', (name, samplesPerSymbol, rollOff) => {
    const signal = generateCleanSignal(name, { samplesPerSymbol, rollOff })
    const beyond = (symbolRates: number) =>
      computePowerFraction(signal, (frequency) => Math.abs(frequency) * samplesPerSymbol > symbolRates / 2)
    expect(beyond(1.02 + rollOff)).toBeLessThan(1e-4)
    // The raised cosine's integral beyond half the symbol rate. OOK has half of its power in the carrier.
    expect(beyond(1) / (rollOff * (0.5 - 1 / Math.PI))).toBeCloseTo(name === 'OOK' ? 0.5 : 1, 0.7)
  })

  test.each([
    ['CPFSK', [-0.25, 0.25]],
    ['4FSK', [-0.75, -0.25, 0.25, 0.75]],
  ])('%s has tones at %j symbol rates', (name, tones) => {
    const frequencies = computeInstantaneousFrequency(generateCleanSignal(name))
    for (const tone of tones) {
      expect(mean(frequencies.map((frequency) => Number(Math.abs(8 * frequency - tone) < 1e-3)))).toBeCloseTo(
        1 / tones.length,
        1,
      )
    }
  })

  test('GFSK reaches its deviation, and is far narrower than CPFSK', () => {
    expect(8 * Math.max(...computeInstantaneousFrequency(generateCleanSignal('GFSK')))).toBeCloseTo(0.125, 3)
    const splatter = (name: string) =>
      computePowerFraction(generateCleanSignal(name), (frequency) => Math.abs(frequency) > 1 / 8)
    expect(splatter('GFSK')).toBeLessThan(splatter('CPFSK') / 100)
  })

  test('WBFM has a constant envelope, AM-DSB a carrier with two like sidebands, and AM-SSB one sideband', () => {
    const { i, q } = generateCleanSignal('WBFM')
    expect(Math.max(...i.map((_, index) => Math.abs(Math.hypot(i[index], q[index]) - 1)))).toBeLessThan(1e-6)
    expect(8 * Math.max(...computeInstantaneousFrequency({ i, q }).map(Math.abs))).toBeGreaterThan(0.5)
    const am = generateCleanSignal('AM-DSB')
    expect(computePowerFraction(am, (frequency) => Math.abs(frequency) < 1e-3)).toBeGreaterThan(2 / 3)
    expect(computePowerFraction(am, (frequency) => frequency > 1e-3)).toBeGreaterThan(0.005)
    expect(computePowerFraction(am, (frequency) => frequency > 1e-3)).toBeCloseTo(
      computePowerFraction(am, (frequency) => frequency < -1e-3),
      6,
    )
    expect(
      computePowerFraction(generateCleanSignal('AM-SSB'), (frequency) => frequency < 0 || frequency > 0.033),
    ).toBeLessThan(1e-5)
  })

  test('OFDM is Gaussian, as wide as the rest, and repeats its prefix', () => {
    const { i, q } = generateCleanSignal('OFDM')
    const power = computeMeanPower({ i, q })
    expect(mean(i.map((_, index) => (i[index] ** 2 + q[index] ** 2) ** 2)) / power ** 2).toBeCloseTo(2, 1)
    expect(computePowerFraction({ i, q }, (frequency) => Math.abs(frequency) < 1.35 / 16)).toBeGreaterThan(
      0.99,
    )
    const useful = Math.round((53 * 8) / 1.35)
    expect(
      mean(i.subarray(useful).map((value, index) => value * i[index] + q[index + useful] * q[index])) / power,
    ).toBeCloseTo(0.2, 1)
  })
})

describe('the channel', () => {
  const createTone = (length: number, frequency: number) => {
    const signal = createZeroSignal(length)
    addTone(signal, { frequency, amplitude: 1, phase: -2 * Math.PI * frequency * CHANNEL_LEAD })
    return signal
  }

  test('paths add up to their frequency response', () => {
    const paths = drawRicianPaths(new Random(3))
    const { i, q } = applyMultipath(createTone(200, 0.11), paths, 0, 100)
    const turns = paths.map(({ delay, gain }) => ({
      size: Math.hypot(...gain),
      angle: Math.atan2(gain[1], gain[0]) - 2 * Math.PI * 0.11 * delay,
    }))
    expect(i[0]).toBeCloseTo(3 * mean(turns.map(({ size, angle }) => size * Math.cos(angle))), 2)
    expect(q[0]).toBeCloseTo(3 * mean(turns.map(({ size, angle }) => size * Math.sin(angle))), 2)
  })

  test('fading is Rician with K = 4', () => {
    const random = new Random(4)
    const powers = Array.from({ length: 20_000 }, () => Math.hypot(...drawRicianPaths(random)[0].gain) ** 2)
    expect(mean(powers)).toBeCloseTo(1, 1)
    expect(mean(powers.map((power) => power ** 2))).toBeCloseTo(1 + (2 * 4 + 1) / (4 + 1) ** 2, 1)
  })

  test('a clock offset scales frequency, and carrier offsets fill their range', () => {
    const received = applyMultipath(
      createTone(getRequiredInputLength(4000, 0.002), 0.1),
      DIRECT_PATH,
      0.002,
      4000,
    )
    expect(mean(computeInstantaneousFrequency(received))).toBeCloseTo(0.1002, 6)
    const random = new Random(5)
    const offsets = Array.from({ length: 200 }, () =>
      mean(
        computeInstantaneousFrequency(
          simulateTransmission(
            () => createTone(400, 0),
            { ...GENERATOR_DEFAULTS, length: 256, snr: 200 },
            random,
          ),
        ),
      ),
    )
    expect(Math.max(...offsets)).toBeCloseTo(0.0025, 3.7)
    expect(Math.min(...offsets)).toBeCloseTo(-0.0025, 3.7)
  })

  test.each(GENERATOR_CLASSES.filter((name) => name !== 'noise'))(
    '%s arrives at its stated SNR, with unit power',
    (name) => {
      for (const snr of [-2, 12]) {
        const [signal, pure] = [snr, 300].map((snr) =>
          simulateTransmission(
            createTransmitter(name),
            { ...GENERATOR_DEFAULTS, length: 2 ** 14, snr },
            new Random(name),
          ),
        )
        const signalPower =
          mean(
            signal.i.map((_, index) => signal.i[index] * pure.i[index] + signal.q[index] * pure.q[index]),
          ) ** 2
        expect(
          Math.abs(10 * Math.log10(signalPower / (computeMeanPower(signal) - signalPower)) - snr),
        ).toBeLessThan(0.2)
        expect(computeMeanPower(signal)).toBeCloseTo(1, 1)
      }
    },
  )
})

describe('datasets', () => {
  const generateTestData = (settings: object) => {
    const { index, batches } = generateFrames({
      ...GENERATOR_DEFAULTS,
      frames: 1001,
      snrs: [0, 10],
      ...settings,
    })
    return { index, values: Float32Array.from([...batches].flatMap((batch) => [...batch])) }
  }

  test('the seed determines a class’s frames, independently of the other classes', () => {
    const pair = generateTestData({ classes: ['bpsk', '16QAM'], frames: 40 })
    expect(pair.index.classes).toEqual(['BPSK', 'QAM16'])
    expect(generateTestData({ classes: ['QAM16'], frames: 20 }).values).toEqual(
      pair.values.subarray(20 * 256),
    )
    expect(generateTestData({ classes: ['QAM16'], frames: 20, seed: 2 }).values).not.toEqual(
      pair.values.subarray(20 * 256),
    )
    expect(() => generateTestData({ classes: ['QAM17'] })).toThrow(/no class "QAM17"/)
  })

  test('frames are shared evenly, and a group is one class at one SNR', () => {
    const { index, values } = generateTestData({ classes: ['OOK', 'OFDM'] })
    expect(values).toHaveLength(1001 * 256)
    const cells = Map.groupBy(index.group, (_, frame) => `${index.label[frame]} ${index.snr[frame]}`)
    expect([...cells.values()].map(({ length }) => length).sort()).toEqual([250, 250, 250, 251])
    expect([...cells.values()].map((groups) => new Set(groups).size)).toEqual([32, 32, 32, 32])
    expect(new Set(index.group).size).toBe(128)
  })

  test('noise is distinguished from signals, at any gain, and from white symbols', () => {
    const share = (values: Float32Array) =>
      mean(
        Array.from({ length: 1000 }, (_, index) =>
          Number(isWhiteNoise(values.subarray(256 * index, 256 * index + 256))),
        ),
      )
    const noise = generateTestData({ classes: ['noise'] }).values
    const random = new Random(6)
    expect(share(noise)).toBeGreaterThan(0.995)
    expect(share(noise.map((value) => value * 1e-20))).toBe(share(noise))
    expect(share(generateTestData({}).values)).toBeLessThan(0.005)
    expect(share(noise.map(() => random.choice([-1, 1])))).toBe(0)
    expect([0, 1, NaN].map((value) => isWhiteNoise(new Float32Array(256).fill(value)))).toEqual([
      false,
      false,
      false,
    ])
  })
})
