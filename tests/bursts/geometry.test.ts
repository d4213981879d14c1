import * as fc from 'fast-check'
import { inflateSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { encodePngDataUrl } from '../../src-main/formats/documents/png.ts'
import { reconcileDetections } from '../../src-main/services/bursts/reconcile.ts'
import { assignGroupsToClusters } from '../../src-main/services/review/clustering.ts'
import {
  getAnnotationBox,
  createFrequencyAxis,
  formatBurstFrequency,
  formatNormalizedRate,
  getFrequencyScale,
  formatSampleTime,
} from '../../src-preload/shared/tuning.ts'
import { computeAxisTicks } from '../../src-renderer/components/recordings/plot.ts'
import { clipBox, constrainBox } from '../../src-renderer/components/recordings/viewport.ts'

const createBox = (sampleStart: number, sampleCount: number, lower: number, upper: number) => ({
  sampleStart,
  sampleCount,
  lower,
  upper,
})
const createDetectedBurst = (number: number, detectedBox: ReturnType<typeof createBox>, overrides = {}) => ({
  number,
  box: detectedBox,
  found: detectedBox,
  overrides: {},
  deleted: false,
  ...overrides,
})
const createCapture = (sampleStart: number, centerFrequency: number | null) => ({
  sampleStart,
  centerFrequency,
  datetime: null,
})
const retuned = {
  samples: 2 ** 33,
  complex: true,
  sampleRate: 1e6,
  captures: [createCapture(0, 100e6), createCapture(2 ** 32, 433e6)],
}

test('a rescan preserves edited bursts and does not detect them twice', () => {
  const boxes = Array.from({ length: 7 }, (_, index) => createBox(1000 * index, 500, 0.1, 0.2))
  const storedBursts = [
    createDetectedBurst(1, boxes[0]),
    createDetectedBurst(2, boxes[1], { box: createBox(1000, 100, 0.1, 0.12) }),
    createDetectedBurst(3, boxes[2], { deleted: true }),
    createDetectedBurst(4, boxes[3], { overrides: { symbolRate: 0.1 } }),
    createDetectedBurst(5, boxes[4]),
    createDetectedBurst(6, boxes[5], { found: null, box: createBox(4900, 700, 0.05, 0.25) }),
    createDetectedBurst(7, createBox(9000, 500, -0.3, -0.2)),
    createDetectedBurst(8, createBox(20_000, 10, 0, 0.01), { found: null }),
  ]
  const [shifted, carrier] = [createBox(20, 500, 0.1, 0.2), createBox(10_000, 50_000, -0.05, 0.05)]
  const { bursts, dropped } = reconcileDetections(storedBursts, new Set([5]), [
    shifted,
    ...boxes.slice(1),
    carrier,
  ])
  expect(bursts.map(({ number, box }) => [number, box])).toEqual([
    [1, shifted],
    [undefined, boxes[6]],
    [undefined, carrier],
  ])
  expect(dropped).toEqual([7])
})

const boxArbitrary = fc
  .tuple(
    fc.nat(5000),
    fc.integer({ min: 1, max: 3000 }),
    fc.integer({ min: -60, max: 50 }),
    fc.integer({ min: 1, max: 120 }),
  )
  .map(([start, count, lower, height]) => createBox(start, count, lower / 100, (lower + height) / 100))

test('a rescan gives no number twice, and accounts for every earlier one', async () => {
  await fc.assert(
    fc.property(
      fc.array(boxArbitrary, { maxLength: 30 }),
      fc.array(boxArbitrary, { maxLength: 30 }),
      (before, after) => {
        const { bursts, dropped } = reconcileDetections(
          before.map((storedBox, index) => createDetectedBurst(index + 1, storedBox)),
          new Set(),
          after,
        )
        const numbers = [...bursts.flatMap(({ number }) => number ?? []), ...dropped]
        expect(numbers.sort((a, b) => a - b)).toEqual(before.map((_, index) => index + 1))
        expect(bursts.map(({ box }) => box)).toEqual(after)
      },
    ),
    { seed: 7 },
  )
})

test('a box that is shifted into its bounds lies within them, and keeps its size if it fits', async () => {
  const bounds = createBox(1000, 2500, -0.5, 0.5)
  await fc.assert(
    fc.property(boxArbitrary, (inputBox) => {
      const pushed = constrainBox(bounds, inputBox)
      expect(clipBox(bounds, pushed)).toEqual(pushed)
      expect(pushed.sampleCount).toBe(Math.min(inputBox.sampleCount, 2500))
      expect(pushed.upper - pushed.lower).toBeCloseTo(Math.min(inputBox.upper - inputBox.lower, 1), 12)
    }),
    { seed: 7 },
  )
})

test('each capture has its own frequencies, and an axis over several counts from their centres', () => {
  expect([2 ** 32 - 1, 2 ** 32].map((sample) => getFrequencyScale(retuned, sample).frequency(0.25))).toEqual([
    100.25e6, 433.25e6,
  ])
  const second = createFrequencyAxis(retuned, createBox(2 ** 32, 100, -0.5, 0.5))
  expect([second.name, second.valueAt(0.25), second.placeOf(432.5)]).toEqual([
    'Frequency (MHz)',
    433.25,
    -0.5,
  ])
  const both = createFrequencyAxis(retuned, createBox(2 ** 32 - 1, 100, -0.5, 0.5))
  expect([both.name, both.valueAt(0.25)]).toEqual(['Offset from the centre (kHz)', 250])
})

test('figures carry their unit, and stay in samples where the rate is unknown', () => {
  const formatValues = (tuning: any) => [
    formatSampleTime(tuning, 12_340),
    formatBurstFrequency(tuning, 0, 0.1234, 1e-3),
    formatNormalizedRate(tuning, 0.0048, 'Bd'),
  ]
  expect(formatValues(retuned)).toEqual(['12.3 ms', '100.123 MHz', '4.80 kBd'])
  expect(formatValues({ ...retuned, sampleRate: null })).toEqual([
    '12,340 samples',
    '0.123 cycles/sample',
    '0.00480 symbols/sample',
  ])
  expect(computeAxisTicks(433.41, 434.43, 6)).toMatchObject({
    step: 0.2,
    values: [433.6, 433.8, 434, 434.2, 434.4].map((tick) => expect.closeTo(tick)),
  })
})

test.each([
  [[100.1e6, 100.2e6], 0.1, 0.2],
  [[-200e3, 100e3], -0.2, 0.1],
  [[99e6, 100.25e6], -0.5, 0.25],
  [null, -0.5, 0.5],
])('an annotation with the edges %j lies from %d to %d', (edgesHz: any, lower, upper) => {
  const annotation = { sampleStart: 5, sampleCount: 10, counted: true, label: null, edgesHz }
  expect(getAnnotationBox(retuned, annotation)).toEqual(createBox(5, 10, lower, upper))
})

test("a burst's frames go to the cluster that holds most of them", () => {
  const groups = Int32Array.of(7, 7, 7, 8, 9, 9, 9)
  const clusters = [Int32Array.of(0, 1, 4), Int32Array.of(2), Int32Array.of(3, 5, 6)]
  expect(assignGroupsToClusters(clusters, groups).map((members) => [...members].sort())).toEqual([
    [3, 4, 5, 6],
    [0, 1, 2],
  ])
})

test('a PNG encodes its dimensions and rows', () => {
  const file = Buffer.from(
    encodePngDataUrl(Uint8ClampedArray.of(0, 1, 1, 1, 0, 0), 3, [
      [0, 0, 0],
      [9, 9, 9],
    ]).split(',')[1],
    'base64',
  )
  expect([file.readUInt32BE(16), file.readUInt32BE(20)]).toEqual([3, 2])
  expect([...inflateSync(file.subarray(file.indexOf('IDAT') + 4))]).toEqual([0, 0, 1, 1, 0, 1, 0, 0])
  // Every PNG ends with this checksum.
  expect(file.subarray(-8).toString('hex')).toBe('49454e44ae426082')
})
