import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { describe, expect, test, vi } from 'vitest'
import { createMemoryFrameSource, createFileFrameSource, range } from '../../src-main/common/frames.ts'
import { parseClassFromName } from '../../src-main/formats/datasets/classFromName.ts'
import { readSelectedFrames, selectFrameIndices } from '../../src-main/formats/datasets/selection.ts'
import { importFiles } from '../../src-main/formats/importFiles.ts'
import { encodeNpyColumn, writeNpz } from '../../src-main/formats/writeNpz.ts'
import { readDataset, testDirectory, createRamp, getRejectionMessage, writeTestFiles } from './support.ts'
import {
  toBuffer,
  encodeSamples,
  writeHdf5,
  encodeMat,
  encodeNpy,
  encodeRadioMlPickle,
  encodeTar,
  encodeZip,
} from './writers.ts'

const fixtures = join(import.meta.dirname, 'fixtures')
const encodeFrames = (count: number, length = 8) =>
  encodeNpy('<f4', [count, 2, length], createRamp(count * 2 * length))
const writeTestNpz = async (members: Record<string, Buffer>) =>
  writeTestFiles({
    'set.npz': await encodeZip(
      Object.fromEntries(Object.entries(members).map(([name, bytes]) => [`${name}.npy`, bytes])),
    ),
  })

test.each(readdirSync(fixtures).filter((name) => !/^\.|\.md$/.test(name)))(
  '%s gives the same dataset',
  async (name) => {
    expect(await readDataset(join(fixtures, name))).toMatchObject({
      frameLength: 8,
      values: Array.from({ length: 48 }, (_, position) => (position - 20) / 64),
      labels: ['QPSK', 'ÄM-DSB', 'QPSK'],
      snrs: [18, -8, 0],
    })
  },
)

describe('pickles', () => {
  const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => [byte, 0xfe, byte, 0x3f]).flat())
  const pickle = encodeRadioMlPickle([{ name: 'QPSK', snr: -2, shape: [2, 2, 64], bytes }])

  test('Python 2 bytes that are not UTF-8 stay bytes', async () => {
    expect(toBuffer((await readDataset(writeTestFiles({ 'RML.dat': pickle }))).read(0, 2))).toEqual(bytes)
  })

  test('line endings that git turned into CRLF do no harm', async () => {
    const converted = Buffer.from(pickle.toString('latin1').replaceAll('\n', '\r\n'), 'latin1')
    expect(toBuffer((await readDataset(writeTestFiles({ 'a.pkl': converted }))).read(0, 2))).toEqual(bytes)
  })

  test('a gzipped one opens', async () => {
    expect((await readDataset(writeTestFiles({ 'a.pkl.gz': gzipSync(pickle) }))).snrs).toEqual([-2, -2])
  })
})

describe('RadioML 2018', () => {
  const shipped =
    '32PSK 16APSK 32QAM FM GMSK 32APSK OQPSK 8ASK BPSK 8PSK AM-SSB-SC 4ASK 16PSK 64APSK 128QAM 128APSK AM-DSB-SC ' +
    'AM-SSB-WC 64QAM QPSK 256QAM AM-DSB-WC OOK 16QAM'
  const writeSource = (sidecarFiles: Record<string, string>) =>
    writeHdf5(join(dirname(writeTestFiles(sidecarFiles)), 'GOLD_XYZ_OSC.0001_1024.hdf5'), {
      X: { shape: [3, 1024, 2], dtype: '<f', data: createRamp(3 * 2048) },
      Y: {
        shape: [3, 24],
        dtype: '<q',
        data: new BigInt64Array(72).map((_, position) => BigInt([0, 28, 71].includes(position))),
      },
      Z: { shape: [3, 1], dtype: '<q', data: BigInt64Array.of(-20n, 0n, 30n) },
    })

  test.each([
    [
      'beside its shipped classes.txt',
      { 'classes.txt': `classes = ['${shipped.replaceAll(' ', "',\n '")}']` },
    ],
    ['alone', { 'LICENSE.TXT': '' }],
  ])('%s, it gets the corrected order and says so', async (_, sidecarFiles) => {
    const { labels, snrs, warnings, values } = await readDataset(await writeSource(sidecarFiles))
    expect(labels).toEqual(['OOK', 'QPSK', 'OQPSK'])
    expect(snrs).toEqual([-20, 0, 30])
    expect([values[0], values[1], values[1024]]).toEqual([-63 / 64, -61 / 64, -62 / 64])
    expect(warnings.join()).toMatch(/classes\.txt.*wrong order.*corrected/)
  })

  test('it opens within a tar archive, with the list of names there', async () => {
    const names = Array.from({ length: 24 }, (_, position) => `own ${position}`).join('\r\n')
    const archive = await encodeTar({
      '2018/a.hdf5': readFileSync(await writeSource({ x: '' })),
      '2018/classes.txt': names,
    })
    expect((await readDataset(writeTestFiles({ 'a.tar.gz': gzipSync(archive) }))).labels).toEqual([
      'own 0',
      'own 4',
      'own 23',
    ])
  })
})

