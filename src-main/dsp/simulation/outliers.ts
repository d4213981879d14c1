// The outlier generator: emitters of no known class, with random constellations and tone sets, for outlier exposure.
import type { Random } from '../../common/random.ts'
import {
  createPamLevels,
  createRealPoints,
  createPskPoints,
  createQamPoints,
  type ConstellationPoint,
} from '../constellations.ts'
import { addSignal, applyGain, normalisePower, modulateFrequency, shiftFrequency } from '../signal.ts'
import { generateShapedNoise, generateSmoothNoise } from './audioSource.ts'
import { BURST_CLASSES, drawMfskIndex, createFskTones, type BurstClass } from './burstClasses.ts'
import { createAmEmitter, createFmEmitter, createSsbEmitter } from './emitters/analogue.ts'
import { createChirpFactory } from './emitters/chirp.ts'
import { createFskEmitter, createLinearEmitter } from './emitters/digital.ts'
import type { Emitter, EmitterFactory } from './emitters/emitter.ts'

const UNCLOCKED = { bandwidth: 1, hasSidelobes: false, clocked: false }

function drawApskPoints(random: Random): ConstellationPoint[] {
  let radius = 1
  return Array.from({ length: 2 + random.integer(3) }, (_, index) => {
    const count = random.bernoulli(0.6)
      ? 4 + 4 * index + 4 * random.integer(index + 1)
      : 2 + random.integer(14)
    const points = createPskPoints(count, radius, random.choice([0, 0.5]))
    radius += random.uniformRange(0.6, 2)
    return points
  }).flat()
}

/** A grid of another size or shape than the known ones, or one without its corners. */
const createGridSampler =
  (sizes: number[][]) =>
  (random: Random): ConstellationPoint[] => {
    const [columns, rows] = random.choice(sizes)
    const corner =
      columns === rows && columns % 6 === 0 && random.bernoulli(0.8) ? (2 * columns) / 3 : Infinity
    return createPamLevels(columns)
      .flatMap((i) => createPamLevels(rows).map((q): ConstellationPoint => [i, q]))
      .filter(([i, q]) => Math.min(Math.abs(i), Math.abs(q)) < corner)
  }

const drawSparseGrid = createGridSampler([
  [3, 3],
  [4, 2],
  [5, 5],
  [6, 6],
  [6, 6],
  [6, 6],
  [8, 4],
])
const drawDenseGrid = createGridSampler([
  [12, 12],
  [16, 16],
  [16, 16],
  [32, 32],
])

const drawGaussianPoints = (random: Random) =>
  Array.from({ length: Math.round(random.logUniform(3, 40)) }, (): ConstellationPoint => [
    random.normal(),
    random.normal(),
  ])

function drawAskPoints(random: Random): ConstellationPoint[] {
  if (random.bernoulli(0.5)) return createRealPoints(createPamLevels(random.choice([3, 5, 6, 8, 8, 16])))
  const [count, lowest] = [random.choice([3, 4, 4, 8]), random.choice([0, 0, 0.5, 1])]
  return createRealPoints(Array.from({ length: count }, (_, index) => lowest + index))
}

const createLinearFactory =
  (make: (random: Random) => ConstellationPoint[]): EmitterFactory =>
  (random) =>
    createLinearEmitter(make(random), random)

const createOffsetQamEmitter: EmitterFactory = (random) =>
  createLinearEmitter(createQamPoints(random.choice([2, 2, 4])), random, {
    stagger: random.choice([0.5, 0.5, 0.4]),
  })

const createRotatedPskEmitter: EmitterFactory = (random) => {
  const count = random.choice([2, 4])
  return createLinearEmitter(createPskPoints(count), random, { turn: 0.5 / count })
}

const createMfskEmitter: EmitterFactory = (random) =>
  createFskEmitter(
    createFskTones(random.choice([3, 5, 6, 8, 8, 8, 16, 32]), Math.min(2, drawMfskIndex(random))),
    random,
  )

const createRandomChirpEmitter = createChirpFactory(4000)

