import { statSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, it } from 'vitest'
import { range } from '../../src-main/common/frames.ts'
import { Random } from '../../src-main/common/random.ts'
import { concatFloat32 } from '../../src-main/common/rows.ts'
import { detectBursts } from '../../src-main/dsp/detection/detect.ts'
import { createSignalSource } from '../../src-main/dsp/measurement/channelise.ts'
import { analyseBurst } from '../../src-main/dsp/measurement/measure.ts'
import {
  addSignal,
  addTone,
  applyGain,
  computeMeanPower,
  shiftFrequency,
  createZeroSignal,
} from '../../src-main/dsp/signal.ts'
import { BURST_CLASSES } from '../../src-main/dsp/simulation/burstClasses.ts'
import { MODULATORS } from '../../src-main/dsp/simulation/modulators.ts'
import { addNoise } from '../../src-main/dsp/simulation/multipath.ts'
import { EIGHT_TONE_FSK } from '../../src-main/dsp/simulation/outliers.ts'
import { simulateReception } from '../../src-main/dsp/simulation/reception.ts'
import { generateExampleScene } from '../../src-main/dsp/simulation/scene.ts'
import { startBackend } from '../../src-main/engine/backend.ts'
import { openFiles } from '../../src-main/formats/open.ts'
import { classifyBurstBoxes } from '../../src-main/methods/bursts/classify.ts'
import { recoverConstellationSymbols } from '../../src-main/methods/bursts/features/symbolRecovery.ts'
import { extractBurstFrames } from '../../src-main/methods/bursts/inputMatching.ts'
import { getStarterModelPath } from '../../src-main/methods/bursts/starterModel.ts'
import { classifyFrames } from '../../src-main/methods/inference/classify.ts'
import { explainFrame } from '../../src-main/methods/inference/explain.ts'
import { learnClasses } from '../../src-main/methods/learning/learnClasses.ts'
import { readModelInfo } from '../../src-main/methods/model/modelFile.ts'
import { trainRun } from '../../src-main/methods/training/trainRun.ts'
import { createScratchDirectory } from '../support/examples.ts'
import { hasSharedData, getSharedDataPath } from '../support/sharedData.ts'
import { writeFrameFile, generateTestDataset, ignoreProgress, createTrainRequest } from './requests.ts'

beforeAll(startBackend)
const directory = createScratchDirectory()
const starter = getStarterModelPath()

const classifyBoxes = (source, boxes, modelPath = starter) =>
  classifyBurstBoxes(
    { modelPath, source, bursts: boxes.map((box) => ({ box, overrides: {} })) },
    ignoreProgress,
  )
const getOutcome = ({ verdict, label }) => (verdict === 'known' ? label : verdict)

/** From the dataset generator, which the starter model has never seen, at an Es/N0 of 25 dB. */
function synthesiseBurst(
  className: string,
  samplesPerSymbol: number,
  { gain = 1, neighbour = 0, symbols = 1200 } = {},
) {
  const random = new Random(className)
  const length = Math.round(symbols * samplesPerSymbol)
  const send = (name, centre, level) => {
    const signal = MODULATORS.get(name)({ samplesPerSymbol, rollOff: 0.35 })(length, random)
    return applyGain(shiftFrequency(signal, centre), level / Math.sqrt(computeMeanPower(signal)))
  }
  const recording = addNoise(
    addSignal(createZeroSignal(2 * length), send(className, -0.1, 1), length >> 1),
    samplesPerSymbol / 10 ** 2.5,
    random,
  )
  addSignal(recording, send('QPSK', -0.1 + 2.5 / samplesPerSymbol, neighbour), length >> 1)
  const half = (className === '4FSK' ? 1.2 : 0.75) / samplesPerSymbol
  const box = { sampleStart: length >> 1, sampleCount: length, lower: -0.1 - half, upper: -0.1 + half }
  return [createSignalSource(applyGain(recording, gain)), [box]] as const
}

