import { describe, expect, test } from 'vitest'
import { generateProtocolSignatures } from '../../scripts/signalTypes/examples.ts'
import { mean } from '../../src-main/common/statistics.ts'
import { groupSignatures, splitSignatures } from '../../src-main/methods/signalTypes/grouping.ts'
import { createTypeMatcher, explainMatch } from '../../src-main/methods/signalTypes/matching.ts'
import { decodeSignature, encodeSignature } from '../../src-main/methods/signalTypes/signature.ts'
import {
  findCommonBursts,
  MAX_EXAMPLE_COUNT,
  selectExamples,
} from '../../src-main/methods/signalTypes/teaching.ts'
import { createSignature, METER, REMOTE, TYRE, WEATHER } from './support.ts'

const SEEDS = [1, 2, 3, 4, 5, 6]
const [weather, remote, tyre, meter] = [WEATHER, REMOTE, TYRE, METER].map((protocol) =>
  SEEDS.map((seed) => createSignature(protocol, seed)),
)
const changeFeatures = (signature, getChanges) => {
  const features = decodeSignature(signature)
  return encodeSignature({ ...features, ...getChanges(features) })
}
const clutter = changeFeatures(meter[0], () => ({ isClutter: true }))
const scaleLength = (signature, ratio) =>
  changeFeatures(signature, (features) =>
    Object.fromEntries(
      ['packetDuration', 'transmissionDuration', 'pulseCount'].map((key) => [
        key,
        features[key] + Math.log(ratio),
      ]),
    ),
  )

describe('matching', () => {
  test.each([1, 3])('recognises other devices from %i examples, and rejects another type', (count) => {
    const taught = Object.entries({ weather, remote, tyre })
    const matchType = createTypeMatcher(
      taught.map(([name, own]) => ({ name, examples: own.slice(0, count) })),
    )
    for (const [label, own] of taught)
      for (const signature of own.slice(3))
        expect(matchType(signature)).toMatchObject({ verdict: 'known', label })
    expect(meter.map((signature) => matchType(signature).verdict)).toEqual(SEEDS.map(() => 'unknown'))
    expect(matchType(clutter)).toMatchObject({ verdict: 'noise', score: 0 })
  })

  test('gives a type the same score whatever else is taught', () => {
    const own = { name: 'tyre', examples: tyre.slice(0, 3) }
    const { score } = createTypeMatcher([own])(tyre[4])
    expect(createTypeMatcher([{ name: 'meter', examples: meter }, own])(tyre[4])).toEqual({
      verdict: 'known',
      label: 'tyre',
      typeIndex: 1,
      score,
    })
    expect(createTypeMatcher([])(tyre[4])).toEqual({
      verdict: 'unknown',
      label: null,
      typeIndex: -1,
      score: 0,
    })
  })

  test('scores another length higher if the examples differ in length', () => {
    const getScore = (ratios) =>
      createTypeMatcher([
        { name: 'meter', examples: ratios.map((ratio, index) => scaleLength(meter[index], ratio)) },
      ])(scaleLength(meter[4], 2)).score
    expect(getScore([1, 0.7, 0.5])).toBeGreaterThan(getScore([1, 1, 1]))
  })

  test('is not widened by an example of another device', () => {
    const matchType = createTypeMatcher([{ name: 'mixed', examples: [tyre[0], tyre[1], weather[0]] }])
    const alone = createTypeMatcher([{ name: 'tyre', examples: [tyre[0], tyre[1]] }])
    expect(matchType(meter[0]).score).toBeLessThanOrEqual(alone(meter[0]).score)
    expect([tyre[2], remote[0], meter[0]].map((one) => matchType(one).verdict)).toEqual([
      'known',
      'unknown',
      'unknown',
    ])
  })

  // Fails if extraction or the generator changes and `npm run signal-types` is not run.
  test('is calibrated on generated protocols that it was not fitted on', () => {
    const scores = Array.from({ length: 40 }, (_, index) =>
      generateProtocolSignatures(1e6 + 2 * index),
    ).flatMap((own) =>
      own.map(
        (signature, index) =>
          createTypeMatcher([{ name: 'own', examples: own.toSpliced(index, 1) }])(signature).score,
      ),
    )
    // The scores of a type's own bursts are uniform; the bounds are three standard errors for 40 protocols.
    expect(Math.abs(mean(scores) - 0.5)).toBeLessThan(0.14)
    expect(mean(scores.map((score) => Number(score >= 0.1)))).toBeGreaterThan(0.76)
  })

  test('names the nearest examples and the parameters that differ', () => {
    const type = { name: 'Meter', examples: [meter[1], meter[1], meter[0], meter[2]] }
    const same = explainMatch(meter[0], type)
    expect(same.nearestExamples.map(({ exampleIndex }) => exampleIndex).toSpliced(1, 2)).toEqual([2])
    expect(same.nearestExamples).toHaveLength(3)
    expect(same.reason).toBe('Every parameter agrees with the nearest example of Meter.')

    const wider = changeFeatures(meter[0], ({ deviation }) => ({ deviation: deviation + Math.log(3) }))
    const { parameters, reason } = explainMatch(wider, { name: 'Meter', examples: [meter[0]] })
    expect(parameters.filter(({ agrees }) => !agrees)).toEqual([
      {
        name: 'Deviation',
        burstValue: expect.stringMatching(/^3\d.* kHz$/),
        exampleValue: expect.stringMatching(/^1\d.* kHz$/),
        agrees: false,
      },
    ])
    expect(reason).toBe('It differs from the nearest example of Meter in deviation.')
  })
})

