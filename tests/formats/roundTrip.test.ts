import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Random } from '../../src-main/common/random.ts'
import { encodeNpyColumn } from '../../src-main/formats/writeNpz.ts'
import { readDataset, readRecording, writeTestFiles } from './support.ts'
import {
  toBuffer,
  encodeRiffChunk,
  encodeSamples,
  encodeMat,
  encodeNpy,
  PICKLED_BYTES,
  encodeRadioMlPickle,
  encodeSigmfMetadata,
  encodeWav,
  encodeWavFormatChunk,
  encodeZip,
} from './writers.ts'

const assertProperty = (property: fc.IAsyncProperty<any>, numRuns = 60) =>
  fc.assert(property, { seed: 1, numRuns })

/** Values that every number type holds exactly. */
const drawValues = (count: number, seed: number) => {
  const random = new Random(seed)
  return Array.from({ length: count }, () => (random.integer(256) - 128) / 128)
}

const frames = fc
  .record({ N: fc.integer({ min: 3, max: 6 }), L: fc.integer({ min: 7, max: 12 }), seed: fc.nat() })
  .map(({ N, L, seed }) => ({
    sizes: { N, L, 2: 2 } as Record<string, number>,
    values: drawValues(N * 2 * L, seed),
  }))

/** Planar values in the order of `axes`, the last running fastest. */
function permuteAxes(values: number[], sizes: Record<string, number>, axes: string[], part = 0): number[] {
  const steps: Record<string, number> = { N: 2 * sizes.L, 2: sizes.L, L: 1 }
  const offsets = axes.reduce(
    (starts, axis) =>
      starts.flatMap((start) =>
        Array.from({ length: sizes[axis] }, (_, position) => start + position * steps[axis]),
      ),
    [part * sizes.L],
  )
  return offsets.map((offset) => values[offset])
}

test('NumPy arrays of any type, byte order, memory order and layout', () =>
  assertProperty(
    fc.asyncProperty(
      frames,
      fc.constantFrom('f2', 'f4', 'f8', 'i1', 'i2', 'i4', 'i8', 'u1', 'u2', 'u4', 'u8'),
      fc.constantFrom('N2L', 'NL2', '2NL', '2LN', 'L2N', 'LN2', 'NL', 'LN'),
      fc.tuple(fc.boolean(), fc.boolean(), fc.boolean()),
      async ({ sizes, values }, drawn, layout, [bigEndian, columnMajor, compress]) => {
        const axes = [...layout]
        const complex = axes.length === 2
        const type = complex ? (drawn > 'i' ? 'f4' : 'f8') : drawn
        const order = [...(columnMajor ? axes.toReversed() : axes), ...(complex ? ['2'] : [])]
        const descr = (bigEndian ? '>' : '<') + (complex ? `c${2 * Number(type[1])}` : type)
        const X = encodeNpy(
          descr,
          axes.map((axis) => sizes[axis]),
          encodeSamples(permuteAxes(values, sizes, order), type, bigEndian),
          columnMajor,
        )
        const labels = encodeNpyColumn(Array(sizes.N).fill('😀'))
        const read = await readDataset(
          writeTestFiles({ 'a.npz': await encodeZip({ 'X.npy': X, 'labels.npy': labels }, compress) }),
        )
        expect([read.values, read.index.classes]).toEqual([values, ['😀']])
        expect([...read.read(1, 2)]).toEqual(values.slice(2 * sizes.L, 6 * sizes.L))
      },
    ),
    200,
  ))

test('pickled bytes in every encoding, by any range', () =>
  assertProperty(
    fc.asyncProperty(
      fc.constantFrom(...Object.values(PICKLED_BYTES)),
      fc.stringMatching(/^\w[ -~]{0,8}\w$/),
      fc.integer({ min: 1, max: 400 }),
      fc.nat(),
      async (store, name, count, seed) => {
        const random = new Random(seed)
        const specialBytes = Buffer.from('\\\\x\'"\n\r\0u')
        const bytes = Buffer.alloc(count * 1024).map(() =>
          random.integer(4) ? random.integer(256) : random.choice(specialBytes),
        ) as Buffer
        const { read, index } = await readDataset(
          writeTestFiles({
            'a.pkl': encodeRadioMlPickle([{ name, snr: -seed % 21, shape: [count, 2, 128], bytes }], store),
          }),
        )
        expect([index.classes, index.snr[0] + 0]).toEqual([[name], (-seed % 21) + 0])
        for (const start of [random.integer(count), 0, random.integer(count)]) {
          expect(toBuffer(read(start, count - start)).equals(bytes.subarray(start * 1024))).toBe(true)
        }
      },
    ),
    40,
  ))