describe('the starter model', () => {
  it('is small, and knows the generator’s classes', () => {
    expect(statSync(starter).size).toBeLessThanOrEqual(5e6)
    expect(readModelInfo(starter).classes).toEqual([...BURST_CLASSES.keys()])
  })

  it('classifies every burst of the example recording, and rejects its 8FSK', () => {
    const { samples, bursts } = generateExampleScene()
    const source = {
      samples: samples.length / 2,
      complex: true,
      read: (start, count) => samples.subarray(2 * start, 2 * (start + count)),
    }
    const names = classifyBoxes(source, detectBursts(source, {}, ignoreProgress)).map(getOutcome)
    expect(names.sort()).toEqual(
      bursts.map(({ className }) => (className === '8FSK' ? 'unknown' : className)).sort(),
    )
  })

  it.each([
    ['QPSK', 'QPSK'],
    ['QAM64', 'QAM64'],
    ['GFSK', '2FSK'],
    ['4FSK', '4FSK'],
    ['OFDM', 'OFDM'],
    ['16APSK', 'unknown'],
    ['OQPSK', 'unknown'],
  ])(
    'classifies %s as %s at any gain and sample rate, and beside a stronger signal',
    (className, expected) => {
      const cases = [
        synthesiseBurst(className, 8),
        synthesiseBurst(className, 8, { gain: 100 }),
        synthesiseBurst(className, 8, { gain: 0.01 }),
        synthesiseBurst(className, 23.7),
        synthesiseBurst(className, 8, { neighbour: 20 }),
      ]
      const verdicts = cases.map(([source, boxes]) => classifyBoxes(source, boxes)[0])
      expect(verdicts.map(getOutcome)).toEqual(cases.map(() => expected))
      expect(verdicts[1].score).toBeCloseTo(verdicts[2].score, 2)
    },
  )

  it('assigns no class for noise, a carrier, zeros or a few samples', () => {
    const noise = () => addNoise(createZeroSignal(40_000), 1, new Random(1))
    const carrier = noise()
    addTone(carrier, { frequency: 0.11, amplitude: 3, phase: 0 })
    const box = { sampleStart: 1000, sampleCount: 30_000, lower: 0.1, upper: 0.12 }
    const [[source, [whole]], getVerdict] = [
      synthesiseBurst('QPSK', 8),
      (signal) => classifyBoxes(createSignalSource(signal), [box])[0].verdict,
    ]
    expect([noise(), carrier, createZeroSignal(40_000)].map(getVerdict)).toEqual([
      'noise',
      'undecidable',
      'undecidable',
    ])
    expect(classifyBoxes(source, [{ ...whole, sampleCount: 40 }])[0].verdict).toBe('undecidable')
  })

  it('takes dataset frames of another length and sampling, and explains them', () => {
    const { values, index } = generateTestDataset({
      classes: ['BPSK', 'QPSK'],
      frames: 16,
      frameLength: 2048,
      multipath: false,
    })
    const { predicted } = classifyFrames(
      { modelPath: starter, frames: writeFrameFile(directory, values, 2048) },
      ignoreProgress,
    )
    const { classes } = readModelInfo(starter)
    expect(Array.from(predicted, (label) => classes[label])).toEqual(
      Array.from(index.label, (label) => index.classes[label]),
    )
    const { label, neighbours } = explainFrame({
      modelPath: starter,
      frame: values.subarray(0, 4096),
      acceptance: 0.96,
    })
    expect([label, neighbours[0].className]).toEqual(['BPSK', 'BPSK'])
  })

  it.each(['instant', 'replay'] as const)('learns 8FSK by %s, and retains the old classes', (mode) => {
    const unknowns = (name, count) =>
      Array.from(range(count), (seed) =>
        simulateReception({ ...EIGHT_TONE_FSK, minSymbols: 1000, minSnrDb: 20 }, new Random(name, seed)),
      )
    const frames = concatFloat32(
      unknowns('lessons', 60).map(({ source, box }) =>
        extractBurstFrames(readModelInfo(starter), source, { box, overrides: {} }),
      ),
    )
    const childPath = join(directory, mode)
    learnClasses(
      {
        modelPath: starter,
        childPath,
        mode,
        seed: 1,
        examples: { frames, labels: Array(frames.length / 8192).fill('8FSK') },
      },
      ignoreProgress,
    )
    const names = unknowns('fresh', 20).map(({ source, box }) =>
      getOutcome(classifyBoxes(source, [box], childPath)[0]),
    )
    expect(names.filter((name) => name === '8FSK').length).toBeGreaterThanOrEqual(15)
    expect(
      ['QPSK', 'QAM16', '16APSK'].map((name) =>
        getOutcome(classifyBoxes(...synthesiseBurst(name, 8), childPath)[0]),
      ),
    ).toEqual(['QPSK', 'QAM16', 'unknown'])
  })

  it.skipIf(!hasSharedData).each([
    ['sigmf-sdrminusminus/dmr_call_48k.sigmf-meta', {}, ['4FSK']],
    ['rtl_433_tests/gfile001.data', { datatype: 'cu8' }, ['OOK']],
    ['urh/ask.complex', {}, ['OOK']],
    ['urh/ook_overshoot.complex16s', {}, ['OOK']],
    ['urh/fsk.complex', {}, ['2FSK']],
    ['pysdr/GPS_L1_recording_10ms_4MHz_cf32.iq', { datatype: 'cf32' }, []],
  ])('classifies the signals in %s', async (path, options, expected) => {
    const source: any = await openFiles([getSharedDataPath('captures', path)], {
      options,
      scratch: directory,
      questions: [],
      report: ignoreProgress,
    })
    const named = classifyBoxes(source, detectBursts(source, {}, ignoreProgress)).filter(
      ({ verdict }) => verdict === 'known',
    )
    // One of the call's 26 short slots is a known miss; the other files have one signal each.
    const counts = [...Map.groupBy(named, getOutcome)]
    const common = counts.filter(([, own]) => own.length > 0.05 * named.length)
    expect(common.map(([name]) => name)).toEqual(expected)
  })
})

