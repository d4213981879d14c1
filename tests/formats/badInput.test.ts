import * as fc from 'fast-check'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { importFiles } from '../../src-main/formats/importFiles.ts'
import { previewFiles } from '../../src-main/formats/preview.ts'
import {
  testDirectory,
  openReader,
  createRamp,
  getRejectionMessage,
  writeTestFiles,
  scratchDirectory,
} from './support.ts'
import {
  toBuffer,
  encodeRiffChunk,
  encodeSamples,
  writeHdf5,
  encodeMat,
  encodeNpy,
  encodeRadioMlPickle,
  encodeSigmfMetadata,
  encodeTar,
  encodeWav,
  encodeWavFormatChunk,
  encodeZip,
} from './writers.ts'

const encodeLatin1 = (text: string) => Buffer.from(text, 'latin1')
const readFixture = (name: string) => readFileSync(join(import.meta.dirname, 'fixtures', name))
const frames = encodeNpy('<f4', [3, 2, 8], createRamp(48))
const pickle = encodeRadioMlPickle([{ name: 'a', snr: 0, shape: [3, 2, 8], bytes: toBuffer(createRamp(48)) }])

describe('a pickle is data', () => {
  test.each([
    ['cos\ngetcwd\n(tR.', 'os.getcwd'],
    ['\x80\x04\x8c\x08builtins\x8c\x03len\x93.', 'builtins.len'],
    ['(inumpy\nload\n.', 'numpy.load'],
    ['cconstructor\nconstructor\n.', 'constructor.constructor'],
  ])('%j is refused by name', async (text, name) => {
    expect(await getRejectionMessage(writeTestFiles({ 'a.pkl': encodeLatin1(text) }))).toContain(
      `a.pkl: The pickle names "${name}"`,
    )
  })

  test('also within a NumPy array of objects', async () => {
    expect(
      await getRejectionMessage(
        writeTestFiles({ 'a.npy': encodeNpy('|O', [1], encodeLatin1('cos\ngetcwd\n.')) }),
      ),
    ).toContain('os.getcwd')
  })

  test('one that holds itself, or doubles at every level, ends', async () => {
    expect(await getRejectionMessage(writeTestFiles({ 'a.pkl': '(lp0\ng0\na.' }))).toMatch(/no arrays/)
    expect(
      await getRejectionMessage(writeTestFiles({ 'a.pkl': encodeLatin1(`]${'2\x86'.repeat(200)}.`) })),
    ).toMatch(/no arrays/)
  })
})

describe('a file with false metadata', () => {
  const terabyte = [2 ** 30, 2, 128]
  test.each([
    ['a.npy', encodeNpy('<f4', terabyte, createRamp(8))],
    ['a.npy', encodeNpy('<U0', [2 ** 40], createRamp(8))],
    ['a.pkl', encodeRadioMlPickle([{ name: 'a', snr: 0, shape: terabyte, bytes: Buffer.alloc(8) }])],
    ['a.pkl', encodeLatin1('\x80\x04\x8e\0\0\0\0\0\x01\0\0.')],
    ['a.mat', encodeMat([{ name: 'x', shape: terabyte, parts: [Buffer.alloc(8)], type: 'f8' }])],
  ])('%s claims a terabyte', async (name, bytes) => {
    expect(await getRejectionMessage(writeTestFiles({ [name]: bytes }))).toMatch(
      new RegExp(`^${name}: .*claims`),
    )
  })

  test('HDF5 claims a terabyte of chunks that it never stored', async () => {
    const { default: h5 } = await import('h5wasm/node')
    const file = new h5.File(await writeHdf5(join(testDirectory, 'a.h5'), {}), 'w')
    file
      .create_dataset({
        name: 'X',
        data: createRamp(256),
        shape: [1, 2, 128],
        maxshape: [null, 2, 128],
        chunks: [1, 2, 128],
      })
      .resize(terabyte)
    file.close()
    expect(await getRejectionMessage(join(testDirectory, 'a.h5'))).toMatch(/X claims 1,099,511,627,776 bytes/)
  })

  test('an archive expands without end, and leaves nothing behind', async () => {
    const member = gzipSync(Buffer.alloc(2 ** 24))
    const before = existsSync(scratchDirectory) ? readdirSync(scratchDirectory) : []
    expect(
      await getRejectionMessage(writeTestFiles({ 'a.pkl.gz': Buffer.concat(Array(64).fill(member)) })),
    ).toMatch(/expand to over/)
    expect(readdirSync(scratchDirectory)).toEqual(before)
  })

  test('so does a bzip2 file of a few kilobytes that holds gigabytes', async () => {
    const zeros =
      '425a6839314159265359a23d4b580040404080c00000040008200030cc0529a60100d8808078bb9229c2848511ea5ac0'
    expect(
      await getRejectionMessage(writeTestFiles({ 'a.tar.bz2': Buffer.from(zeros.repeat(400), 'hex') })),
    ).toMatch(/expand to over/)
  })

  test('a zip member is larger than its archive says, or has a flipped bit', async () => {
    const packed = await encodeZip({ 'X.npy': frames }, true)
    packed.writeUInt32LE(10, packed.indexOf('PK\x01\x02') + 24)
    expect(await getRejectionMessage(writeTestFiles({ 'a.npz': packed }))).toMatch(/X\.npy is corrupt/)
    const stored = await encodeZip({ 'X.npy': frames })
    stored[250] ^= 1
    expect(await getRejectionMessage(writeTestFiles({ 'a.npz': stored }))).toMatch(/X\.npy is corrupt/)
  })

  test('a member path escapes its directory', async () => {
    expect(
      await getRejectionMessage(writeTestFiles({ 'a.tar': await encodeTar({ '../X.npy': frames }) })),
    ).toMatch(/outside the archive/)
    const renamed = (await encodeZip({ 'aa/X.npy': frames })).toString('latin1').replaceAll('aa/X', '../X')
    expect(await getRejectionMessage(writeTestFiles({ 'a.zip': encodeLatin1(renamed) }))).toMatch(
      /invalid relative path/,
    )
  })

  test('archives are nested', async () => {
    expect(await getRejectionMessage(writeTestFiles({ 'a.gz': gzipSync(gzipSync(frames)) }))).toMatch(
      /more than once/,
    )
    expect(
      await getRejectionMessage(
        writeTestFiles({ 'a.tar': await encodeTar({ 'b.tar.gz': await encodeTar({ 'X.npy': frames }) }) }),
      ),
    ).toMatch(/within an archive/)
  })

  test.each(['a.npz', 'a.h5', 'a.mat', 'a.wav', 'a.pkl', 'a.sigmf-meta', 'a.tar.bz2'])(
    '%s is a web page',
    async (name) => {
      expect(await getRejectionMessage(writeTestFiles({ [name]: '<html>Not found</html>' }))).toContain(
        `${name}: `,
      )
    },
  )

  test('a file is missing', async () => {
    expect(await getRejectionMessage(join(testDirectory, 'gone.npz'))).toBe(
      'gone.npz: There is no such file.',
    )
  })
})

