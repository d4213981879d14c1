import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { encodeNpyColumn } from '../../src-main/formats/writeNpz.ts'
import { generateDataset } from '../../src-main/services/library/datasets.ts'
import { listDatasets } from '../../src-main/store/library/datasets.ts'
import { testDirectory, createRamp, writeTestFiles } from '../formats/support.ts'
import {
  toBuffer,
  encodeRiffChunk,
  encodeSamples,
  encodeNpy,
  encodeRadioMlPickle,
  encodeSigmfMetadata,
  encodeWav,
  encodeWavFormatChunk,
  encodeZip,
} from '../formats/writers.ts'
import { createCliRunner } from '../support/commandLine.ts'
import { createTemporaryContext } from '../support/context.ts'

const listFiles = (path: string) =>
  readdirSync(path, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.name.startsWith('workspace.db'))
    .map(({ name }) => name)

describe('the command line', () => {
  const workspace = join(testDirectory, 'workspace')
  const { run, json } = createCliRunner(workspace)
  const labels = encodeNpyColumn(['__proto__', 'QAM16', '16QAM'])
  const saveTestNpz = async () =>
    writeTestFiles({
      'a.npz': await encodeZip({
        'X.npy': encodeNpy('<f4', [3, 2, 8], createRamp(48)),
        'y.npy': labels,
        'snr.npy': encodeNpyColumn(Int32Array.of(6, -4, 6)),
      }),
    })

  test('inspect describes a dataset and a recording, and makes no workspace', async () => {
    const inspected = json('inspect', await saveTestNpz())
    expect(inspected).toMatchObject({
      kind: 'dataset',
      frames: 3,
      frameLength: 8,
      snrs: [-4, 6],
      head: [0, 8, 1, 9, 2, 10, 3, 11].map((index) => (index - 63) / 64),
    })
    expect(Object.entries(inspected.classes)).toEqual([
      ['__proto__', 1],
      ['QAM16', 1],
      ['16QAM', 1],
    ])
    const meta = encodeSigmfMetadata(
      { datatype: 'cu8' },
      [{ sample_start: 0, frequency: 1e8 }],
      [{ sample_start: 1, sample_count: 2, label: 'FM' }],
    )
    expect(
      json(
        'inspect',
        writeTestFiles({ 'a.sigmf-meta': meta, 'a.sigmf-data': encodeSamples(createRamp(10), 'u1') }),
        '--rate',
        '2e6',
      ),
    ).toMatchObject({
      kind: 'recording',
      samples: 5,
      channels: 1,
      sampleRate: 2e6,
      centerFrequency: 1e8,
      head: [...createRamp(8)],
      annotations: [{ sampleStart: 1, sampleCount: 2, label: 'FM' }],
      warnings: [],
    })
    expect(existsSync(workspace)).toBe(false)
  })

  test('import takes a subset, and generate follows its seed', async () => {
    const imported = json(
      'import',
      await saveTestNpz(),
      '--name',
      'a',
      '--snr',
      '-4:6',
      '--classes',
      'QAM16,16QAM',
      '--merge-aliases',
    )
    expect(imported).toMatchObject({ kind: 'dataset', frames: 2, classes: { QAM16: 2 }, snrs: [-4, 6] })
    const [first, second] = ['g', 'h'].map((name) =>
      json('generate', '--name', name, '--classes', 'OOK,4FSK', '--frames', '50', '--seed', '3'),
    )
    expect(first).toMatchObject({ frames: 50, classes: { OOK: 25, '4FSK': 25 }, head: second.head })
  })

  test('a recording is listed in place, and relinked with its options', () => {
    const [path, moved] = ['a.iq', 'b.iq'].map((name) =>
      writeTestFiles({ [name]: encodeSamples(createRamp(10), 'i2') }),
    )
    expect(json('import', path, '--name', 'r', '--datatype', 'cs16', '--rate', '5')).toMatchObject({
      kind: 'recording',
      samples: 5,
    })
    json('relink', 'r', moved)
    expect(json('recordings').recordings).toMatchObject([{ path: moved, sampleRate: 5, missing: false }])
  })

  test('invalid input gets one line and status 2, and changes nothing', () => {
    const before = listFiles(workspace)
    const validEntry = { name: 'a', snr: 0, shape: [3000, 2, 128], bytes: toBuffer(createRamp(3000 * 256)) }
    const bytes = encodeRadioMlPickle([validEntry, { ...validEntry, snr: 2, shape: [3001, 2, 128] }])
    const path = writeTestFiles({ 'late.pkl': bytes })
    const ambiguousPath = writeTestFiles({
      'a_250kHz.wav': encodeWav([encodeWavFormatChunk(), encodeRiffChunk('data', Buffer.alloc(8))]),
    })
    for (const [args, message] of [
      [['import', path, '--name', 'b'], /late\.pkl: The bytes of one of its arrays are corrupt/],
      [
        ['import', ambiguousPath, '--name', 'b'],
        /--rate: 48000 Hz, from the header; 250000 Hz, from the name/,
      ],
      [['generate', '--name', 'g'], /already has a dataset named "g"/],
      [['generate', '--name', 'b', '--frames', '0'], /frames/],
    ] as const) {
      const { status, stdout, stderr } = run(...args, '--json')
      expect([status, stdout]).toEqual([2, ''])
      expect(stderr.trim().split('\n').at(-1)).toMatch(message)
    }
    expect([listFiles(workspace), json('datasets').datasets.length]).toEqual([before, 3])
    expect(readFileSync(path).equals(bytes)).toBe(true)
  })
})

test('a cancelled job leaves nothing behind', async () => {
  const context = createTemporaryContext()
  try {
    const before = listFiles(context.workspace.directory)
    const generation = generateDataset(context, { name: 'large', frames: 1_000_000 })
    await expect
      .poll(() => context.jobs.list()[0]?.progress?.fraction, { timeout: 60_000 })
      .toBeGreaterThan(0)
    context.jobs.cancel(context.jobs.list()[0].id)
    await expect(generation).rejects.toThrow('Cancelled')
    expect([listDatasets(context.workspace), listFiles(context.workspace.directory)]).toEqual([[], before])
  } finally {
    context.close()
  }
})