it('recovers the symbols of a constellation, and none of frequency keying', () => {
  const recoverSymbols = (className) => {
    const [source, [box]] = synthesiseBurst(className, 11)
    return recoverConstellationSymbols(
      extractBurstFrames(readModelInfo(starter), source, { box, overrides: {} }).subarray(0, 8192),
    )
  }
  const levels = Array.from(recoverSymbols('QAM16'), (value) => Math.abs(value) * Math.sqrt(10))
  const onGrid = levels.filter((level) => Math.abs(level - 1) < 0.5 || Math.abs(level - 3) < 0.5)
  expect(onGrid.length / levels.length).toBeGreaterThan(0.98)
  expect(recoverSymbols('GFSK')).toBeNull()
})

it.each([
  ['sift', 128, 1500],
  ['burst', 2048, 480],
])(
  'a %s model trained on frames of %i samples classifies bursts at another rate',
  (method, frameLength, frames) => {
    const dataset = generateTestDataset({
      classes: ['BPSK', 'QPSK', 'CPFSK'],
      frames,
      frameLength,
      snrs: [12, 18],
    })
    const request = createTrainRequest(directory, dataset, method)
    const { model } = trainRun(request, ignoreProgress)
    expect(model.channel.samplesPerSymbol).toBe(8)
    const verdicts = ['BPSK', 'QPSK', 'CPFSK', 'QAM16'].map(
      (name) => classifyBoxes(...synthesiseBurst(name, 19.3), request.modelPath)[0],
    )
    expect(verdicts.map(getOutcome)).toEqual(['BPSK', 'QPSK', 'CPFSK', 'unknown'])
    const [source, [box]] = synthesiseBurst('QPSK', 19.3)
    expect(extractBurstFrames(model, source, { box, overrides: {} }, verdicts[1])).toEqual(verdicts[1].frames)
    expect(
      classifyBoxes(...synthesiseBurst('QPSK', 19.3, { symbols: 12 }), request.modelPath)[0].verdict,
    ).toBe('undecidable')
  },
)

it('a dataset’s model classifies an analogue burst whose tones look like a clock', () => {
  const dataset = generateTestDataset({ classes: ['BPSK', 'GFSK', 'AM-DSB'], frames: 1500, snrs: [12, 18] })
  const request = createTrainRequest(directory, dataset, 'sift')
  const { model } = trainRun(request, ignoreProgress)
  for (const name of ['AM-DSB', 'GFSK']) {
    const [source, [box]] = synthesiseBurst(name, 19.3)
    expect(analyseBurst(source, box).clock).toBe('symbols')
    const [verdict] = classifyBoxes(source, [box], request.modelPath)
    expect(getOutcome(verdict)).toBe(name)
    expect(extractBurstFrames(model, source, { box, overrides: {} }, verdict)).toEqual(verdict.frames)
  }
})