describe('teaching', () => {
  test('takes what the captures have in common, even beside a stronger device', () => {
    const louder = (signature) => changeFeatures(signature, ({ power }) => ({ power: power + 2 }))
    const captures = [
      [clutter, louder(remote[0]), tyre[0]],
      [tyre[1], louder(weather[0])],
      [clutter],
      [clutter, tyre[2]],
    ]
    expect(findCommonBursts(captures).sort((a, b) => a.captureIndex - b.captureIndex)).toEqual([
      { captureIndex: 0, burstIndex: 2 },
      { captureIndex: 1, burstIndex: 0 },
      { captureIndex: 3, burstIndex: 1 },
    ])
    expect(findCommonBursts([captures[0]])).toEqual([{ captureIndex: 0, burstIndex: 1 }])
    expect(findCommonBursts([[clutter], []])).toEqual([])
  })

  test('keeps a rare message format among a bounded number of examples', () => {
    const signatures = [
      ...Array.from({ length: 300 }, (_, index) => meter[index % 6]),
      scaleLength(meter[0], 3),
    ]
    const indices = selectExamples(signatures)
    expect(indices).toContain(300)
    expect(indices.length).toBeLessThanOrEqual(MAX_EXAMPLE_COUNT)
    expect(new Set(indices.map((index) => signatures[index])).size).toBe(indices.length)
  })
})

describe('grouping', () => {
  test('finds each type among 4,000 bursts, and leaves out clutter', () => {
    const types = [weather, remote, tyre, meter]
    const signatures = Array.from({ length: 4000 }, (_, index) => types[index % 5]?.[index % 6] ?? clutter)
    const groups = groupSignatures(signatures)
    expect(
      groups.map(({ members }) => [members.length, ...new Set(members.map((index) => index % 5))]),
    ).toEqual([0, 1, 2, 3].map((type) => [800, type]))
    for (const { members, scores, medoid } of groups)
      expect(scores[members.indexOf(medoid)]).toBe(Math.max(...scores))
    expect(groupSignatures([])).toEqual([])
  })

  test('splits a mixture into its types', () => {
    expect(splitSignatures([tyre[0], ...meter, tyre[1]])).toEqual([true, ...SEEDS.map(() => false), true])
  })
})
