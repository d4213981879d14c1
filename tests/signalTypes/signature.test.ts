import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { applyGain, shiftFrequency, addSignal } from '../../src-main/dsp/signal.ts'
import { computeDistance } from '../../src-main/methods/signalTypes/distance.ts'
import {
  createTypeMatcher,
  explainMatch,
  scoreSignaturePair,
} from '../../src-main/methods/signalTypes/matching.ts'
import {
  decodeSignature,
  encodeSignature,
  isClutter,
  parseSignature,
  SIGNATURE_VERSION,
} from '../../src-main/methods/signalTypes/signature.ts'
import { summariseSignatures } from '../../src-main/methods/signalTypes/summary.ts'
import {
  computeCaptureSignatures,
  createBurst,
  createCapture,
  createSignature,
  METER,
  REMOTE,
  superimposeCaptures,
  TYRE,
  WEATHER,
} from './support.ts'

describe('a signature', () => {
  test('states the parameters of its protocol', () => {
    const meter = summariseSignatures([1, 2, 3].map((seed) => createSignature(METER, seed)))
    expect(meter).toMatchObject({
      modulation: '2FSK',
      lineCode: 'NRZ',
      repeatCount: 1,
      repeatPeriodSeconds: null,
    })
    expect(meter.symbolRateHz / 9600).toBeCloseTo(1, 1)
    expect(meter.deviationHz / 12e3).toBeCloseTo(1, 0)
    expect((meter.packetSeconds * 9600) / (48 + 16 + 32 + 160)).toBeCloseTo(1, 1)

    const capture = createCapture(WEATHER, 1)
    const weather = summariseSignatures(computeCaptureSignatures(capture))
    const [first, second] = capture.bursts.map(({ box }) => box.sampleStart / capture.sampleRate)
    expect(weather).toMatchObject({ modulation: 'OOK', lineCode: 'PPM', repeatCount: 3, deviationHz: null })
    expect(weather.repeatPeriodSeconds).toBeCloseTo(second - first, 3)
  })

  test('does not depend on level, sample rate or tuning', async () => {
    const references = [WEATHER, TYRE].map((protocol) => ({
      protocol,
      signature: createSignature(protocol, 1),
    }))
    const settings = fc.record({
      sampleRate: fc.constantFrom(200e3, 250e3, 1024e3),
      centre: fc.double({ min: -0.2, max: 0.2, noNaN: true }),
      amplitude: fc.double({ min: 1e-4, max: 0.7, noNaN: true }),
    })
    await fc.assert(
      fc.property(fc.constantFrom(...references), settings, ({ protocol, signature }, changes) => {
        expect(scoreSignaturePair(signature, createSignature(protocol, 1, changes))).toBeGreaterThan(0.5)
      }),
      { seed: 1, numRuns: 10 },
    )
  })

  test('is the same whether the repeats have one box or one each', () => {
    const capture = createCapture(WEATHER, 2)
    const [first, , last] = capture.bursts.map(({ box }) => box)
    const whole = createBurst(
      { ...first, sampleCount: last.sampleStart + last.sampleCount - first.sampleStart },
      'OOK',
    )
    const separate = computeCaptureSignatures(capture)
    expect(new Set(separate).size).toBe(1)
    expect(
      scoreSignaturePair(separate[0], computeCaptureSignatures({ ...capture, bursts: [whole] })[0]),
    ).toBeGreaterThan(0.9)
  })

  test('has no physical units without a sample rate, and then matches only its like', () => {
    const [first, second] = [1, 2].map(
      (seed) => computeCaptureSignatures({ ...createCapture(TYRE, seed), sampleRate: null })[0],
    )
    expect(summariseSignatures([first])).toMatchObject({
      lineCode: 'Manchester',
      symbolRateHz: null,
      packetSeconds: null,
    })
    const matchType = createTypeMatcher([{ name: 'tyre', examples: [first] }])
    expect([second, createSignature(TYRE, 2)].map((one) => matchType(one).verdict)).toEqual([
      'known',
      'unknown',
    ])
  })

  test('marks noise and a weak copy as clutter, but not a weak simultaneous device', () => {
    const capture = superimposeCaptures(
      createCapture(REMOTE, 1, { snrDb: 45, centre: 0.1 }),
      createCapture(METER, 1, { amplitude: 0.04, centre: -0.3 }),
    )
    const copy = createCapture(REMOTE, 1, { snrDb: 45, centre: 0.1 })
    addSignal(capture.signal, applyGain(shiftFrequency(copy.signal, 0.2), 0.1))
    const { box } = capture.bursts[0]
    const harmonic = createBurst({ ...box, lower: box.lower + 0.2, upper: box.upper + 0.2 }, 'OOK')
    const noise = createBurst({ sampleStart: 0, sampleCount: 1500, lower: 0.35, upper: 0.45 }, 'SSB', {
      verdict: 'unknown',
    })
    noise.measurements.snrDb = 1
    const flags = computeCaptureSignatures({ ...capture, bursts: [harmonic, noise, ...capture.bursts] }).map(
      isClutter,
    )
    expect(flags).toEqual([true, true, ...capture.bursts.map(() => false)])
  })
})

describe('the encoding', () => {
  const valid = createSignature(METER, 1)

  test('is compact, and survives a round trip through an unaligned buffer', () => {
    expect(valid.length).toBeLessThan(200)
    const unaligned = Buffer.concat([Buffer.alloc(1), valid]).subarray(1)
    expect(encodeSignature(decodeSignature(parseSignature(unaligned)))).toEqual(valid)
  })

  test('refuses another version and a truncated signature', () => {
    expect(() => parseSignature(valid.with(0, SIGNATURE_VERSION + 1))).toThrow(
      `version ${SIGNATURE_VERSION + 1}`,
    )
    expect(() => parseSignature(valid.subarray(0, 20))).toThrow('damaged signature of 20 bytes')
    expect(() => parseSignature(new Uint8Array())).toThrow('damaged')
  })

  test('gives a symmetric distance and a score from 0 to 1 for any accepted bytes', async () => {
    const bytes = fc
      .tuple(fc.nat(2), fc.uint8Array({ minLength: valid.length - 4, maxLength: valid.length - 4 }))
      .map(([keying, rest]) => parseSignature(Uint8Array.of(SIGNATURE_VERSION, 0, keying, 1, ...rest)))
    await fc.assert(
      fc.property(bytes, fc.oneof(bytes, fc.constant(valid)), (a, b) => {
        const [first, second] = [a, b].map(decodeSignature)
        expect(computeDistance(first, second)).toBeCloseTo(computeDistance(second, first), 9)
        const [{ score }] = explainMatch(a, { name: 'any', examples: [b, valid] }).nearestExamples
        expect(score).toBeGreaterThanOrEqual(0)
        expect(score).toBeLessThanOrEqual(1)
      }),
      { seed: 1, numRuns: 200 },
    )
  })
})
