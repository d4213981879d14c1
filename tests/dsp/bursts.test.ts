import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { Random } from '../../src-main/common/random.ts'
import { computeFft, computeInverseFft } from '../../src-main/dsp/fourier.ts'
import {
  toCanonicalFrame,
  BURST_FRAME_LENGTH,
  extractChannelFrames,
  getUnpaddedLength,
  planCanonicalChannel,
} from '../../src-main/dsp/measurement/burstFrames.ts'
import { extractChannel, createSignalSource } from '../../src-main/dsp/measurement/channelise.ts'
import { analyseBurst } from '../../src-main/dsp/measurement/measure.ts'
import {
  addSignal,
  addTone,
  applyGain,
  computeMeanPower,
  shiftFrequency,
  createZeroSignal,
} from '../../src-main/dsp/signal.ts'
import { BURST_CLASSES } from '../../src-main/dsp/simulation/burstClasses.ts'
import { MODULATORS } from '../../src-main/dsp/simulation/modulators.ts'
import { addNoise } from '../../src-main/dsp/simulation/multipath.ts'
import { simulateReception } from '../../src-main/dsp/simulation/reception.ts'

const arbitraryDouble = (min: number, max: number) => fc.double({ min, max, noNaN: true })

function createToneSource(frequency: number, length = 60_000) {
  const signal = createZeroSignal(length)
  addTone(signal, { frequency, amplitude: 1, phase: 0 })
  return createSignalSource(signal)
}

it('inverts the FFT', () => {
  const signal = addNoise(createZeroSignal(256), 1, new Random(1))
  const back = computeInverseFft(computeFft(signal, 256))
  signal.i.forEach((value, index) =>
    expect(Math.hypot(back.i[index] - value, back.q[index] - signal.q[index])).toBeLessThan(1e-5),
  )
})

describe('channel extraction', () => {
  const channels = fc.record({
    centre: arbitraryDouble(-0.2, 0.2),
    width: arbitraryDouble(0.005, 0.5),
    oversampling: arbitraryDouble(2, 8),
  })

  it('preserves the amplitude, frequency and phase of an in-band tone, from any start', () =>
    fc.assert(
      fc.property(
        channels,
        arbitraryDouble(-0.45, 0.45),
        arbitraryDouble(8000, 9000),
        ({ centre, width, oversampling }, relativeOffset, start) => {
          const rate = width * oversampling
          const { i, q } = extractChannel(
            createToneSource(centre + relativeOffset * width),
            { start, length: 200, rate, centre },
            width,
          )
          for (let index = 0; index < 200; index++) {
            const angle = 2 * Math.PI * relativeOffset * width * (start + index / rate)
            expect(Math.hypot(i[index] - Math.cos(angle), q[index] - Math.sin(angle))).toBeLessThan(0.02)
          }
        },
      ),
      { seed: 1, numRuns: 40 },
    ))

  it('attenuates a tone at least a quarter bandwidth outside the band by 55 dB', () =>
    fc.assert(
      fc.property(channels, arbitraryDouble(0, 1), ({ centre, width, oversampling }, relativeOffset) => {
        const offset = 0.75 * width + relativeOffset * (0.5 - 0.75 * width)
        const output = extractChannel(
          createToneSource(centre + offset),
          { start: 8000, length: 200, rate: width * oversampling, centre },
          width,
        )
        expect(10 * Math.log10(computeMeanPower(output))).toBeLessThan(-55)
      }),
      { seed: 2, numRuns: 60 },
    ))
})

