import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createSampleSource } from '../../bench/support/boxes.ts'
import { InputError } from '../../src-main/common/errors.ts'
import { Random } from '../../src-main/common/random.ts'
import { argMax } from '../../src-main/common/statistics.ts'
import { addTone, interleaveIq, createZeroSignal } from '../../src-main/dsp/signal.ts'
import { Spectrogram } from '../../src-main/dsp/spectrogram/spectrogram.ts'
import { computeMaxHold, stft } from '../../src-main/dsp/spectrogram/stft.ts'
import type { SampleSource } from '../../src-main/dsp/types.ts'
import type { Tile } from '../../src-preload/contract/types/spectrogram.ts'

const createFullView = (sampleCount: number) => ({
  sampleStart: 0,
  sampleCount,
  lower: -0.5,
  upper: 0.5,
  columns: 200,
  rows: 100,
})

/** The strongest pixel, and how many pixels its centre is from (`sample`, `frequency`). */
function findPeak(tile: Tile, sample: number, frequency: number) {
  const index = argMax(tile.db.map((value) => (Number.isNaN(value) ? -Infinity : value)))
  const column = ((sample - tile.sampleStart) / tile.sampleCount) * tile.columns
  const row = ((tile.upper - frequency) / (tile.upper - tile.lower)) * tile.rows
  return {
    db: tile.db[index],
    columnsOff: Math.abs((index % tile.columns) + 0.5 - column),
    rowsOff: Math.abs(Math.floor(index / tile.columns) + 0.5 - row),
  }
}

/** Zeros, but for a tone of amplitude 0.1. */
function createToneSource(samples: number, from: number, length: number, frequency: number): SampleSource {
  return {
    samples,
    complex: true,
    read(start, count) {
      const signal = createZeroSignal(count)
      const [first, end] = [Math.max(0, from - start), Math.min(count, from + length - start)]
      addTone(
        signal,
        { frequency, amplitude: 0.1, phase: 2 * Math.PI * frequency * (start + first - from) },
        first,
        end,
      )
      return interleaveIq(signal)
    },
  }
}

test('frames are the discrete Fourier transform under a Hann window, and max-hold is their highest power', async () => {
  const property = fc.property(
    fc.constantFrom(16, 32, 128),
    fc.integer({ min: 1, max: 300 }),
    fc.nat(3),
    (size, samples, first) => {
      const values = new Random(size, samples).normals(2 * samples)
      const frames = { size, first, count: 3 }
      const spectra = new Float32Array(6 * size)
      stft(createSampleSource(values), frames, spectra)
      const held = computeMaxHold(createSampleSource(values), frames)
      for (let bin = 0; bin < size; bin += 3) {
        const powers = [0, 1, 2].map((frame) => {
          let [real, imaginary] = [0, 0]
          for (let index = 0; index < size; index++) {
            const sample = ((first + frame - 1) * size) / 2 + index
            const [i, q] = [0, 1].map(
              (part) => (values[2 * sample + part] ?? 0) * Math.sin((Math.PI * (index + 0.5)) / size) ** 2,
            )
            const angle = -2 * Math.PI * (bin / size - 0.5) * index
            real += i * Math.cos(angle) - q * Math.sin(angle)
            imaginary += i * Math.sin(angle) + q * Math.cos(angle)
          }
          const cell = 2 * (frame * size + bin)
          expect(Math.hypot(spectra[cell] - real, spectra[cell + 1] - imaginary)).toBeLessThan(1e-4)
          return (real ** 2 + imaginary ** 2) * (2 / size) ** 2
        })
        expect(held[bin]).toBeCloseTo(Math.max(...powers), 5)
      }
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 20 })
})