const createCarrierEmitter: EmitterFactory = (random) => ({
  ...UNCLOCKED,
  send(length) {
    const depth = random.bernoulli(0.5) ? random.logUniform(0.1, 5) / length : 0
    return modulateFrequency(
      generateSmoothNoise(length, length / random.logUniform(1, 6), random).map((value) => depth * value),
    )
  },
})

const createNoiseEmitter: EmitterFactory = (random) => ({
  ...UNCLOCKED,
  send(length, samplesPerSymbol) {
    const [rounding, tilt] = [random.choice([0, 0, 0.5, 1, 2]), random.choice([0, 0, 0.25]) * random.normal()]
    const gain = (share: number) => Math.sin(Math.PI * share) ** rounding * Math.exp(tilt * share)
    return shiftFrequency(
      generateShapedNoise(length, 1 / samplesPerSymbol, gain, random),
      -0.5 / samplesPerSymbol,
    )
  },
})

/** Two digital signals on one channel. */
const createCollisionEmitter: EmitterFactory = (random) => {
  const digital = [...BURST_CLASSES.values()].slice(0, 9)
  const pair: Emitter[] = [0, 1].map(() => random.choice(digital).family(random))
  return {
    ...UNCLOCKED,
    bandwidth: 1.3,
    send(length, samplesPerSymbol) {
      const [first, second] = pair.map(({ send, bandwidth }) => {
        const signal = send(length, samplesPerSymbol * bandwidth * random.uniformRange(1, 1.5))
        shiftFrequency(signal, random.uniformRange(-0.15, 0.15) / samplesPerSymbol)
        return applyGain(normalisePower(signal), random.uniformRange(0.7, 1))
      })
      return addSignal(first, second)
    },
  }
}

/** Fragments too short to classify. Without them, any short burst would be accepted as a class that allows short bursts. */
const createFragmentEmitter: EmitterFactory = (random) =>
  random.choice([
    createNoiseEmitter,
    createNoiseEmitter,
    createRandomChirpEmitter,
    createRandomChirpEmitter,
    createCollisionEmitter,
    createSsbEmitter,
    createAmEmitter,
    createFmEmitter,
    createLinearFactory(drawGaussianPoints),
  ])(random)

const createHighSnrClass = (family: EmitterFactory): BurstClass => ({
  family,
  minSymbols: 300,
  minSnrDb: 15,
  severity: 0.15,
  share: 0.3,
})
const createStandardClass = (family: EmitterFactory): BurstClass => ({
  family,
  minSymbols: 100,
  minSnrDb: 10,
  severity: 0.4,
  share: 0.3,
})

/** Orthogonal 8FSK: the unknown class of the example recording. */
export const EIGHT_TONE_FSK = createStandardClass((random) => createFskEmitter(createFskTones(8, 1), random))

export const OUTLIER_CLASSES: BurstClass[] = [
  ...[drawApskPoints, drawApskPoints, drawSparseGrid, drawGaussianPoints, drawAskPoints, drawAskPoints].map(
    (make) => createHighSnrClass(createLinearFactory(make)),
  ),
  createHighSnrClass(
    createLinearFactory((random) => createPskPoints(random.choice([3, 5, 6, 12, 16, 16, 32]))),
  ),
  { ...createHighSnrClass(createLinearFactory(drawDenseGrid)), minSymbols: 500, share: 0.7 },
  { ...createHighSnrClass(createMfskEmitter), share: 0.7 },
  ...[createOffsetQamEmitter, createRotatedPskEmitter, createCarrierEmitter, createCollisionEmitter].map(
    createStandardClass,
  ),
  // The network rejects sweeps; a demodulator names the linear ones.
  createStandardClass(createRandomChirpEmitter),
  {
    ...createStandardClass(createLinearFactory((random) => createPskPoints(random.choice([2, 4])))),
    minSymbols: 5,
    maxCycles: 24,
    share: 0.2,
  },
  {
    ...createStandardClass(createFragmentEmitter),
    minSymbols: 16,
    maxCycles: 130,
    minSnrDb: 3,
    severity: 1,
    share: 1.2,
  },
  { ...createStandardClass(createNoiseEmitter), minSnrDb: -3, share: 0.8 },
]
