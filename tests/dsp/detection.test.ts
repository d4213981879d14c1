import { describe, expect, test } from 'vitest'
import { isCloseMatch, matchDetections, createSampleSource, boxesOverlap } from '../../bench/support/boxes.ts'
import { NOISE_KINDS, createNoiseSource } from '../../bench/support/noise.ts'
import { range } from '../../src-main/common/frames.ts'
import { Random } from '../../src-main/common/random.ts'
import { detectBursts } from '../../src-main/dsp/detection/detect.ts'
import { applyLowPass } from '../../src-main/dsp/resample.ts'
import { addTone, interleaveIq } from '../../src-main/dsp/signal.ts'
import { createOfdmEmitter } from '../../src-main/dsp/simulation/emitters/ofdm.ts'
import { generateScene } from '../../src-main/dsp/simulation/scene.ts'
import { readRecording } from '../formats/support.ts'
import { hasSharedData, getSharedDataPath } from '../support/sharedData.ts'
import { RRC_PULSE, Scene, RECTANGULAR_PULSE } from './scenes.ts'

const SCENE_SAMPLES = 2 ** 18
const createSceneSource = ({ signal, complex }: Scene) => createSampleSource(interleaveIq(signal), complex)
const clip = (value: number) => Math.max(-80, Math.min(80, value))
const addDcOffset = (scene: Scene, amplitude: number) => (
  addTone(scene.signal, { frequency: 0, amplitude, phase: 0 }),
  scene
)
const createEmptyScene = ({ random }: Scene, samples: number, clean = false) =>
  new Scene(random, samples, clean)