describe('measuring a burst', () => {
  /** 1,500 symbols at an Es/N0 of 22 dB, between two pauses. */
  function generateBurst(className: string, samplesPerSymbol: number, centre: number, seed: number) {
    const random = new Random(seed)
    const length = Math.round(1500 * samplesPerSymbol)
    const signal = MODULATORS.get(className)({ samplesPerSymbol, rollOff: 0.35 })(length, random)
    applyGain(shiftFrequency(signal, centre), 1 / Math.sqrt(computeMeanPower(signal)))
    const recording = addNoise(
      addSignal(createZeroSignal(2 * length), signal, length >> 1),
      samplesPerSymbol / 10 ** 2.2,
      random,
    )
    const half = 0.9 / samplesPerSymbol
    return {
      source: createSignalSource(recording),
      box: { sampleStart: length >> 1, sampleCount: length, lower: centre - half, upper: centre + half },
    }
  }

  it('finds its centre, symbol rate and SNR at any sample rate', () =>
    fc.assert(
      fc.property(
        fc.constantFrom('BPSK', 'QPSK', 'QAM64', 'PAM4', 'CPFSK', '4FSK'),
        arbitraryDouble(4, 60),
        arbitraryDouble(-0.2, 0.2),
        fc.nat(),
        (className, period, centre, seed) => {
          const { source, box } = generateBurst(className, period, centre, seed)
          const analysis = analyseBurst(source, box)
          expect(Math.abs(analysis.symbolRate * period - 1)).toBeLessThan(0.001)
          expect(Math.abs(analysis.centre - centre) * period).toBeLessThan(0.08)
          expect(Math.abs(analysis.snrDb + 10 * Math.log10(analysis.bandwidth * period) - 22)).toBeLessThan(
            1.5,
          )
        },
      ),
      { seed: 3, numRuns: 30 },
    ))

  it('finds the clock of GFSK that is narrower than its symbol rate', () => {
    for (const period of [8, 13.7, 40]) {
      const { source, box } = generateBurst('GFSK', period, 0.1, period)
      const { symbolRate, bandwidth } = analyseBurst(source, box)
      expect(bandwidth).toBeLessThan(symbolRate)
      expect(symbolRate * period).toBeCloseTo(1, 2)
    }
  })

  it('estimates the OFDM symbol rate from the cyclic prefix', () => {
    const { source, box } = generateBurst('OFDM', 8, 0.1, 1)
    const analysis = analyseBurst(source, box)
    expect(analysis.clock).toBe('prefix')
    // 53 carrier spacings in 1.35 symbol rates, and a prefix of a quarter.
    expect(analysis.symbolRate * 1.25 * ((53 * 8) / 1.35)).toBeCloseTo(1, 1)
  })

  it('finds no clock in noise, and applies overrides', () => {
    const source = createSignalSource(addNoise(createZeroSignal(50_000), 1, new Random(1)))
    const box = { sampleStart: 5000, sampleCount: 40_000, lower: 0.1, upper: 0.15 }
    expect(analyseBurst(source, box).symbolRate).toBeNull()
    const overrides = { centre: 0.12, bandwidth: 0.02, symbolRate: 0.01, snrDb: 7 }
    const analysis = analyseBurst(source, box, overrides)
    expect(analysis).toMatchObject(overrides)
    expect(planCanonicalChannel(analysis)).toMatchObject({ centre: 0.12, rate: 0.04 })
  })

  it('gives finite frames for any box on any samples', () =>
    fc.assert(
      fc.property(
        fc.constantFrom(0, 1, NaN, 1e-12),
        fc.integer({ min: 1, max: 3000 }),
        arbitraryDouble(-0.5, 0.49),
        arbitraryDouble(1e-6, 1),
        (level, sampleCount, lower, width) => {
          const source = createSignalSource(
            applyGain(addNoise(createZeroSignal(3000), 1, new Random(sampleCount)), level),
          )
          const analysis = analyseBurst(source, {
            sampleStart: 0,
            sampleCount,
            lower,
            upper: Math.min(0.5, lower + width),
          })
          expect([analysis.centre, analysis.bandwidth, analysis.sampleCount].every(Number.isFinite)).toBe(
            true,
          )
          expect(
            extractChannelFrames(source, analysis, planCanonicalChannel(analysis), 256).every(
              Number.isFinite,
            ),
          ).toBe(true)
        },
      ),
      { seed: 4, numRuns: 150 },
    ))
})

it('leaves a canonical frame unchanged', () => {
  for (const [className, kind] of BURST_CLASSES) {
    for (let seed = 0; seed < 4; seed++) {
      const { source, box } = simulateReception(kind, new Random(className, seed))
      const analysis = analyseBurst(source, box)
      const frame = extractChannelFrames(
        source,
        analysis,
        planCanonicalChannel(analysis),
        BURST_FRAME_LENGTH,
        1,
      )
      expect(getUnpaddedLength(frame)).toBeGreaterThan(0)
      expect(toCanonicalFrame(frame)).toBe(frame)
    }
  }
})
