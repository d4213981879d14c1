// Wideband recordings with known bursts in them.
import type { Box } from '../../../src-preload/contract/types/bursts.ts'
import { Random } from '../../common/random.ts'
import { addSignal, applyGain, interleaveIq, shiftFrequency, createZeroSignal } from '../signal.ts'
import { BURST_CLASSES, type BurstClass } from './burstClasses.ts'
import type { Emitter } from './emitters/emitter.ts'
import { applyChannel } from './impairments.ts'
import { addNoise } from './multipath.ts'
import { EIGHT_TONE_FSK } from './outliers.ts'

/** The box holds the main lobes. */
export interface SceneBurst extends Box {
  className: string
  /** Null for signals without a symbol clock. */
  symbolRate: number | null
  samplesPerSymbol: number
  esN0Db: number
}

/** A class may have its own length. */
export type SceneClass = [string, Pick<BurstClass, 'family' | 'severity'> & { symbols?: [number, number] }]

export interface SceneSettings {
  seed: number
  samples: number
  /** As many are placed as fit without touching, up to this. */
  bursts: number
  classes: Iterable<SceneClass>
  symbols: [number, number]
  samplesPerSymbol: [number, number]
  esN0Db: [number, number]
}

const DEFAULTS: SceneSettings = {
  seed: 1,
  samples: 2 ** 21,
  bursts: 13,
  classes: BURST_CLASSES,
  symbols: [1000, 3000],
  samplesPerSymbol: [4, 200],
  esN0Db: [20, 35],
}
/** Of the whole band: −50 dBFS. */
export const SCENE_NOISE_POWER = 1e-5
const USABLE_BAND = 0.9
const MAX_PLACEMENT_ATTEMPTS = 40

/** Whether two boxes violate the spacing: one bandwidth in frequency, or 10% of the duration in time. */
function areTooClose(a: Box, b: Box): boolean {
  const gap = Math.max(a.upper - a.lower, b.upper - b.lower, 0.01)
  const pause = 0.1 * Math.max(a.sampleCount, b.sampleCount)
  const together = (first: Box, second: Box) =>
    first.lower < second.upper + gap && first.sampleStart < second.sampleStart + second.sampleCount + pause
  return together(a, b) && together(b, a)
}

function drawBox({ bandwidth }: Emitter, settings: SceneSettings, random: Random) {
  const samplesPerSymbol = random.logUniform(...settings.samplesPerSymbol)
  const sampleCount = Math.round(random.uniformRange(...settings.symbols) * samplesPerSymbol)
  const width = bandwidth / samplesPerSymbol
  const lower = random.uniformRange(-USABLE_BAND / 2, USABLE_BAND / 2 - width)
  const sampleStart = random.integer(settings.samples - sampleCount)
  const fits = width < 0.6 && sampleStart >= 0
  return { fits, samplesPerSymbol, box: { sampleStart, sampleCount, lower, upper: lower + width } }
}

/** Classes are used round-robin. Samples are interleaved I, Q. */
export function generateScene(options: Partial<SceneSettings>): {
  samples: Float32Array
  bursts: SceneBurst[]
} {
  const settings = { ...DEFAULTS, ...options }
  const random = new Random(settings.seed, 'scene')
  const classes = random.shuffle([...settings.classes])
  const scene = addNoise(createZeroSignal(settings.samples), SCENE_NOISE_POWER, random)
  const bursts: SceneBurst[] = []
  for (let burstIndex = 0; burstIndex < settings.bursts; burstIndex++) {
    const [className, { family, severity, symbols = settings.symbols }] = classes[burstIndex % classes.length]
    const emitter = family(random)
    const placement = Array.from({ length: MAX_PLACEMENT_ATTEMPTS }, () =>
      drawBox(emitter, { ...settings, symbols }, random),
    ).find(({ fits, box }) => fits && !bursts.some((other) => areTooClose(box, other)))
    if (!placement) continue
    const { box, samplesPerSymbol } = placement
    const impairments = { samplesPerSymbol, bandwidth: box.upper - box.lower, severity }
    const signal = applyChannel(emitter.send(box.sampleCount, samplesPerSymbol), impairments, random)
    const esN0Db = random.uniformRange(...settings.esN0Db)
    applyGain(signal, Math.sqrt((SCENE_NOISE_POWER * 10 ** (esN0Db / 10)) / samplesPerSymbol))
    addSignal(
      scene,
      shiftFrequency(signal, (box.lower + box.upper) / 2, random.uniformRange(0, 2 * Math.PI)),
      box.sampleStart,
    )
    bursts.push({
      ...box,
      className,
      symbolRate: emitter.clocked ? 1 / samplesPerSymbol : null,
      samplesPerSymbol,
      esN0Db,
    })
  }
  return { samples: interleaveIq(scene), bursts: bursts.sort((a, b) => a.sampleStart - b.sampleStart) }
}

const EXAMPLE_UNKNOWN_COUNT = 6

/** A second and a half of a busy band: every class of the starter model, and enough 8FSK to teach it a new one. */
export function generateExampleScene() {
  const unknowns = Array.from(
    { length: EXAMPLE_UNKNOWN_COUNT },
    () => ['8FSK', { ...EIGHT_TONE_FSK, severity: 0.2, symbols: [1200, 1500] }] satisfies SceneClass,
  )
  const scene = generateScene({
    // A seed with no verdict near its threshold, since this scene is a demonstration and not a measurement.
    seed: 11,
    samples: 1_500_000,
    bursts: BURST_CLASSES.size + EXAMPLE_UNKNOWN_COUNT,
    classes: [...BURST_CLASSES, ...unknowns],
    samplesPerSymbol: [24, 70],
    symbols: [1200, 3000],
    esN0Db: [25, 34],
  })
  return { ...scene, sampleRate: 1_000_000, centerFrequency: 433_920_000 }
}
