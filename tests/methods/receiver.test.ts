import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { getRow } from '../../src-main/common/rows.ts'
import { median } from '../../src-main/common/statistics.ts'
import { Examples } from '../../src-main/methods/data/examples.ts'
import { rotateFrame } from '../../src-main/methods/data/frameOps.ts'
import { estimateClockOrDefault } from '../../src-main/methods/frames/sift/clock.ts'
import { loadFrontEnd, tuneFrontEnd } from '../../src-main/methods/frames/sift/frontEnd.ts'
import { LATTICE_RADII, LatticeMeter } from '../../src-main/methods/frames/sift/lattice.ts'
import { BlindReceiver } from '../../src-main/methods/frames/sift/receiver.ts'
import { generateTestDataset } from './requests.ts'

function createExamples(settings) {
  const { values, index, frameLength } = generateTestDataset({
    classes: ['QPSK', 'QAM16', 'WBFM'],
    frames: 900,
    ...settings,
  })
  return Examples.inMemory(values, frameLength, index.label, 'rms')
}
const splitPlanes = (frame: Float32Array) => ({
  i: frame.subarray(0, frame.length / 2),
  q: frame.subarray(frame.length / 2),
})

it.each([
  [4, 128],
  [8, 128],
  [10, 256],
])('finds a clock of %i samples a symbol in frames of %i', (samplesPerSymbol, frameLength) => {
  expect(estimateClockOrDefault(createExamples({ samplesPerSymbol, frameLength })).period).toBe(
    samplesPerSymbol,
  )
})

it('finds no clock in noise', () => {
  expect(estimateClockOrDefault(createExamples({ classes: ['noise'] })).taps).toHaveLength(3)
})

it('opens the eye of QPSK', () => {
  const examples = createExamples({ classes: ['QPSK'], frames: 200, multipath: false, snrs: [30] })
  const receiver = new BlindReceiver(estimateClockOrDefault(examples), 128)
  const errors = Array.from({ length: 200 }, (_, row) => {
    receiver.receive(splitPlanes(examples.read([row])))
    const moduli = receiver.equalisedSymbols.i.map((i, index) =>
      Math.hypot(i, receiver.equalisedSymbols.q[index]),
    )
    return median(moduli.map((modulus) => Math.abs(modulus / median(moduli) - 1)))
  })
  expect(median(errors)).toBeLessThan(0.04)
})

it('measures the spacing of symbols as the characteristic function does', () => {
  const examples = createExamples({})
  const receiver = new BlindReceiver(estimateClockOrDefault(examples), 128)
  receiver.receive(splitPlanes(examples.read([400])))
  const measured = new Float32Array(LATTICE_RADII)
  new LatticeMeter(receiver).measure(measured)

  measured.forEach((value, index) => {
    const responses = [-0.4, 0.4].flatMap((offset) => {
      const { i, q } = receiver.sample(receiver.peakTiming + offset, receiver.peakSymbols)
      const radius = (0.7 * (index + 4) * Math.sqrt(i.length)) / Math.hypot(...i, ...q)
      const along = (angle) =>
        i.reduce((sum, x, k) => sum + Math.cos(radius * (x * Math.cos(angle) + q[k] * Math.sin(angle))), 0) /
        i.length
      return Array.from(
        { length: 14 },
        (_, step) => along((Math.PI * step) / 28) ** 2 + along((Math.PI * (step + 14)) / 28) ** 2,
      )
    })
    expect(value).toBeCloseTo(Math.max(...responses), 4)
  })
})

it('gives finite measurements that the carrier phase does not change', async () => {
  const examples = createExamples({})
  const frontEnd = loadFrontEnd(tuneFrontEnd(examples), 128)
  const frames = examples.read()
  // The spacing is read in 28 directions, so it repeats exactly only at those angles.
  const property = fc.property(fc.nat(899), fc.nat(55), (row, step) => {
    const frame = getRow(frames, 256, row).slice()
    const before = frontEnd.prepare(frame).measurements
    rotateFrame(frame, (Math.PI * step) / 28)
    frontEnd
      .prepare(frame)
      .measurements.forEach((value, index) => expect(value).toBeCloseTo(before[index], 2))
  })
  await fc.assert(property, { seed: 6 })
  const { sequence, measurements } = frontEnd.prepare(new Float32Array(256))
  expect([...sequence, ...measurements].every(Number.isFinite)).toBe(true)
})
