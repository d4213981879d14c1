import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { createFileFrameSource, GUARD_GROUP, range } from '../../src-main/common/frames.ts'
import { createDefaultExperiment } from '../../src-main/evaluation/protocols.ts'
import { splitDataset } from '../../src-main/evaluation/split.ts'
import { importFiles } from '../../src-main/formats/importFiles.ts'
import { hasSharedData, getSharedDataPath } from '../support/sharedData.ts'
import { readDataset, testDirectory, readRecording, getRejectionMessage } from './support.ts'

const sum = (values: ArrayLike<number>) => Array.from(values).reduce((a, b) => a + b)
const closeToAll = (values: number[]) => values.map((value) => expect.closeTo(value, 6))
const getCapturePath = (name: string) => getSharedDataPath('captures', name)

/** `raw` is (value × `scale` + `middle`) of the first samples; `sum` is of all of them. */
const RECORDINGS = {
  'sigmf-logo/sigmf_logo.sigmf-meta': {
    samples: 288000,
    sampleRate: 48000,
    channels: 2,
    raw: [-1, 0, 2, 0, -2, 0],
    scale: 2 ** 15,
    options: { channel: 'iq' },
    warnings: [],
    annotations: [
      [6000, 42000],
      [48000, 138000],
      [186000, 96000],
    ].map(([sampleStart, sampleCount]) => ({ sampleStart, sampleCount })),
  },
  'sigmf-sdrminusminus/dmr_call_48k.sigmf-meta': {
    samples: 81600,
    sampleRate: 48000,
    center: 446006250,
    raw: [0.000345373468, -0.000853537407, 0.000161188305],
  },
  'sigmf-sdrminusminus/ais_position_pre_cpm_240k.sigmf-meta': {
    samples: 6250,
    sampleRate: 240000,
    center: 1e8,
    raw: [1, 0, 0.793353319, 0.60876143],
  },
  'sigmf-iqengine/0x0.sigmf-meta': {
    samples: 1700,
    sampleRate: null,
    center: 512,
    raw: [1000, 0, 999, 12, 999, 25],
  },
  'sigmf-rs/sample.sigmf-meta': {
    samples: 16,
    complex: false,
    sampleRate: null,
    raw: [0, 0, 1, 0, 2, 0],
    annotations: [{ sampleStart: 0, sampleCount: 16 }],
  },
  'rtl_433_tests/gfile001.data': {
    samples: 65536,
    sampleRate: null,
    raw: [129, 125, 126, 137, 134, 133],
    scale: 128,
    middle: 128,
  },
  'urh/ask.complex': { samples: 13710, raw: [-0.00781199988, 0, -0.00781199988] },
  'urh/fsk.complex': { samples: 67912, raw: [-0.000732446322, 0.000122074387, 0.00259408075] },
  'urh/psk_gen_noisy.complex': { samples: 1818, raw: [1.0444628, 0.0444627516, 0.915304065] },
  'urh/ook_overshoot.complex16s': { samples: 311736, raw: [-20, -13, -20, -15, -20, -14], scale: 128 },
  'urh/csvtest.csv': { samples: 100, sampleRate: 1e8, raw: [0.23, -10.07, 0.23, -10.07, -0.56, -10.07] },
  'pysdr/GPS_L1_recording_10ms_4MHz_cf32.iq': {
    samples: 40000,
    center: null,
    raw: [-590, -910, 90, -1686, -15, -1112],
  },
  'wav-kiwisdr/20171127T104156Z_77500_DF0KL_iq.wav': {
    samples: 351744,
    sampleRate: 12001,
    center: 77500,
    raw: [-787, -197, -885, -331],
    scale: 2 ** 15,
    sum: 191303684,
    warnings: [],
  },
  'wav-dumpvdl2/vdl2_model_16b_1050kHz.wav': {
    samples: 395544,
    sampleRate: null,
    raw: [13, -11, 15, -15],
    scale: 2 ** 15,
    sum: -14964868,
    warnings: [expect.stringMatching(/44100.*1050000/)],
  },
  'wav-mono-satellite/amgu_1.wav': {
    samples: 60090,
    complex: false,
    sampleRate: 48000,
    raw: [5944, 0, 6774, 0],
    scale: 2 ** 15,
    sum: 7203474,
  },
  'wav-containers-scipy/test-44100Hz-le-1ch-4bytes-rf64.wav': {
    samples: 4410,
    complex: false,
    raw: [9538171, 0, Math.fround(211394107), 0],
    scale: 2 ** 31,
  },
  'wav-containers-scipy/test-44100Hz-2ch-32bit-float-le.wav': {
    samples: 441,
    sampleRate: 44100,
    raw: [0, 0, 0.0501186848, 0.0501186848],
    sum: 45.6855888,
  },
  'wav-containers-scipy/test-48000Hz-2ch-64bit-float-le-wavex.wav': {
    samples: 480,
    sampleRate: 48000,
    raw: [0, 0, 0.0460512228],
    sum: 49.7699573,
  },
  'wav-containers-scipy/test-8000Hz-le-2ch-1byteu.wav': {
    samples: 800,
    sampleRate: 8000,
    raw: [136, 136, 189, 189, 217, 218],
    scale: 128,
    middle: 128,
    sum: 204805,
  },
  'mat5-wqw0806/QPSK_20dB-SNR.mat': {
    samples: 10000,
    options: { samples: 'rx' },
    raw: [-0.7553752793, 0.7857344568, 0.656655132, 0.6796264728],
  },
  'hdf5-digital_rf/rf@1567105700.000.h5': {
    samples: 10000,
    sampleRate: 10000,
    raw: [-32768, -32768, 19, 27],
    scale: 2 ** 15,
  },
}

