import * as fc from 'fast-check'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, test } from 'vitest'
import { Random } from '../../src-main/common/random.ts'
import { argMax } from '../../src-main/common/statistics.ts'
import { demodulateAudio } from '../../src-main/dsp/demodulation/audio.ts'
import { demodulateBurst } from '../../src-main/dsp/demodulation/demodulate.ts'
import { computeTraces } from '../../src-main/dsp/demodulation/traces.ts'
import { detectBursts } from '../../src-main/dsp/detection/detect.ts'
import { computePeriodogram } from '../../src-main/dsp/fourier.ts'
import { createZeroSignal, modulateFrequency } from '../../src-main/dsp/signal.ts'
import { encodeWav } from '../../src-main/formats/export/wav.ts'
import { openFiles } from '../../src-main/formats/open.ts'
import {
  alignRows,
  findBitPattern,
  formatHex,
  measurePreamble,
  parseBitPattern,
} from '../../src-preload/shared/bitPatterns.ts'
import { createTemporaryContext } from '../support/context.ts'
import { getSharedDataPath, hasSharedData } from '../support/sharedData.ts'
import { createBurst, createRandomBits, keyChannelBits } from './signals.ts'

const context = createTemporaryContext()
afterAll(() => context.close())
const openRecording = (path: string): any =>
  openFiles([path], { options: {}, scratch: context.directory, questions: [], report() {} })

describe.skipIf(!hasSharedData)('real captures', () => {
  test("DMR's sync words follow the first 108 bits of each burst, and every sixth voice burst has one", async () => {
    const source = await openRecording(
      getSharedDataPath('captures/sigmf-sdrminusminus/dmr_call_48k.sigmf-meta'),
    )
    const packets = detectBursts(source).flatMap((box) => demodulateBurst(source, box).packets)
    const findSyncs = (hex: string) =>
      packets.flatMap(({ channelBits, symbolEdges }) =>
        findBitPattern(channelBits, parseBitPattern(hex)).map((index) => ({
          index,
          sample: symbolEdges[index / 2],
        })),
      )
    // ETSI TS 102 361-1: the voice and data patterns of a mobile station.
    const [voice, data] = ['7F7D5DD57DFD', 'D5D7F77FD757'].map(findSyncs)
    expect(data.length).toBeGreaterThanOrEqual(3)
    expect(voice.length).toBeGreaterThanOrEqual(4)
    // The transmitter's ramp may add or hide a symbol or two.
    for (const { index } of [...voice, ...data]) expect(Math.abs(index - 108)).toBeLessThanOrEqual(4)
    voice
      .slice(1)
      .forEach(({ sample }, index) => expect((sample - voice[index].sample) / 48_000).toBeCloseTo(0.36, 3))
  })

  test('the threshold follows a gain step of 20 dB within each packet', async () => {
    const source = await openRecording(getSharedDataPath('failing/agc_433.92M_250k.cs16'))
    const packets = detectBursts(source).flatMap((box) => demodulateBurst(source, box).packets)
    expect(packets.map(({ channelBits }) => Math.round(channelBits.length / 10))).toEqual([20, 20, 20])
  })
})

describe('audio', () => {
  const [RATE, TONE_HZ, LENGTH] = [200_000, 1000, 150_000]
  const tone = new Float32Array(LENGTH).map((_, index) => Math.sin((2 * Math.PI * TONE_HZ * index) / RATE))
  test.each([
    ['AM', { ...createZeroSignal(LENGTH), i: tone.map((value) => 1 + 0.5 * value) }, TONE_HZ],
    ['FM', modulateFrequency(tone.map((value) => (1500 * value) / RATE)), TONE_HZ],
    // The box is 8 kHz wide and 80 Hz high, and the suppressed carrier lies 300 Hz outside it.
    ['USB', modulateFrequency(tone.map(() => -3000 / RATE)), 1220],
    ['LSB', modulateFrequency(tone.map(() => 3000 / RATE)), 1380],
  ])('%s gives a clean tone, and its WAV file reads back', async (mode, signal, expectedHz) => {
    const { source, box } = createBurst(new Random(1), signal, 8000 / RATE, 1e-4)
    const clip = demodulateAudio(source, RATE, box, mode)
    expect(clip.samples).toHaveLength(36_000)
    const power = computePeriodogram({ i: clip.samples.subarray(2000, 2000 + 32_768) }, 32_768).subarray(
      0,
      16_384,
    )
    const peak = argMax(power)
    expect(Math.abs((peak * 48_000) / 32_768 - expectedHz)).toBeLessThan(2)
    const sumPower = (values) => values.reduce((total, value) => total + value)
    expect(sumPower(power.subarray(peak - 20, peak + 20)) / sumPower(power)).toBeGreaterThan(0.98)

    const path = join(context.directory, `${mode}.wav`)
    writeFileSync(path, encodeWav(clip))
    const file = await openRecording(path)
    expect([file.sampleRate, file.samples, readFileSync(path).length]).toEqual([48_000, 36_000, 72_044])
    expect(file.read(5000, 1)[0]).toBeCloseTo(clip.samples[5000], 3)
  })
})

describe('traces', () => {
  const { source, box } = createBurst(
    new Random(1),
    keyChannelBits('0110', '2FSK', { period: 200 }),
    0.06,
    1e-5,
  )
  const request = { centre: 0.11, columns: 1000, smoothing: 0, squelch: 0.2 }

  test('amplitude and frequency are in place and to scale, and silence has no frequency', () => {
    const { start, step, amplitude, frequency } = computeTraces(source, box, {
      ...request,
      sampleStart: 1800,
      sampleCount: 1200,
    })
    const getValue = (trace, sample) => trace[2 * Math.round((sample - start) / step)]
    expect(getValue(amplitude, 2300)).toBeCloseTo(1, 1)
    expect([2170, 2230, 2570, 2630].map((sample) => Math.round(1000 * getValue(frequency, sample)))).toEqual([
      100, 120, 120, 100,
    ])
    expect(getValue(frequency, 1850)).toBeNaN()
  })

  test('a view of 10⁸ samples reads under a million', () => {
    let readCount = 0
    const read = (_, count) => ((readCount += count), new Float32Array(2 * count).fill(0.5))
    const range = { sampleStart: 0, sampleCount: 1e8 }
    const traces = computeTraces(
      { samples: 1e8, complex: true, read },
      { ...box, ...range },
      { ...request, ...range },
    )
    expect(traces.isSubsampled).toBe(true)
    expect(readCount).toBeLessThan(1e6)
  })
})

describe('bit patterns', () => {
  test('a slice of a row is found by its bits and by its hex', () =>
    fc.assert(
      fc.property(fc.nat(), fc.nat(60), fc.integer({ min: 1, max: 8 }), (seed, start, digitCount) => {
        const bits = createRandomBits(new Random(seed), 100)
        const slice = bits.slice(start, start + 4 * digitCount)
        for (const text of [slice, `0x${formatHex(slice)}`, `?${slice.slice(1)}`])
          expect(findBitPattern(bits, parseBitPattern(text))).toContain(start)
      }),
      { seed: 14 },
    ))

  test('what is no pattern is refused', () => {
    expect(['', '0x', 'xyz', '(0*)*', '1.0'].map(parseBitPattern)).toEqual(Array(5).fill(null))
  })

  test('rows that lost the start of their preamble are aligned on their data', () => {
    const row = `${'10'.repeat(12)}0010110111010100${createRandomBits(new Random(1), 40)}`
    expect(alignRows([row.slice(6), row, row.slice(3)])).toEqual([6, 0, 3])
    expect(measurePreamble(row)).toBe(24)
  })
})
