import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { Random } from '../../src-main/common/random.ts'
import { mean } from '../../src-main/common/statistics.ts'
import { demodulateBurst } from '../../src-main/dsp/demodulation/demodulate.ts'
import { createPamLevels } from '../../src-main/dsp/constellations.ts'
import { applyPulseShaping, createRrcPulse } from '../../src-main/dsp/pulses.ts'
import { createZeroSignal, modulateFrequency } from '../../src-main/dsp/signal.ts'
import { LINE_CODES, MODULATIONS } from '../../src-preload/contract/types/demodulation.ts'
import { findTheoreticalEbN0Db, measureBer } from './bitErrors.ts'
import { createBurst, createRandomBits, encodeLine, keyChannelBits } from './signals.ts'

test.each(MODULATIONS)('the blind bit error rate of %s is within 2 dB of theory', (modulation) => {
  const ebN0Db = findTheoreticalEbN0Db(modulation, 2e-3) + 2
  expect(mean([1, 2, 3].map((seed) => measureBer(modulation, ebN0Db, seed, 3000)))).toBeLessThan(2e-3)
})

describe.each(['OOK', '2FSK'] as const)('%s', (modulation) => {
  test.each(LINE_CODES)(
    'random payloads come back through %s, with clock drift and pulse-width bias',
    (lineCode) => {
      const timing = fc.record({
        period: fc.double({ min: 24, max: 80, noNaN: true }),
        bias: fc.double({ min: -0.25, max: 0.25, noNaN: true }),
        drift: fc.double({ min: -0.03, max: 0.03, noNaN: true }),
      })
      return fc.assert(
        fc.property(
          fc.nat(),
          fc.integer({ min: 48, max: 160 }),
          timing,
          (seed, length, { period, bias, drift }) => {
            const random = new Random(seed)
            const payload = createRandomBits(random, length)
            const signal = keyChannelBits(encodeLine(`1010${payload}0101`, lineCode), modulation, {
              period,
              bias,
              drift,
            })
            const { source, box } = createBurst(random, signal, (modulation === 'OOK' ? 5 : 8) / period, 0.02)
            const result = demodulateBurst(source, box)
            expect(result.modulation).toBe(modulation)
            expect(result.packets).toHaveLength(1)
            const [packet] = result.packets
            // Differential Manchester has Manchester's waveform, so it can only be the other reading.
            const isDifferential = lineCode === 'Differential Manchester'
            expect(packet.lineCode).toBe(isDifferential ? 'Manchester' : lineCode)
            expect(isDifferential ? packet.alternatives[0].bits : packet.bits).toContain(payload)
          },
        ),
        { seed: 14, numRuns: 15, endOnFailure: true },
      )
    },
  )
})

test('repeated packets are split at their gaps, counted and timed', () => {
  const random = new Random(1)
  const payload = createRandomBits(random, 24)
  const frame = encodeLine(payload, 'PWM') + '0'.repeat(30)
  const { source, box } = createBurst(
    random,
    keyChannelBits(frame.repeat(5), 'OOK', { period: 50, bias: 0.2 }),
    0.1,
    0.02,
  )
  const { packets, repeats, pulseAnalysis } = demodulateBurst(source, box)
  expect(packets.map(({ bits }) => bits)).toEqual(Array(5).fill(payload))
  expect(repeats.count).toBe(5)
  expect(repeats.period / (50 * frame.length)).toBeCloseTo(1, 2)
  expect(pulseAnalysis.pulses.map(({ width }) => Math.round(width / 5))).toEqual([12, 32])
  expect(pulseAnalysis.bias / 50).toBeCloseTo(0.2, 1)
})

test('overrides replace the line code and the symbol rate', () => {
  const random = new Random(2)
  const channelBits = encodeLine(`0${createRandomBits(random, 60)}1`, 'Manchester')
  const { source, box } = createBurst(random, keyChannelBits(channelBits, 'OOK', { period: 40 }), 0.12, 0.01)
  const getBits = (overrides) => demodulateBurst(source, box, { overrides }).packets[0].bits
  expect(getBits({ lineCode: 'NRZ' })).toBe(channelBits)
  expect(getBits({ lineCode: 'NRZ', symbolRate: 1 / 20 })).toBe(channelBits.replace(/./g, '$&$&'))
  expect(demodulateBurst(source, box, { overrides: { modulation: 'OOK', threshold: 3 } }).packets).toEqual([])
})

describe('what holds no symbols gets a statement and no bits', () => {
  const createCarrier = (length: number) => modulateFrequency(new Float32Array(length))
  function createQam16(random: Random, length: number) {
    const shapeLevels = () => {
      const levels = Array.from({ length }, () => random.choice(createPamLevels(4)) / 3)
      return applyPulseShaping(levels, createRrcPulse(0.35), { length, samplesPerSymbol: 10, lead: 0 })
    }
    return { i: shapeLevels(), q: shapeLevels() }
  }
  test.each([
    ['noise', (_, length) => createZeroSignal(length), /noise|short/],
    ['a bare carrier', (_, length) => createCarrier(length), /carrier|short/],
    [
      'FM by a tone',
      (_, length) =>
        modulateFrequency(new Float32Array(length).map((_, index) => 0.01 * Math.sin(index / 30))),
      /./,
    ],
    [
      'a periodic pulse train',
      (_, length) => keyChannelBits('100'.repeat(length / 120), 'OOK', { period: 40 }),
      /./,
    ],
    ['16QAM', (random, length) => createQam16(random, 5000 + length), /./],
  ])('%s', (_, createSignal, statement) => {
    return fc.assert(
      fc.property(
        fc.nat(),
        fc.integer({ min: 300, max: 20_000 }),
        fc.double({ min: 0.03, max: 0.2, noNaN: true }),
        (seed, length, bandwidth) => {
          const random = new Random(seed)
          const { source, box } = createBurst(random, createSignal(random, length), bandwidth, 0.02)
          expect(demodulateBurst(source, box)).toMatchObject({
            packets: [],
            statement: expect.stringMatching(statement),
          })
        },
      ),
      { seed: 14, numRuns: 15, endOnFailure: true },
    )
  })

  test('a burst that is too short', () => {
    const { source, box } = createBurst(new Random(1), createCarrier(60), 0.1, 0.01)
    expect(demodulateBurst(source, box)).toMatchObject({
      packets: [],
      statement: 'The burst is too short to demodulate.',
    })
  })
})
