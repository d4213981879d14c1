// Whether a verdict survives another gain, another sample rate and a stronger neighbour.
import { Random } from '../../../src-main/common/random.ts'
import { detectBursts } from '../../../src-main/dsp/detection/detect.ts'
import { extractChannel } from '../../../src-main/dsp/measurement/channelise.ts'
import { applyLowPass } from '../../../src-main/dsp/resample.ts'
import {
  applyGain,
  interleaveIq,
  computeMeanPower,
  shiftFrequency,
  sliceSignal,
} from '../../../src-main/dsp/signal.ts'
import { BURST_CLASSES } from '../../../src-main/dsp/simulation/burstClasses.ts'
import { GENERATOR_DEFAULTS } from '../../../src-main/dsp/simulation/generator.ts'
import { MODULATORS } from '../../../src-main/dsp/simulation/modulators.ts'
import { generateScene, SCENE_NOISE_POWER, type SceneBurst } from '../../../src-main/dsp/simulation/scene.ts'
import type { Box } from '../../../src-preload/contract/types/bursts.ts'
import { findMatchingBox, createSceneSource, classifyBoxes } from './scenes.ts'

const SAMPLES = 2 ** 17
const NEIGHBOUR_DB = 30
const RATE = 1.6

type Change = (samples: Float32Array, burst: SceneBurst) => [Float32Array, Box]

const createGainChange =
  (decibels: number): Change =>
  (samples, burst) => [samples.map((value) => value * 10 ** (decibels / 20)), burst]

const changeSampleRate: Change = (samples, { sampleStart, sampleCount, lower, upper }) => [
  interleaveIq(
    extractChannel(
      createSceneSource(samples),
      { start: 0, length: Math.floor(SAMPLES * RATE), rate: RATE, centre: 0 },
      1,
    ),
  ),
  {
    sampleStart: sampleStart * RATE,
    sampleCount: sampleCount * RATE,
    lower: lower / RATE,
    upper: upper / RATE,
  },
]

/** Adds a continuous QPSK interferer of the burst's bandwidth, with a guard band of one bandwidth. */
const addInterferer: Change = (samples, burst) => {
  const [width, centre] = [burst.upper - burst.lower, (burst.upper + burst.lower) / 2]
  const send = MODULATORS.get('QPSK')?.({ ...GENERATOR_DEFAULTS, samplesPerSymbol: 1.35 / width })
  if (!send) throw new Error('The generator has no QPSK.')
  const neighbour = sliceSignal(applyLowPass(send(SAMPLES, new Random(burst.sampleStart)), width), 0, SAMPLES)
  const power = (SCENE_NOISE_POWER * 10 ** ((burst.esN0Db + NEIGHBOUR_DB) / 10)) / burst.samplesPerSymbol
  const added = interleaveIq(
    shiftFrequency(
      applyGain(neighbour, Math.sqrt(power / computeMeanPower(neighbour))),
      centre - 2 * width * Math.sign(centre),
    ),
  )
  return [samples.map((value, index) => value + added[index]), burst]
}

const CHANGES = {
  '+40 dB': createGainChange(40),
  '−40 dB': createGainChange(-40),
  [`${RATE} times the rate`]: changeSampleRate,
  [`A neighbour ${NEIGHBOUR_DB} dB stronger`]: addInterferer,
}

export function printInvariance(modelPath: string, rounds: number, seed: number): void {
  const classifySamples = (samples: Float32Array, truth: Box) => {
    const source = createSceneSource(samples)
    const box = findMatchingBox(
      truth,
      detectBursts(source, {}, () => {}),
    )
    const [{ verdict, label }] = box
      ? classifyBoxes(modelPath, source, [box])
      : [{ verdict: 'missed', label: '' }]
    return verdict === 'known' ? label : verdict
  }
  const changed = new Map(Object.keys(CHANGES).map((name): [string, string[]] => [name, []]))
  let count = 0
  for (let round = 0; round < rounds; round++) {
    for (const kind of BURST_CLASSES) {
      const settings = { samples: SAMPLES, bursts: 1, classes: new Map([kind]), seed: seed + count }
      const { samples, bursts } = generateScene({
        ...settings,
        samplesPerSymbol: [12, 60],
        symbols: [1000, 1500],
      })
      const [burst] = bursts
      if (!burst || burst.upper - burst.lower > 0.18) continue
      count++
      const before = classifySamples(samples, burst)
      for (const [name, change] of Object.entries(CHANGES)) {
        const after = classifySamples(...change(samples, burst))
        if (after !== before) changed.get(name)?.push(`${before} to ${after}`)
      }
    }
  }
  console.log(`\nInvariance, of ${count} bursts\n\n| Change | Verdicts changed |`)
  for (const [name, cases] of changed) console.log(`| ${name} | ${cases.length} | ${cases.join(', ')}`)
}