const EXPECTED_ERRORS = {
  'sigmf-rs/realistic_recording.sigmf-meta': /only the metadata/,
  'sigmf-rs/minimal.sigmf-meta': /only the metadata/,
  'sigmf-py3gpp/30720KSPS_dl_signal.sigmf-meta': /only the metadata/,
  'mat5-wqw0806/QPSK_20dB-SNR.mat': /--samples: txModulated.*rx/,
  'mat73-skjerns/testfile1.mat': /None of its arrays holds I\/Q samples/,
}

describe.skipIf(!hasSharedData)('public files', () => {
  test.each(Object.entries(RECORDINGS))('%s', async (name, expected: any) => {
    const { raw, scale = 1, middle = 0, sum: total, options, ...metadata } = expected
    for (const path of new Set([name, name.replace(/meta$/, 'data')])) {
      const reader = await readRecording(getCapturePath(path), options)
      const stored = Array.from(reader.read(0, reader.samples), (value) => value * scale + middle)
      expect(reader).toMatchObject(metadata)
      expect(stored.slice(0, raw.length)).toEqual(closeToAll(raw))
      if (total) expect(sum(stored)).toBeCloseTo(total, 4)
    }
  })

  test.each(Object.entries(EXPECTED_ERRORS))('%s is explained', async (name, message) => {
    expect(await getRejectionMessage(getCapturePath(name))).toMatch(message)
  })

  test.each(['2-protocol0', '2-protocol2', '3-protocol4', '3-protocol5'])('python%s.pkl', async (name) => {
    const { labels, snrs, values, index } = await readDataset(
      getSharedDataPath('pickles', `python${name}.pkl`),
    )
    const start = 256 * labels.findIndex((label, position) => label === 'QPSK' && snrs[position] === 18)
    expect([0, 1, 128, 129].map((position) => values[start + position])).toEqual(
      closeToAll([0.4707817, 0.13056095, 0.98225474, 0.7297242]),
    )
    expect(sum(values)).toBeCloseTo(-1877.6958, 3)
    expect([labels.length, index.classes.toSorted(), new Set(snrs)]).toEqual([
      30,
      ['8PSK', 'AM-DSB', 'QPSK'],
      new Set([18, -8]),
    ])
  })

  test("04C's text original equals its frames in the NumPy archive", async () => {
    const text = await readDataset(getSharedDataPath('rml2016.04c', 'QAM64 18.txt'))
    const { values, labels, read } = await readDataset(getSharedDataPath('rml2016.04c', 'snr_+18.npz'))
    expect([0, 1, 128, 129].map((position) => values[position])).toEqual(
      closeToAll([-0.00422846, 0.0093699, 0.02601159, 0.00843358]),
    )
    expect([text.labels.length, text.labels[0], text.snrs[0]]).toEqual([206, 'QAM64', 18])
    expect(text.read(0, 206)).toEqual(read(labels.indexOf('QAM64'), 206))
  })

  test('the GNU Radio set keeps its groups, and has no finding', async () => {
    const { frames, index, findings } = await importFiles(
      [getSharedDataPath('gnuradio', 'eleven-classes.npz')],
      join(testDirectory, 'frames'),
    )
    expect([
      frames.count,
      index.classes.length,
      new Set(index.group).size,
      new Set(index.snr),
      findings,
    ]).toEqual([44000, 11, 4400, new Set([12, 14, 16, 18]), []])
  })

  test("04C's flaws are found, and its held-out split is in proportion and shares no samples", async () => {
    const paths = readdirSync(getSharedDataPath('rml2016.04c'))
      .filter((name) => name.endsWith('.npz'))
      .map((name) => getSharedDataPath('rml2016.04c', name))
    const { frames, index, findings } = await importFiles(paths, join(testDirectory, 'frames'))
    expect(findings.map(({ kind, className }) => className ?? kind)).toEqual([
      'overlap',
      'AM-SSB',
      'amplitude',
      'imbalance',
    ])
    expect(index.group.filter((group) => group === GUARD_GROUP).length).toBeLessThan(0.04 * frames.count)

    const spec = createDefaultExperiment(index.classes, { unknown: [] })
    const splits = Object.values(splitDataset(index, spec))
    const source = createFileFrameSource(frames)
    const halves = splits.map(
      (split) =>
        new Set(
          [...split].flatMap((position) =>
            [0, 64].map((start) =>
              source
                .read([position])
                .subarray(start, start + 16)
                .join(),
            ),
          ),
        ),
    )
    expect(
      halves[0].intersection(halves[1].union(halves[2])).size + halves[1].intersection(halves[2]).size,
    ).toBe(0)

    const tested = new Set(splits[2])
    const cells = Map.groupBy(
      range(frames.count),
      (position) => `${index.label[position]} ${index.snr[position]}`,
    )
    expect(cells.size).toBe(48)
    for (const cell of cells.values()) {
      expect(
        Math.abs(cell.filter((position) => tested.has(position)).length / cell.length - spec.testShare),
      ).toBeLessThan(0.08)
    }
  })
})