describe('what is ambiguous is asked, by the name of its option', () => {
  test('rows of real numbers', async () => {
    const path = writeTestFiles({ 'rows.npy': encodeNpy('<f4', [3, 8], Float32Array.from(range(24))) })
    expect(await getRejectionMessage(path)).toMatch(/rows\.npy.*--layout: NxIQIQ.*NxIIQQ/)
    expect((await readDataset(path, { layout: 'NxIQIQ' })).values.slice(0, 8)).toEqual([
      0, 2, 4, 6, 1, 3, 5, 7,
    ])
    expect((await readDataset(path, { layout: 'NxIIQQ' })).values.slice(0, 8)).toEqual([
      0, 1, 2, 3, 4, 5, 6, 7,
    ])
    expect(await getRejectionMessage(path, { layout: 'Nx2xL' })).toMatch(/--layout Nx2xL does not fit/)
  })

  test('a MATLAB matrix without labels', async () => {
    const part = encodeSamples(createRamp(40), 'f8')
    const path = writeTestFiles({
      'a.mat': encodeMat([{ name: 'x', shape: [8, 5], parts: [part, part], type: 'f8' }]),
    })
    expect(await getRejectionMessage(path)).toMatch(/--layout: NxL.*8 frames of 5.*LxN.*5 frames of 8/)
  })

  test('two arrays of frames, and a column of unknown meaning', async () => {
    const path = await writeTestNpz({
      clean: encodeFrames(3),
      noisy: encodeFrames(3, 16),
      kind: encodeNpyColumn(['a', 'b', 'a']),
    })
    expect(await getRejectionMessage(path)).toMatch(/--samples: clean.*noisy/)
    expect(await getRejectionMessage(path, { samples: 'noisy' })).toMatch(/--labels: kind.*none/)
    expect(await readDataset(path, { samples: 'noisy', labels: 'kind' })).toMatchObject({
      frameLength: 16,
      labels: ['a', 'b', 'a'],
    })
  })

  test('labels of another count are never dropped silently', async () => {
    const path = await writeTestNpz({
      X: encodeFrames(3),
      labels: encodeNpyColumn(['a', 'b', 'c', 'd', 'e']),
    })
    expect(await getRejectionMessage(path)).toMatch(
      /labels \(5 texts\) does not have one entry for each of the 3 frames/,
    )
    expect((await readDataset(path, { labels: 'none' })).index.classes).toEqual([])
  })

  test('the count of labels tells frames from samples', async () => {
    const path = await writeTestNpz({
      X: encodeNpy('<f4', [16, 2, 5], createRamp(160)),
      y: encodeNpyColumn(Int32Array.of(10, 2, 2, 10, 2)),
    })
    expect(await readDataset(path)).toMatchObject({ frameLength: 16, index: { classes: ['2', '10'] } })
  })
})

describe('labels', () => {
  test('numbers take given names, from 0 or unambiguously from 1', async () => {
    const resolveLabels = async (...y: number[]) =>
      (
        await readDataset(
          await writeTestNpz({ X: encodeFrames(3), y: encodeNpyColumn(Int32Array.from(y)) }),
          {
            classNames: ['a', 'b', 'c'],
          },
        )
      ).labels
    expect(await resolveLabels(0, 2, -1)).toEqual(['a', 'c', undefined])
    expect(await resolveLabels(1, 3, 2)).toEqual(['a', 'c', 'b'])
    await expect(resolveLabels(0, 1, 3)).rejects.toThrow(/label 3.*only 3 class names/)
  })

  test('train and test parts become one dataset', async () => {
    const path = await writeTestNpz({
      X_train: encodeFrames(3),
      y_train: encodeNpyColumn([...'aab']),
      X_test: encodeFrames(3),
      y_test: encodeNpyColumn([...'cba']),
    })
    expect((await readDataset(path)).labels).toEqual([...'aabcba'])
  })

  test('arrays named after modulations are classes', async () => {
    const path = await writeTestNpz({ 'BPSK_-4dB': encodeFrames(1), QAM16_10dB: encodeFrames(2) })
    expect(await readDataset(path)).toMatchObject({ labels: ['BPSK', 'QAM16', 'QAM16'], snrs: [-4, 10, 10] })
  })

  test('X.npy and y.npy belong together', async () => {
    const path = writeTestFiles({ 'X.npy': encodeFrames(3), 'y.npy': encodeNpyColumn([...'aba']) })
    expect((await readDataset([path, join(dirname(path), 'y.npy')])).labels).toEqual([...'aba'])
    expect((await readDataset(dirname(path))).labels).toEqual([...'aba'])
  })

  test.each([
    ['QAM64 18', 'QAM64', 18],
    ['AM-DSB -8', 'AM-DSB', -8],
    ['QPSK/20dB-SNR', 'QPSK', 20],
    ['QPSK-8dB', 'QPSK', 8],
    ['data_AM-SSB-SC_snr-12', 'AM-SSB-SC', -12],
    ['16-QAM_003', '16-QAM', NaN],
    ['PSK_12', 'PSK', NaN],
    ['pager/take 2', 'pager', NaN],
    ['key fob_+6.5dB', 'key fob', 6.5],
  ])('the name %s is %s at %d dB', (name, label, snr) => {
    expect(parseClassFromName(name)).toMatchObject({ label, snr })
  })
})

