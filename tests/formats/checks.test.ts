import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Random } from '../../src-main/common/random.ts'
import { checkSamples } from '../../src-main/formats/recordings/checks.ts'
import { getRejectionMessage, readRecording, writeTestFiles } from './support.ts'
import { encodeSamples, toBuffer } from './writers.ts'

const TYPES = { cu8: 'u1', ci8: 'i1', ci16_le: 'i2', cf32_le: 'f4' }

/** Noise, with a tone in its middle third. */
function createCapture({ amplitude = 0.5, noise = 0.02, samples = 40_000, frequency = 0.0371 } = {}) {
  const random = new Random(1)
  return Float32Array.from({ length: 2 * samples }, (_, index) => {
    const tone = Math.cos(2 * Math.PI * frequency * (index >> 1) - (index % 2) * (Math.PI / 2))
    return noise * random.normal() + (Math.floor((1.5 * index) / samples) === 1 ? amplitude * tone : 0)
  })
}
const limitValues = (values: Float32Array, rail: number) =>
  values.map((value) => Math.max(-rail, Math.min(rail, value)))
const getWarnings = async (bytes: Buffer, datatype = 'cf32_le') =>
  (await readRecording(writeTestFiles({ 'a.iq': bytes }), { datatype, rate: 1e6 })).warnings
const expectWarning = async (bytes: Buffer, pattern: RegExp, datatype?: string) =>
  expect(await getWarnings(bytes, datatype)).toEqual([expect.stringMatching(pattern)])

test.each(Object.entries(TYPES))(
  '%s has no warning, unless it is clipped or read as another type',
  async (datatype, type) => {
    const bytes = encodeSamples(createCapture(), type)
    expect(await getWarnings(bytes, datatype)).toEqual([])
    await expectWarning(
      encodeSamples(limitValues(createCapture({ amplitude: 2 }), 127 / 128), type),
      /^Clipping in about 2\d%/,
      datatype,
    )
    for (const other of Object.keys(TYPES).filter((other) => other !== datatype))
      expect((await getWarnings(bytes, other))[0], other).toContain(
        `read as ${other}, but its bytes look like ${datatype}.`,
      )
    expect(await getRejectionMessage(writeTestFiles({ 'a.bin': bytes }))).toContain(
      `They look like ${datatype}.`,
    )
  },
)

test('a 12-bit converter clips below the full scale of its type', () =>
  expectWarning(
    encodeSamples(limitValues(createCapture({ amplitude: 0.1, noise: 0.002 }), 1 / 16), 'i2'),
    /^Clipping/,
    'ci16_le',
  ))

test.each([0.125, 0.01, 0.0371])(
  'a constant envelope at %d cycles per sample is not clipping',
  async (frequency) => {
    const tone = createCapture({ amplitude: 1, noise: 0, frequency }).subarray(28_000, 52_000)
    expect(await getWarnings(toBuffer(tone))).toEqual([])
  },
)

test('NaN and infinity are counted and located', () =>
  expectWarning(
    toBuffer(createCapture().fill(NaN, 2000, 2020).fill(-Infinity, 9001, 9002)),
    /^NaN or infinity in 11 sample.*first at sample 1,000\./,
  ))

test('real-only samples and a constant are named', async () => {
  const capture = createCapture()
  await expectWarning(
    toBuffer(capture.map((value, index) => (index % 2 ? 0 : value))),
    /real samples.*Q never changes/,
  )
  await expectWarning(toBuffer(capture.map((_, index) => capture[index & ~1])), /real samples.*I equals Q/)
  await expectWarning(Buffer.alloc(4000, 127), /holds no signal/, 'cu8')
})

test('a dead stretch is located exactly, also across two windows', async () => {
  const capture = createCapture({ samples: 135_000 })
  const starts = fc.oneof(fc.nat(130_000), fc.integer({ min: 130_500, max: 131_100 }))
  await fc.assert(
    fc.property(starts, fc.integer({ min: 200, max: 900 }), (start, length) => {
      const values = capture.slice().fill(0, 2 * start, 2 * (start + length))
      const read = (from: number, count: number) => values.subarray(2 * from, 2 * (from + count))
      const warnings = checkSamples({ samples: 135_000, complex: true, origin: { paths: [] }, read })
      const expected = `The longest is ${length} samples from sample ${start.toLocaleString('en-US')}.`
      expect(warnings).toEqual(length < 256 ? [] : [expect.stringContaining(expected)])
    }),
    { seed: 1, numRuns: 60 },
  )
})