const SCENES: Record<string, (scene: Scene) => Scene> = {
  'a neighbour 40 dB stronger, on at the same times': (scene) =>
    scene.addBurst(scene.qam(1e5, 20), 5e4, 0.1, 8).addBurst(scene.qam(1e5, 20), 5e4, 0.18, 48),
  'a burst in the sidelobes of another': (scene) =>
    scene
      .addBurst(scene.qam(6e4, 20), 7e4, -0.2, 12)
      .addBurst(scene.qam(1e5, 40, RECTANGULAR_PULSE), 5e4, 0.1, 32),
  'a burst beside a strong bare carrier': (scene) =>
    scene.addBurst(scene.qam(6e4, 20), 7e4, -0.2, 5).addBurst(scene.carrier(6e4), 7e4, -0.1, 40),
  'five channels about a strong one': (scene) =>
    [8, 12, 32, 12, 8].reduce(
      (_, db, index) => scene.addBurst(scene.qam(SCENE_SAMPLES, 40), 0, 0.04 * index + 0.02, db),
      scene,
    ),
  'neighbours with no guard band': (scene) =>
    scene.addBurst(scene.qam(1e5, 20), 2e4, 0.1, 10).addBurst(scene.qam(1e5, 20), 8e4, 0.1675, 10),
  'two OOK bursts together': (scene) =>
    scene.addBurst(scene.ook(1e5, 50), 5e4, 0.2, 10).addBurst(scene.ook(1e5, 50), 5e4, -0.2, 12),
  'two wide FSK bursts on one clock': (scene) =>
    scene.addBurst(scene.fsk(1e5, 50, 6), 5e4, 0.2, 10).addBurst(scene.fsk(1e5, 50, 6), 5e4, -0.2, 25),
  'TDMA slots of two strengths': (scene) =>
    [0, 1, 2, 3, 4, 5].reduce(
      (_, slot) => scene.addBurst(scene.qam(2800, 20), 3e4 + slot * 3040, 0.1, slot % 2 ? 12 : 22),
      scene,
    ),
  'slow FSK with far tones': (scene) => scene.addBurst(scene.fsk(2e5, 1000, 200), 3e4, 0.05, 20),
  'four far tones': (scene) => scene.addBurst(scene.fsk(2e5, 200, 12, [-3, -1, 1, 3]), 3e4, 0.05, 10),
  'sidelobes over the whole band': (scene) =>
    scene.addBurst(scene.qam(1e5, 50, RECTANGULAR_PULSE), 3e4, 0.2, 50),
  'FSK that overloads the converter': (scene) =>
    scene.addBurst(scene.fsk(5e4, 100, 8), 3e4, 0.13, 45).map(clip),
  'the image of an unbalanced receiver': (scene) => (
    scene
      .addBurst(scene.qam(5e4, 20), 3e4, 0.2, 40)
      .signal.q.forEach((value, index, q) => (q[index] = 1.08 * value)),
    scene
  ),
  'a burst under a DC spike': (scene) => addDcOffset(scene.addBurst(scene.qam(5e4, 30), 3e4, 0, 6), 10),
  'QAM16 over the whole file and most of the band': (scene) =>
    scene.addBurst(scene.qam(SCENE_SAMPLES, 2, RRC_PULSE, [-3, -1, 1, 3]), 0, 0, 20),
  'OFDM like a passband': (scene) =>
    scene.addBurst({ ...createOfdmEmitter(scene.random).send(SCENE_SAMPLES, 1.4), width: 1 / 1.4 }, 0, 0, 20),
  'a file cut to one burst': (scene) =>
    createEmptyScene(scene, 5e4).addBurst(scene.qam(47_000, 4), 2000, 0, 20),
  'square pulses with no noise': (scene) =>
    createEmptyScene(scene, 3e4, true).addBurst(scene.qam(3e4, 10, RECTANGULAR_PULSE), 0, 0, 0),
  'OOK among exact zeros': (scene) =>
    createEmptyScene(scene, 1e5, true).addBurst(scene.ook(6e4, 60), 2e4, 0, 0),
  'a file of 1,024 samples': (scene) => createEmptyScene(scene, 1024).addBurst(scene.qam(1024, 8), 0, 0, 15),
  'weak bursts': (scene) =>
    scene.addBurst(scene.qam(3e4, 20), 1e4, 0.2, -9).addBurst(scene.qam(1000, 8), 2e5, 0.1, 0),
  'continuous carriers': (scene) =>
    scene
      .addBurst(scene.carrier(SCENE_SAMPLES), 0, 0.2, 30)
      .addBurst(scene.carrier(SCENE_SAMPLES), 0, 0.25, 0)
      .addBurst(scene.fsk(SCENE_SAMPLES, 30, 0.5), 0, -0.3, 10),
  'forty channels on an even raster': (scene) =>
    range(40).reduce(
      (_, index) =>
        scene.addBurst(
          scene.qam(SCENE_SAMPLES, 100),
          0,
          0.02 * index - 0.39,
          scene.random.uniformRange(-5, 5),
        ),
      scene,
    ),
  'a drifting carrier': (scene) =>
    scene.addBurst(
      scene.carrier(SCENE_SAMPLES, 0.105, (index) => 4e-7 * (index - SCENE_SAMPLES / 2)),
      0,
      0.1,
      5,
    ),
  'FM by one tone': (scene) =>
    scene.addBurst(
      scene.carrier(SCENE_SAMPLES, 0.15, (index) => 0.06 * Math.sin(0.12 * index)),
      0,
      0.1,
      15,
    ),
  'a narrow passband': (scene) => (
    (scene.signal = applyLowPass(scene.addBurst(scene.qam(3e4, 30), 1e4, 0.2, 5).signal, 0.7)),
    scene
  ),
  'a step in gain': (scene) =>
    scene.addBurst(scene.qam(3e4, 30), 15e4, 0.2, 5).map((value, index) => (index > 1e5 ? 3 * value : value)),
  'samples of one bit': (scene) => scene.addBurst(scene.fsk(3e4, 30, 1), 15e4, 0.13, 0).map(Math.sign),
  'dropouts and NaN': (scene) =>
    scene
      .addBurst(scene.qam(3e4, 30), 15e4, 0.2, 8)
      .map((value, index) =>
        index < 3e4 || (index > 9e4 && index < 1e5) ? 0 : index % 7001 ? value + 5 : NaN,
      ),
  'real samples': (scene) => (
    scene
      .addBurst(scene.qam(3e4, 30), 15e4, 0.2, 10)
      .addBurst(scene.ook(6e4, 60), 5e4, 0.35, 10)
      .signal.q.fill(0),
    (scene.complex = false),
    scene
  ),
  'uniform noise': (scene) => scene.map(() => scene.random.uniformRange(-1, 1)),
  impulses: (scene) => scene.map((value, index) => (index % 9001 ? value : 300)),
  'noise too weak to move the converter': (scene) => scene.map((value) => Math.round(0.18 * value) + 0.5),
  zeros: (scene) => createEmptyScene(scene, 5000, true),
  'a constant': (scene) => addDcOffset(createEmptyScene(scene, 5000, true), 1),
  'one sample': (scene) => createEmptyScene(scene, 1),
}

