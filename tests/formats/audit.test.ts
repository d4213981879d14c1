import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { GUARD_GROUP, range } from '../../src-main/common/frames.ts'
import { Random } from '../../src-main/common/random.ts'
import { generateFrames, GENERATOR_DEFAULTS } from '../../src-main/dsp/simulation/generator.ts'
import { auditDataset } from '../../src-main/formats/audit/audit.ts'

const LENGTH = 64

interface Frame {
  values: Float32Array
  label?: number
  snr?: number
  group?: number
}

function auditFrames(frames: Frame[]) {
  const width = frames[0].values.length
  const all = new Float32Array(frames.length * width)
  frames.forEach(({ values }, position) => all.set(values, position * width))
  const label = Int32Array.from(frames, ({ label = 0 }) => label)
  const index = {
    classes: [...'ABCD'].slice(0, Math.max(...label) + 1),
    label,
    snr: Float32Array.from(frames, ({ snr = 18 }) => snr),
    group: Int32Array.from(frames, ({ group = -1 }) => group),
  }
  const { findings, group } = auditDataset(
    { frameLength: width / 2, read: (start, count) => all.subarray(start * width, (start + count) * width) },
    index,
  )
  return { findings, group, kinds: findings.map(({ kind }) => kind) }
}

/** Frames cut from one smooth random stream, at any start. */
function createStream(seed: number, samples: number) {
  const random = new Random(seed)
  const parts = [0, 1].map(() =>
    random
      .normals(samples + 2)
      .map((value, position, all) => value + (all[position + 1] ?? 0) + (all[position + 2] ?? 0)),
  )
  return (start: number, gain = 1) =>
    Float32Array.from(
      parts.flatMap((part) => [...part.subarray(start, start + LENGTH)]),
      (value) => value * gain,
    )
}

function createDisjointFrames(
  seed: number,
  count: number,
  overrides: Partial<Frame> & { gain?: number } = {},
): Frame[] {
  const sliceFrame = createStream(seed, count * LENGTH)
  return Array.from(range(count), (position) => ({
    values: sliceFrame(position * LENGTH, overrides.gain),
    ...overrides,
  }))
}

test('generated data gives no finding, and keeps its groups', () => {
  const { index, batches } = generateFrames({
    ...GENERATOR_DEFAULTS,
    classes: ['BPSK', 'AM-DSB', 'OOK', 'CPFSK'],
    frames: 4000,
    snrs: [-8, 30],
  })
  const values = [...batches].flatMap((batch) =>
    Array.from({ length: batch.length / 256 }, (_, position) =>
      batch.subarray(256 * position, 256 * position + 256),
    ),
  )
  const { findings, group } = auditFrames(
    values.map((values, position) => ({
      values,
      label: index.label[position],
      snr: index.snr[position],
      group: index.group[position],
    })),
  )
  expect([findings, group]).toEqual([[], index.group])
})