test('MATLAB variables, also doubles that are stored as integers', () =>
  assertProperty(
    fc.asyncProperty(
      frames,
      fc.constantFrom('N2L', 'L2N', 'LN', 'NL'),
      fc.constantFrom('f8', 'i2'),
      fc.record({ bigEndian: fc.boolean(), compress: fc.boolean() }),
      async ({ sizes, values }, layout, type, encoding) => {
        const axes = [...layout]
        const parts = (axes.length === 2 ? [0, 1] : [0]).map((part) =>
          encodeSamples(permuteAxes(values, sizes, axes.toReversed(), part), type, encoding.bigEndian),
        )
        const path = writeTestFiles({
          'a.mat': encodeMat([{ name: 'iq', shape: axes.map((axis) => sizes[axis]), parts, type }], encoding),
        })
        const read = await readDataset(path, { layout: axes.join('x') })
        expect(read.values).toEqual(values.map((value) => (type === 'i2' ? value * 32768 : value)))
      },
    ),
  ))

const chunkLengths = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1, maxLength: 5 })

test('WAV of any sample type in any chunks', () =>
  assertProperty(
    fc.asyncProperty(
      chunkLengths,
      fc.constantFrom('u1', 'i2', 'i3', 'i4', 'f4', 'f8'),
      fc.nat(9),
      async (lengths, type, gap) => {
        const parts = lengths.map((length, position) => drawValues(2 * length, position))
        const chunks = parts.flatMap((part) => [
          encodeRiffChunk('data', encodeSamples(part, type)),
          encodeRiffChunk('kiwi', Buffer.alloc(gap)),
        ])
        const { read, warnings } = await readRecording(
          writeTestFiles({ 'a.wav': encodeWav([encodeWavFormatChunk(type), ...chunks]) }),
        )
        expect([[...read(0, 99)], [...read(gap, 3)], warnings]).toEqual([
          parts.flat(),
          parts.flat().slice(2 * gap, 2 * gap + 6),
          [],
        ])
      },
    ),
  ))

test('SigMF with any captures, headers and offset', () =>
  assertProperty(
    fc.asyncProperty(chunkLengths, fc.nat(7), fc.nat(2 ** 40), async (lengths, header, offset) => {
      const parts = lengths.map((length, position) => drawValues(2 * length, position))
      const captures = parts.map((_, position) => ({
        sample_start: offset + parts.slice(0, position).flat().length / 2,
        header_bytes: header * position,
      }))
      const data = Buffer.concat(
        parts.flatMap((part, position) => [
          Buffer.alloc(header * position, 7),
          encodeSamples(part, 'i2', true),
        ]),
      )
      const { read } = await readRecording(
        writeTestFiles({
          'a.sigmf-data': data,
          'a.sigmf-meta': encodeSigmfMetadata({ datatype: 'ci16_be', offset }, captures),
        }),
      )
      expect([[...read(0, 99)], [...read(header, 3)]]).toEqual([
        parts.flat(),
        parts.flat().slice(2 * header, 2 * header + 6),
      ])
    }),
  ))

test('text in any dialect', () =>
  assertProperty(
    fc.asyncProperty(
      fc.array(fc.tuple(fc.float({ noNaN: true }), fc.float({ noNaN: true })), {
        minLength: 2,
        maxLength: 20,
      }),
      fc.constantFrom(
        [',', '.'],
        [', ', '.'],
        [';', ','],
        [';', '.'],
        ['\t', ','],
        ['  ', '.'],
        [' ', ','],
        ['|', '.'],
      ),
      fc.constantFrom('\n', '\r\n', '\r'),
      fc.boolean(),
      async (samples, [delimiter, mark], ending, titled) => {
        const rows = samples.map((pair) =>
          pair.map((value) => value.toExponential(9).replace('.', mark)).join(delimiter),
        )
        const text = [...(titled ? ['Capture 7', '', `I${delimiter}Q`] : []), ...rows].join(ending)
        const { read } = await readRecording(writeTestFiles({ 'a.txt': text }))
        expect(Array.from(read(0, 99), (value) => value + 0)).toEqual(
          samples.flat().map((value) => value + 0),
        )
      },
    ),
    150,
  ))