test('any view shows a tone at its level and frequency, in no more pixels than were asked for', async () => {
  const views = fc.record({
    size: fc.constantFrom(undefined, 64, 4096, 65536),
    rows: fc.integer({ min: 1, max: 3000 }),
    columns: fc.integer({ min: 1, max: 40 }),
    percent: fc.integer({ min: -45, max: 45 }),
    zoom: fc.integer({ min: 1, max: 2000 }),
  })
  const property = fc.property(views, ({ size, rows, columns, percent, zoom }) => {
    const frequency = percent / 100
    const view = {
      sampleStart: 100_000,
      sampleCount: 30_000,
      lower: frequency - 0.04 / zoom,
      upper: frequency + 0.03 / zoom,
      columns,
      rows,
      fftSize: size,
    }
    const tile = new Spectrogram(createToneSource(2 ** 20, 0, 2 ** 20, frequency)).renderTile(view)
    expect(tile.columns <= columns && tile.rows <= rows && tile.db.length === tile.columns * tile.rows).toBe(
      true,
    )
    expect(tile.lower <= view.lower && tile.upper >= view.upper).toBe(true)
    expect(tile.sampleStart <= 100_000 && tile.sampleStart + tile.sampleCount >= 130_000).toBe(true)
    const { db, rowsOff } = findPeak(tile, 0, frequency)
    // Between two bins a Hann window loses 1.42 dB.
    expect(Math.abs(db + 20.7)).toBeLessThan(0.75)
    expect(rowsOff).toBeLessThanOrEqual(0.51)
  })
  await fc.assert(property, { seed: 1, numRuns: 40 })
})

test('a sparse first pass reports its coverage and converges to the full pass, in which a short burst survives', () => {
  const samples = 2 ** 22
  const source = createToneSource(samples, 3_000_000, 400, 0.25)
  const sparse = new Spectrogram(source, 2 ** 19)
  const tiles = [sparse.renderTile(createFullView(samples))]
  while (tiles.length < 20 && tiles[tiles.length - 1].coverage < 1)
    tiles.push(sparse.renderTile(createFullView(samples)))
  expect(tiles[0].coverage).toBeCloseTo(1 / 8, 1)
  expect(tiles[0].db.every(Number.isNaN)).toBe(true)
  const full = new Spectrogram(source).renderTile(createFullView(samples))
  expect(tiles.at(-1)).toEqual(full)
  const { db, columnsOff } = findPeak(full, 3_000_200, 0.25)
  expect([full.coverage, db, full.peakDb]).toEqual([1, expect.closeTo(-20, 2), db])
  expect(columnsOff).toBeLessThanOrEqual(0.51)
})

test('a huge file is read only in part, and correctly past sample 2³²', () => {
  const [samples, toneStart] = [2 ** 34, 2 ** 33 + 12_345]
  const source = createToneSource(samples, toneStart, 2000, -0.125)
  let read = 0
  const spectrogram = new Spectrogram(
    { ...source, read: (start, count) => ((read += count), source.read(start, count)) },
    2 ** 20,
  )
  expect(spectrogram.renderTile(createFullView(samples)).coverage).toBeLessThan(0.001)
  expect(read).toBeLessThan(2 ** 21)
  const view = { ...createFullView(200_000), sampleStart: toneStart - 70_000 }
  const { db, columnsOff } = findPeak(spectrogram.renderTile(view), toneStart + 1000, -0.125)
  expect(db).toBeCloseTo(-20, 1)
  expect(columnsOff).toBeLessThan(1.5)
  read = 0
  spectrogram.renderTile({ ...view, sampleStart: view.sampleStart + 10_000, columns: 199 })
  expect(read).toBeLessThan(15_000)
})

test('one sample is drawn, NaN reads as zero, and an empty view is rejected', () => {
  expect(
    new Spectrogram(createSampleSource(Float32Array.of(1, 0)))
      .renderTile(createFullView(1))
      .db.some(Number.isFinite),
  ).toBe(true)
  const [withNan, withZeros] = [NaN, 0].map(
    (value) => new Spectrogram(createSampleSource(new Random(1).normals(4000).fill(value, 700, 702))),
  )
  expect(withNan.renderTile(createFullView(2000))).toEqual(withZeros.renderTile(createFullView(2000)))
  expect(() => withZeros.renderTile(createFullView(0))).toThrow(InputError)
})