const samples: [string, Buffer][] = [
  ['a.npy', frames],
  ['python2.pkl', pickle],
  [
    'plain.mat',
    encodeMat([
      {
        name: 'x',
        shape: [8, 1],
        parts: [encodeSamples(createRamp(8), 'f8'), encodeSamples(createRamp(8), 'f8')],
        type: 'f8',
      },
    ]),
  ],
  ...[
    'radioml-protocol0.pkl',
    'radioml-protocol2.pkl',
    'ordered-scalar-keys.pkl',
    'named-arrays.pkl',
    'int16-one-hot.npz',
    'columns-cells.mat',
    'struct-chars.mat',
    'radioml.tar.bz2',
    'radioml.tar.xz',
    'complex-gzip.h5',
  ].map((name): [string, Buffer] => [name, readFixture(name)]),
]

test.each(samples)('%s, cut short, is refused and nothing is written', async (name, bytes) => {
  const target = join(testDirectory, 'imported')
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 0, max: bytes.length - 1 }), async (length) => {
      const path = writeTestFiles({ [name]: bytes.subarray(0, length) })
      // A MAT-file has no end mark, so a cut between two variables leaves a valid file.
      const outcome = await importFiles([path], target).catch((error) => error)
      if (name.endsWith('.mat') && !(outcome instanceof Error)) return
      expect(outcome).toMatchObject({ name: 'InputError', message: expect.stringContaining(name) })
      expect(readdirSync(testDirectory).filter((file) => file.startsWith('imported.'))).toEqual([])
    }),
    { seed: 1, numRuns: 25 },
  )
})

const recordings: [string, Buffer][] = [
  [
    'a.wav',
    encodeWav([
      encodeWavFormatChunk(),
      encodeRiffChunk('auxi', Buffer.alloc(40)),
      encodeRiffChunk('data', encodeSamples(createRamp(16), 'i2')),
      encodeRiffChunk('data', Buffer.alloc(8)),
    ]),
  ],
  [
    'a.sigmf-meta',
    encodeLatin1(
      encodeSigmfMetadata(
        { offset: 10, num_channels: 2 },
        [
          { sample_start: 10, header_bytes: 16 },
          { sample_start: 14, frequency: 5 },
        ],
        [{ sample_start: 11 }],
      ),
    ),
  ],
  ['a.sigmf', await encodeTar({ 'b.sigmf-meta': encodeSigmfMetadata({}), 'b.sigmf-data': frames })],
  ['samples.csv', encodeLatin1('Sample rate: 1 MHz\nt;I;Q\n0;1,5;2\n1;3;"4,25"\n2;5;6\n')],
  ['frames.csv', encodeLatin1('label,snr,a,b,c,d\nx,1,1+2j,3j,4j,5j\ny,2,1+2j,3j,4j,5j\n')],
]

test.each([...samples, ...recordings])('%s, mutated, opens or gets a message', async (name, bytes) => {
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 0x7f, 0xff, 10, 34, 44, 45, 48, 57))
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(fc.noBias(fc.nat(bytes.length - 1)), byte), { minLength: 1, maxLength: 4 }),
      async (changes) => {
        const mutated = Buffer.from(bytes)
        for (const [index, value] of changes) mutated[index] = value
        const path = writeTestFiles({ [name]: mutated, 'a.sigmf-data': frames })
        const { content, problem } = await previewFiles([path], {
          options: {},
          scratch: scratchDirectory,
          report() {},
        })
        if (problem) expect(problem.message).toContain(name)
        else expect(content?.head.length).toBeGreaterThan(0)
      },
    ),
    { seed: 1, numRuns: Number(process.env.WAVESIFT_MUTATIONS ?? 150) },
  )
  expect(
    (await openReader(writeTestFiles({ [name]: bytes, 'a.sigmf-data': frames }))).read(0, 1),
  ).not.toHaveLength(0)
})