test.each(Object.keys(SCENES))('detects each burst as one matching box, with no false alarms: %s', (name) => {
  const scene = SCENES[name](new Scene(new Random(name)))
  const boxes = detectBursts(createSceneSource(scene))
  expect(
    scene.truth.filter((burst) => !boxes.some((box) => isCloseMatch(box, burst))),
    JSON.stringify(boxes),
  ).toEqual([])
  expect(boxes).toHaveLength(scene.truth.length)
})

test('a packet of pulses is one burst, through overload or on a DC spike, and two packets are two', () => {
  for (const [centre, db] of [
    [0.11, 45],
    [0, 10],
  ]) {
    const scene = new Scene(new Random(centre), 2 ** 19)
    for (const start of [3e4, 3e5]) scene.addBurst(scene.ppm(60, 125, [4, 8]), start, centre, db)
    const boxes = detectBursts(createSceneSource(addDcOffset(scene, 2).map(clip)))
    expect(scene.truth.map((burst) => matchDetections(burst, boxes).whole)).toEqual([true, true])
    expect(boxes).toHaveLength(2)
  }
})

test('each packet shorter than a frame gets its own box in dense traffic', () => {
  const scene = new Scene(new Random('traffic'), 2 ** 21)
  for (const slot of range(400))
    scene.addBurst(
      scene.ppm(60, 2, [1, 2, 3]),
      5000 * slot + Math.round(scene.random.uniformRange(500, 3000)),
      0,
      18,
    )
  const boxes = detectBursts(createSceneSource(scene))
  expect(scene.truth.filter((burst) => matchDetections(burst, boxes).whole).length).toBeGreaterThan(380)
})

test('98% of generated bursts are found, nearly all as one box', () => {
  const outcomes = [1, 2, 3, 4].flatMap((seed) => {
    const { samples, bursts } = generateScene({ seed, samples: 2 ** 20, bursts: 20, symbols: [1000, 2000] })
    const boxes = detectBursts(createSampleSource(samples))
    expect(
      boxes.filter((box) => !bursts.some((burst) => boxesOverlap(box, burst))).length,
    ).toBeLessThanOrEqual(1)
    return bursts.map((burst) => matchDetections(burst, boxes))
  })
  expect(outcomes.length).toBeGreaterThan(70)
  expect(outcomes.filter(({ found }) => found).length / outcomes.length).toBeGreaterThanOrEqual(0.98)
  expect(outcomes.filter(({ whole }) => whole).length / outcomes.length).toBeGreaterThanOrEqual(0.94)
})

