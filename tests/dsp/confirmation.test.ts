import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Random } from '../../src-main/common/random.ts'
import { confirmModulation } from '../../src-main/dsp/confirmation/confirm.ts'
import { fitRunLengthClock } from '../../src-main/dsp/confirmation/runLengths.ts'
import { createSignalSource } from '../../src-main/dsp/measurement/channelise.ts'
import { estimateSnrDb } from '../../src-main/dsp/measurement/snr.ts'
import { detectRealSamples } from '../../src-main/dsp/realSamples.ts'
import { applyLowPass } from '../../src-main/dsp/resample.ts'
import { Scene } from './scenes.ts'

const createScene = () => new Scene(new Random('confirmation'), 2 ** 15)

test('the run-length clock survives a duty-cycle bias and jitter', () =>
  fc.assert(
    fc.property(
      fc.integer({ min: 4, max: 300 }),
      fc.integer({ min: -25, max: 25 }),
      fc.nat(),
      (period, biasPercent, seed) => {
        const random = new Random(seed)
        let symbols = 0
        const edges = Array.from(
          { length: 120 },
          (_, index) =>
            period *
            ((symbols += random.choice([1, 1, 2, 3])) +
              ((index % 2) * biasPercent) / 100 +
              0.02 * random.normal()),
        )
        expect(fitRunLengthClock(edges).period / period).toBeCloseTo(1, 1)
      },
    ),
    { seed: 1, numRuns: 50 },
  ))

test.each([
  ['OOK', (scene) => scene.ook(2e4, 50), 1 / 50],
  ['2FSK', (scene) => scene.fsk(2e4, 50, 8), 1 / 50],
  ['Chirp', (scene) => scene.carrier(2e4, 0.1, (index) => 0.1 * (((index / 2560) % 1) - 0.5)), 1 / 2560],
  [undefined, (scene) => scene.fsk(2e4, 20, 1, [-3, -1, 1, 3]), null],
  [undefined, (scene) => scene.qam(2e4, 10), null],
  [undefined, (scene) => scene.carrier(2e4, 0.1, (index) => 0.04 * Math.sin(0.05 * index)), null],
])('the demodulators confirm %s (case %#)', (label, emit, symbolRate) => {
  const scene = createScene()
  scene.addBurst(emit(scene), 6000, 0.2, 15)
  const confirmed = confirmModulation(createSignalSource(scene.signal), scene.truth[0])
  expect(confirmed?.label).toBe(label)
  if (symbolRate) expect(confirmed.measurements.symbolRate / symbolRate).toBeCloseTo(1, 1)
})

test('the SNR holds after a dead start and behind a filter, and is null where only a stopband shows', () => {
  const scene = createScene()
  scene.addBurst(scene.qam(2e4, 10), 6000, 0, 10)
  const [box] = scene.truth
  const measure = (signal, within = box) =>
    estimateSnrDb(createSignalSource(signal), within, { centre: 0, width: 0.135 })
  const expected = 10 - 10 * Math.log10(0.135)
  const filtered = applyLowPass(scene.signal, 0.135)
  const dead = { i: scene.signal.i.slice().fill(0, 0, 6000), q: scene.signal.q.slice().fill(0, 0, 6000) }
  for (const signal of [scene.signal, filtered, dead])
    expect(Math.abs(measure(signal) - expected)).toBeLessThan(2)
  const snippet = { i: filtered.i.subarray(6000, 26_000), q: filtered.q.subarray(6000, 26_000) }
  expect(measure(snippet, { ...box, sampleStart: 0 })).toBeNull()
})

test('real samples stored as IQ are recognised', () => {
  const { i, q } = createScene().signal
  const isComplex = (signal) => detectRealSamples(createSignalSource(signal)).complex
  expect(
    [
      { i, q },
      { i, q: i },
      { i, q: q.map(() => 0) },
    ].map(isComplex),
  ).toEqual([true, false, false])
})
