import type { Random } from '../../common/random.ts'
import {
  createPamLevels,
  createRealPoints,
  createPskPoints,
  createQamPoints,
  type ConstellationPoint,
} from '../constellations.ts'
import { createAmEmitter, createFmEmitter, createSsbEmitter } from './emitters/analogue.ts'
import { createChirpFactory } from './emitters/chirp.ts'
import { createFskEmitter, createLinearEmitter, createOokEmitter } from './emitters/digital.ts'
import type { EmitterFactory } from './emitters/emitter.ts'
import { createOfdmEmitter } from './emitters/ofdm.ts'

/** An emitter factory, and the worst conditions in which its class is still distinguishable. */
export interface BurstClass {
  family: EmitterFactory
  minSymbols: number
  /** In reciprocal bandwidths, for a kind that is only ever short. */
  maxCycles?: number
  /** Within its own bandwidth. */
  minSnrDb: number
  /** The impairment severity that the class tolerates, from 0 to 1. */
  severity: number
  /** Its weight among training examples: a family of many shapes needs more. */
  share: number
  /** The clock that must be detected for a burst to be distinguishable from noise and similar classes. */
  needs?: 'symbols' | 'prefix'
}

const createLinearFactory =
  (points: ConstellationPoint[]): EmitterFactory =>
  (random) =>
    createLinearEmitter(points, random)

/** Neighbouring tones lie `index` symbol rates apart. */
export const createFskTones = (count: number, index: number) =>
  createPamLevels(count).map((level) => (level * index) / 2)

function drawBinaryFskIndex(random: Random): number {
  if (random.bernoulli(0.3)) return random.choice([0.5, 0.5, 1])
  return random.bernoulli(0.55) ? random.logUniform(0.25, 2) : random.logUniform(2, 24)
}

export function drawMfskIndex(random: Random): number {
  if (random.bernoulli(0.3)) return random.choice([0.27, 0.5, 1])
  return random.logUniform(0.2, random.bernoulli(0.7) ? 1.2 : 5)
}

/** The classes of the starter model's network. */
export const NETWORK_CLASSES = new Map<string, BurstClass>([
  ['OOK', { family: createOokEmitter, minSymbols: 24, minSnrDb: 5, severity: 1, share: 2 }],
  [
    'BPSK',
    {
      family: createLinearFactory(createRealPoints(createPamLevels(2))),
      minSymbols: 32,
      minSnrDb: 4,
      severity: 0.7,
      share: 0.8,
    },
  ],
  [
    'QPSK',
    {
      family: createLinearFactory(createPskPoints(4)),
      needs: 'symbols',
      minSymbols: 64,
      minSnrDb: 7,
      severity: 0.45,
      share: 0.6,
    },
  ],
  [
    '8PSK',
    {
      family: createLinearFactory(createPskPoints(8)),
      needs: 'symbols',
      minSymbols: 100,
      minSnrDb: 12,
      severity: 0.25,
      share: 0.6,
    },
  ],
  [
    'QAM16',
    {
      family: createLinearFactory(createQamPoints(4)),
      needs: 'symbols',
      minSymbols: 200,
      minSnrDb: 13,
      severity: 0.2,
      share: 0.6,
    },
  ],
  [
    'QAM64',
    {
      family: createLinearFactory(createQamPoints(8)),
      needs: 'symbols',
      minSymbols: 500,
      minSnrDb: 18,
      severity: 0.07,
      share: 0.8,
    },
  ],
  [
    'PAM4',
    {
      family: createLinearFactory(createRealPoints(createPamLevels(4))),
      minSymbols: 100,
      minSnrDb: 11,
      severity: 0.3,
      share: 0.6,
    },
  ],
  [
    '2FSK',
    {
      family: (random) => createFskEmitter(createFskTones(2, drawBinaryFskIndex(random)), random),
      minSymbols: 32,
      minSnrDb: 6,
      severity: 0.9,
      share: 2,
    },
  ],
  [
    '4FSK',
    {
      family: (random) => createFskEmitter(createFskTones(4, drawMfskIndex(random)), random),
      minSymbols: 80,
      minSnrDb: 11,
      severity: 0.5,
      share: 1.5,
    },
  ],
  [
    'OFDM',
    { family: createOfdmEmitter, needs: 'prefix', minSymbols: 600, minSnrDb: 5, severity: 0.4, share: 0.8 },
  ],
  ['AM', { family: createAmEmitter, minSymbols: 100, minSnrDb: 15, severity: 0.4, share: 1 }],
  ['SSB', { family: createSsbEmitter, minSymbols: 250, minSnrDb: 10, severity: 0.5, share: 1 }],
  ['FM', { family: createFmEmitter, minSymbols: 100, minSnrDb: 9, severity: 0.6, share: 1.5 }],
])

export const CHIRP_CLASS: BurstClass = {
  family: createChirpFactory(400),
  minSymbols: 1000,
  minSnrDb: 10,
  severity: 0.4,
  share: 1,
}

export const BURST_CLASSES = new Map([...NETWORK_CLASSES, ['Chirp', CHIRP_CLASS]])