test('detection is invariant to gain, and a range is scanned as if it were the file', () => {
  const { samples } = generateScene({ samples: SCENE_SAMPLES, bursts: 8, samplesPerSymbol: [4, 40] })
  const boxes = detectBursts(createSampleSource(samples))
  expect(boxes.length).toBeGreaterThanOrEqual(8)
  for (const gain of [0.01, 100, 1e6])
    expect(detectBursts(createSampleSource(samples.map((value) => gain * value)))).toEqual(boxes)
  const padded = new Float32Array(samples.length + 4000).fill(1)
  padded.set(samples, 1400)
  expect(detectBursts(createSampleSource(padded), { start: 700, count: SCENE_SAMPLES })).toEqual(
    boxes.map((box) => ({ ...box, sampleStart: box.sampleStart + 700 })),
  )
})

test('signals continue across the blocks of a long file, and progress is reported', () => {
  const [samples, join] = [2_400_000, 1_200_000]
  const scene = new Scene(new Random('blocks'), samples)
  scene
    .addBurst(scene.fsk(samples, 40, 0.5), 0, -0.3, 5)
    .addBurst(scene.qam(20_000, 10), join - 500, 0, 12)
    .addBurst(scene.ook(300_000, 200), join - 100_000, 0.3, 10)
  const done: number[] = []
  const boxes = detectBursts(createSceneSource(scene), {}, (share) => done.push(share))
  expect(scene.truth.map((burst) => matchDetections(burst, boxes).close)).toEqual([true, true, true])
  expect(boxes).toHaveLength(3)
  expect(done).toEqual([0.475, 0.95, 1])
})

test('sensitivity decides whether a burst at the noise level is detected', () => {
  const scene = new Scene(new Random('faint'))
  scene.addBurst(scene.qam(5e4, 10), 1e5, 0.2, -13.5)
  const count = (sensitivity: 'low' | 'high') =>
    detectBursts(createSceneSource(scene), { sensitivity }).length
  expect([count('low'), count('high')]).toEqual([0, 1])
})

test.each(NOISE_KINDS)('%s noise gives no detection at any length', (kind) => {
  for (let power = 6; power <= 21; power++)
    expect(detectBursts(createNoiseSource(kind, 2 ** power, power))).toEqual([])
})

describe.skipIf(!hasSharedData)('real captures', () => {
  const scan = async (name: string) => detectBursts(await readRecording(getSharedDataPath('captures', name)))

  test('a DMR call is slots of 27.5 ms and their ramps, every 60 ms', async () => {
    const boxes = await scan('sigmf-sdrminusminus/dmr_call_48k.sigmf-meta')
    expect(boxes).toHaveLength(26)
    boxes.slice(0, -1).forEach(({ sampleStart, sampleCount, lower, upper }, slot) => {
      expect(Math.abs(sampleStart - boxes[0].sampleStart - 2880 * slot)).toBeLessThan(48)
      expect(Math.abs(sampleCount - 1380)).toBeLessThan(60)
      expect(48_000 * (upper - lower)).toBeLessThan(12_500)
    })
  })

  test.each([
    ['rtl_433_tests/gfile001.data', 49_130, 6400],
    ['urh/ask.complex', 460, 11_560],
    ['urh/fsk.complex', 0, 17_760],
    ['urh/ook_overshoot.complex16s', 26_730, 270_400],
    ['urh/psk_gen_noisy.complex', 0, 1818],
    ['sigmf-sdrminusminus/ais_position_pre_cpm_240k.sigmf-meta', 0, 6250],
    ['wav-dumpvdl2/vdl2_model_16b_1050kHz.wav', 117_800, 141_300],
    ['wav-kiwisdr/20171127T104156Z_77500_DF0KL_iq.wav', 0, 351_744],
  ])('%s is one burst', async (name, start, count) => {
    // The receivers' own spurs are carriers too.
    const boxes = (await scan(name)).filter(({ lower, upper }) => upper - lower > 0.005)
    expect(boxes).toHaveLength(1)
    const [{ sampleStart, sampleCount, lower, upper }] = boxes
    expect(Math.abs(sampleStart - start) + Math.abs(sampleCount - count)).toBeLessThan(0.03 * count)
    expect(upper - lower).toBeLessThan(0.25)
  })
})
