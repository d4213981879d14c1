import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { GUARD_GROUP, range } from '../../src-main/common/frames.ts'
import { createDefaultExperiment, createPaperExperiment } from '../../src-main/evaluation/protocols.ts'
import { splitDataset, encodeGroundTruth } from '../../src-main/evaluation/split.ts'

const classes = ['QPSK', 'WBFM', '8PSK', 'AM-DSB']
function createFrameIndex(groupSize: number, perClass = 400) {
  const frames = range(classes.length * perClass)
  return {
    classes,
    label: frames.map((frame) => Math.floor(frame / perClass)),
    snr: Float32Array.from(frames, (frame) => (frame % perClass < perClass / 2 ? 0 : 12)),
    group: frames.map((frame) => Math.floor(frame / groupSize)),
  }
}

it('keeps every group in one partition, and unknown classes out of training and calibration', () => {
  const property = fc.property(fc.integer({ min: 1, max: 37 }), fc.nat(), (groupSize, seed) => {
    const index = createFrameIndex(groupSize)
    const spec = createDefaultExperiment(classes, { unknown: ['8PSK'], seed })
    const split = splitDataset(index, spec)
    const groups = Object.values(split).flatMap((frames) => [
      ...new Set([...frames].map((frame) => index.group[frame])),
    ])
    expect(new Set(groups).size).toBe(groups.length)
    for (const frames of [split.train, split.calibration])
      expect(new Set(encodeGroundTruth(index, spec, frames))).toEqual(new Set([0, 1, 2]))
    expect(new Set(encodeGroundTruth(index, spec, split.test))).toEqual(new Set([0, 1, 2, -1]))
    expect(Math.abs(split.train.length / 1200 - 0.65)).toBeLessThan(0.1)
  })
  return fc.assert(property, { seed: 3, numRuns: 50 })
})

it('is invariant to group numbering', () => {
  const index = createFrameIndex(7)
  const renumbered = { ...index, group: index.group.map((group) => 2 ** 31 - 1 - 1000 * group) }
  const spec = createDefaultExperiment(classes, { trainingFraction: 0.3 })
  expect(splitDataset(renumbered, spec)).toEqual(splitDataset(index, spec))
})

it('splits a class in the same way whatever the other classes are, and differently for another seed', () => {
  const index = createFrameIndex(10)
  const getTrainFrames = (overrides) =>
    [...splitDataset(index, createDefaultExperiment(classes, overrides)).train].filter((frame) => frame < 400)
  expect(getTrainFrames({ unknown: ['8PSK'] })).toEqual(getTrainFrames({ unknown: ['WBFM', 'AM-DSB'] }))
  expect(getTrainFrames({ seed: 2 })).not.toEqual(getTrainFrames({ seed: 1 }))
})

it('gives each SNR its share of every partition', () => {
  const index = createFrameIndex(10)
  for (const frames of Object.values(splitDataset(index, createDefaultExperiment(classes)))) {
    expect(frames.filter((frame) => index.snr[frame] === 0).length / frames.length).toBeCloseTo(0.5, 1)
  }
})

it('leaves guard frames out of a held-out split only', () => {
  const index = createFrameIndex(10)
  index.group[5] = GUARD_GROUP
  const includesGuardFrame = (protocol) =>
    Object.values(splitDataset(index, createDefaultExperiment(classes, { protocol }))).some((part) =>
      part.includes(5),
    )
  expect([includesGuardFrame('held-out'), includesGuardFrame('paper-b')]).toEqual([false, true])
})

it('follows the papers’ set-ups', () => {
  const index = createFrameIndex(10)
  const first = createPaperExperiment('paper-a', index)
  expect(first).toMatchObject({ unknown: ['8PSK'], snr: [12, 18] })
  const split = splitDataset(index, first)
  expect([split.train.length, split.test.length]).toEqual([3 * 140, 4 * 60])
  expect(split.calibration).toEqual(split.train)
  expect(splitDataset(index, { ...first, trainingFraction: 0.05 }).train.length).toBe(3 * 10)

  const second = createPaperExperiment('paper-b', index)
  expect(second.unknown).toEqual(['WBFM', 'AM-DSB'])
  expect(Object.values(splitDataset(index, second)).map(({ length }) => length)).toEqual([480, 80, 480])
})

it.each([
  [{ unknown: ['OOK'] }, /no class "OOK"/],
  [{ unknown: ['QPSK', 'WBFM', '8PSK'] }, /at least two known/],
  [{ snr: [30, 40] }, /no frames in the chosen SNR range/],
  [{ testShare: 0.9 }, /each have a share/],
  [{ acceptance: 95 }, /between 0 and 1/],
])('rejects the invalid experiment %o', (overrides, message) => {
  expect(() =>
    splitDataset(createFrameIndex(10), createDefaultExperiment(classes, overrides as any)),
  ).toThrow(message)
})

it('rejects a class that is one transmission', () => {
  expect(() => splitDataset(createFrameIndex(400), createDefaultExperiment(classes))).toThrow(
    /1 independent group/,
  )
})