describe('directories and several files', () => {
  test('files are classes by their names, and non-data files are ignored', async () => {
    const path = writeTestFiles({
      'BPSK 4.npy': encodeFrames(2),
      'pager/a.npy': encodeFrames(1),
      'pager/b.npy': encodeFrames(1),
      'README.txt': 'Hello',
      '.DS_Store': 'x',
      'plot.png': 'x',
    })
    expect(await readDataset(dirname(path))).toMatchObject({
      labels: ['BPSK', 'BPSK', 'pager', 'pager'],
      snrs: [4, 4, NaN, NaN],
    })
  })

  test('recordings are cut into frames of a length that is asked for', async () => {
    const path = dirname(
      writeTestFiles({
        'FM.cf32': toBuffer(createRamp(2 * 20)),
        'OOK.cs16': encodeSamples(createRamp(2 * 9), 'i2'),
      }),
    )
    expect(await getRejectionMessage(path)).toMatch(/--frame-length/)
    const { labels, values } = await readDataset(path, { frameLength: 8 })
    expect(labels).toEqual(['FM', 'FM', 'OOK'])
    expect([values[16], values[24], values[33]]).toEqual([-47 / 64, -46 / 64, -61 / 64])
  })

  test('frames of different lengths are refused by name', async () => {
    expect(
      await getRejectionMessage([
        writeTestFiles({ 'a.npy': encodeFrames(3) }),
        writeTestFiles({ 'b.npy': encodeFrames(3, 16) }),
      ]),
    ).toMatch(/b\.npy has frames of 16 samples, but a\.npy has frames of 8/)
  })

  test('a group that two files share within a class stays one group', async () => {
    const part = (...labels: string[]) =>
      writeTestNpz({
        X: encodeFrames(2),
        labels: encodeNpyColumn(labels),
        group: encodeNpyColumn(Int32Array.of(7, 9)),
      })
    expect([...(await readDataset([await part('a', 'a'), await part('a', 'b')])).index.group]).toEqual([
      0, 1, 0, 2,
    ])
  })
})

describe('importing', () => {
  const labels = ['QAM16', '16QAM', '__proto__', 'QAM16', 'FM', '16QAM']
  const values = createRamp(6 * 16).with(4 * 16 + 3, NaN)
  const source = join(testDirectory, 'written.npz')
  const writeSource = () =>
    writeNpz(source, createMemoryFrameSource(values, 8), range(6), {
      labels,
      snr: Float32Array.of(0, 2.1, 4, 6, 8, 10),
    })
  const runImport = (settings: object) =>
    writeSource().then(() => importFiles([source], join(testDirectory, 'frames'), settings))

  test('a subset is taken, and aliases are merged', async () => {
    const { frames, index } = await runImport({
      selection: { classes: ['QAM16', '16QAM'], snr: [2.1, 6], mergeAliases: true },
    })
    expect(index).toMatchObject({
      classes: ['QAM16'],
      label: Int32Array.of(0, 0),
      snr: Float32Array.of(2.1, 6),
    })
    expect(createFileFrameSource(frames).read([0, 1])).toEqual(
      createMemoryFrameSource(values, 8).read([1, 3]),
    )
  })

  test('aliases are pointed out, and a frame with NaN is left out', async () => {
    const { frames, index, findings } = await runImport({ selection: { rename: [['__proto__', '=1+1']] } })
    expect([frames.count, index.classes]).toEqual([5, ['QAM16', '16QAM', '=1+1']])
    expect(findings.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['not-finite', 'aliases']))
  })

  test('for classifying, every frame keeps its index', async () => {
    const { frames } = await runImport({ verbatim: true })
    expect(createFileFrameSource(frames).read(range(6))).toEqual(values)
  })

  test('a subset reads none of the other frames', () => {
    const index = {
      classes: ['a', 'b'],
      label: range(4000).map((position) => Math.floor(position / 500) % 2),
      snr: new Float32Array(4000).fill(9, 2000),
      group: range(4000),
    }
    const read = vi.fn((_: number, count: number) => new Float32Array(count * 256))
    Array.from(
      readSelectedFrames(
        { frameLength: 128, read },
        selectFrameIndices(index, { classes: ['b'], snr: [9, 9] }),
      ),
    )
    expect(read.mock.calls).toEqual([
      [2500, 500],
      [3500, 500],
    ])
  })
})