describe('frames that share samples', () => {
  test('never fall into two groups, at any hop, gain, order and given grouping, and can still be split', async () => {
    await fc.assert(
      fc.property(
        fc.integer({ min: 4, max: LENGTH - 16 }),
        fc.nat(),
        fc.constantFrom(0, 10),
        fc.boolean(),
        (hop, seed, groupSize, quantised) => {
          const random = new Random(seed)
          const sliceFrame = createStream(seed, 600 * hop + LENGTH)
          const order = [...random.shuffle(range(600))]
          const { group, kinds } = auditFrames(
            order.map((position) => {
              const gain = random.uniformRange(0.001, 5)
              const values = sliceFrame(position * hop).map(
                (value) => (quantised ? Math.round(8 * value) : value) * gain,
              )
              return { values, group: groupSize ? Math.floor(position / groupSize) : -1 }
            }),
          )
          const inOrder = Array.from(range(600), (position) => group[order.indexOf(position)])
          const leaks = inOrder.filter(
            (groupId, position) =>
              groupId !== GUARD_GROUP &&
              inOrder
                .slice(position, position + Math.ceil(LENGTH / hop))
                .some((other) => other !== GUARD_GROUP && other !== groupId),
          )
          expect([leaks, kinds]).toEqual([[], ['overlap']])
          expect(new Set(group).size).toBeGreaterThan(8)
          expect(inOrder.filter((groupId) => groupId === GUARD_GROUP).length).toBeLessThan(0.25 * 600)
        },
      ),
      { seed: 1, numRuns: 40 },
    )
  })

  test('are found on a strong carrier, whose samples hardly differ', () => {
    const sliceFrame = createStream(1, 200 * 32 + LENGTH)
    const frames = Array.from(range(200), (position) => ({
      values: sliceFrame(position * 32, 0.001).map((value) => 1 + value),
    }))
    const { group } = auditFrames(frames)
    expect(
      group.filter(
        (groupId, position) =>
          position > 0 &&
          groupId !== group[position - 1] &&
          ![groupId, group[position - 1]].includes(GUARD_GROUP),
      ),
    ).toHaveLength(0)
  })

  test('a short chain stays whole', () => {
    const sliceFrame = createStream(1, 1000)
    const { group } = auditFrames([
      ...[0, 32, 64, 96].map((start) => ({ values: sliceFrame(start) })),
      ...createDisjointFrames(2, 3),
    ])
    expect([...group]).toEqual([0, 0, 0, 0, 1, 2, 3])
  })

  test('duplicates are found at any gain, across groups and classes, and when they are steps', () => {
    const frames = createDisjointFrames(1, 20).map((frame, position) => ({
      ...frame,
      group: position,
      label: position % 2,
    }))
    const steps = new Float32Array(2 * LENGTH).map((_, position) => (position % 16 < 8 ? 1 : -1))
    const { group, findings } = auditFrames([
      ...frames,
      { values: frames[4].values.map((value) => value * 0.008), label: 1, group: 7 },
      { values: steps },
      { values: steps },
    ])
    expect([group[20], group[7], group[22], new Set(group).size]).toEqual([group[4], group[4], group[21], 20])
    expect(findings[0].message).toMatch(/Duplicates of other frames: 2, 1 under another label/)
  })

  test('coarsely quantised noise does not overlap by chance', () => {
    const random = new Random(1)
    const frames = Array.from({ length: 3000 }, () => ({
      values: random.normals(2 * LENGTH, 0.7).map(Math.round),
    }))
    expect(new Set(auditFrames(frames).group).size).toBe(3000)
  })
})

test('a class of noise is named, though labelled 18 dB; a class that is buried at a low SNR is not', () => {
  const random = new Random(1)
  const createNoiseFrames = (label: number, snr: number) =>
    Array.from({ length: 50 }, () => ({ values: random.normals(2 * LENGTH, 1.7), label, snr }))
  const { findings } = auditFrames([
    ...createDisjointFrames(1, 50),
    ...createNoiseFrames(0, -20),
    ...createNoiseFrames(1, 18),
    ...createNoiseFrames(1, -20),
  ])
  expect(findings).toMatchObject([
    { kind: 'noise-only', className: 'B', message: expect.stringContaining('18 dB') },
  ])
})

test('amplitude is a finding where it predicts the class, not where it predicts the SNR', () => {
  expect(
    auditFrames([...createDisjointFrames(1, 50), ...createDisjointFrames(2, 50, { label: 1, gain: 2 })])
      .kinds,
  ).toEqual(['amplitude'])
  const bySnr = [0, 1].flatMap((label) => [
    ...createDisjointFrames(label, 50, { label }),
    ...createDisjointFrames(2 + label, 50, { label, snr: 0, gain: 9 }),
  ])
  expect(auditFrames(bySnr).kinds).toEqual([])
})

test('imbalance, NaN, zeros and clipping are counted', () => {
  const clipped = createDisjointFrames(3, 5, { gain: 30 }).map(({ values }) => ({
    values: values.map((value) => Math.max(-20, Math.min(20, value))),
  }))
  const degenerate = [NaN, 0].map((value) => ({ values: new Float32Array(2 * LENGTH).fill(value) }))
  const { findings } = auditFrames([
    ...createDisjointFrames(1, 93),
    ...clipped,
    ...degenerate,
    ...createDisjointFrames(2, 10, { label: 1 }),
  ])
  expect(findings.map(({ message }) => message)).toEqual(
    [
      /NaN or infinity in 1 frame,/,
      /constant fill 1 frame,/,
      /Clipping: 5 frames.*±20/,
      /A has 100 frames and B 10/,
    ].map((text) => expect.stringMatching(text)),
  )
})
