// A signature is a fixed array of little-endian 16-bit integers, then two names. Times and frequencies are stored as
// natural logarithms of seconds and hertz, so that a difference is a relative error.
import type { Box, StoredVerdict } from '../../../src-preload/contract/types/bursts.ts'
import type { Signature } from '../../../src-preload/contract/types/signalTypes.ts'
import { InputError } from '../../common/errors.ts'

/** The first byte of a signature. Signatures of different versions cannot be compared. */
export const SIGNATURE_VERSION = 2

/** A box with its modulation verdict. */
export interface ClassifiedBurst extends Pick<StoredVerdict, 'verdict' | 'label' | 'measurements'> {
  box: Box
}

/** What carries a burst's pulses; `none` for any signal that is not keyed between two levels. */
export const KEYINGS = ['amplitude', 'frequency', 'none'] as const
export type Keying = (typeof KEYINGS)[number]

const SCALARS = [
  'symbolPeriod',
  'bandwidth',
  'deviation',
  'packetDuration',
  'transmissionDuration',
  'pulseCount',
  'preambleLength',
  'packetGap',
  'repeatCount',
  'repeatPeriod',
  'power',
] as const
export type ScalarName = (typeof SCALARS)[number]

const WIDTH_KINDS = ['pulses', 'gaps', 'periods'] as const
export type WidthKind = (typeof WIDTH_KINDS)[number]

/** A peak in a histogram of widths. The weights of one histogram sum to 1. */
export interface WidthMode {
  logWidth: number
  weight: number
}

export const MAX_MODE_COUNT = 6
export const MAX_HEADER_RUNS = 24

/** Each scalar is a logarithm, and NaN where it is unavailable. */
export interface BurstFeatures extends Record<ScalarName, number>, Record<WidthKind, WidthMode[]> {
  keying: Keying
  isClutter: boolean
  /** If false, the unit of time is the sample. */
  hasSampleRate: boolean
  modulation: string | null
  lineCode: string | null
  /** The logarithms of the relative widths that follow the preamble, or that start a pulse code: any sync word. */
  header: number[]
}

const PREFIX_BYTES = 4
const VALUE_COUNT = SCALARS.length + 2 * MAX_MODE_COUNT * WIDTH_KINDS.length + MAX_HEADER_RUNS
const NAMES_OFFSET = PREFIX_BYTES + 2 * VALUE_COUNT
const MAX_NAME_LENGTH = 40
const MAX_SIGNATURE_BYTES = NAMES_OFFSET + 1 + 2 * 3 * MAX_NAME_LENGTH
const SCALE = 1000
const MISSING_VALUE = -0x8000

const padValues = (values: number[], length: number) =>
  Array.from({ length }, (_, index) => values[index] ?? NaN)

export function encodeSignature(features: BurstFeatures): Signature {
  const values = [
    ...SCALARS.map((name) => features[name]),
    ...WIDTH_KINDS.flatMap((kind) =>
      padValues(
        features[kind].flatMap(({ logWidth, weight }) => [logWidth, weight]),
        2 * MAX_MODE_COUNT,
      ),
    ),
    ...padValues(features.header, MAX_HEADER_RUNS),
  ]
  const names = Buffer.from(
    [features.lineCode, features.modulation].map((name) => name?.slice(0, MAX_NAME_LENGTH)).join('\0'),
  )
  const bytes = new Uint8Array(NAMES_OFFSET + names.length)
  bytes.set([
    SIGNATURE_VERSION,
    Number(features.isClutter),
    KEYINGS.indexOf(features.keying),
    Number(features.hasSampleRate),
  ])
  const view = new DataView(bytes.buffer, PREFIX_BYTES)
  values.forEach((value, index) => {
    const scaled = Math.round(SCALE * value)
    view.setInt16(2 * index, Math.abs(scaled) < -MISSING_VALUE ? scaled : MISSING_VALUE, true)
  })
  bytes.set(names, NAMES_OFFSET)
  return bytes
}

export function decodeSignature(signature: Signature): BurstFeatures {
  const bytes = Buffer.from(signature.buffer, signature.byteOffset, signature.length)
  let offset = PREFIX_BYTES
  function readValue(): number {
    const value = bytes.readInt16LE(offset)
    offset += 2
    return value === MISSING_VALUE ? NaN : value / SCALE
  }
  function readModes(): WidthMode[] {
    const modes: WidthMode[] = []
    for (let index = 0; index < MAX_MODE_COUNT; index++) {
      const mode = { logWidth: readValue(), weight: readValue() }
      if (mode.weight > 0 && !Number.isNaN(mode.logWidth)) modes.push(mode)
    }
    return modes
  }
  const [lineCode, modulation] = bytes.toString('utf8', NAMES_OFFSET).split('\0')
  const features = {
    keying: KEYINGS[bytes[2]],
    isClutter: isClutter(signature),
    hasSampleRate: bytes[3] === 1,
    lineCode: lineCode || null,
    modulation: modulation || null,
  } as BurstFeatures
  for (const name of SCALARS) features[name] = readValue()
  for (const kind of WIDTH_KINDS) features[kind] = readModes()
  features.header = []
  while (offset < NAMES_OFFSET) {
    const value = readValue()
    if (!Number.isNaN(value)) features.header.push(value)
  }
  return features
}

export const isCurrentSignature = (signature: Signature) => signature[0] === SIGNATURE_VERSION

/** True for a box that holds no transmitter of its own: noise, a spur, a gain step or a harmonic. */
export const isClutter = (signature: Signature) => signature[1] === 1

/** Validates bytes from a file or another machine. */
export function parseSignature(bytes: Uint8Array): Signature {
  if (bytes.length > 0 && !isCurrentSignature(bytes)) {
    throw new InputError(
      `A signal type has signatures of version ${bytes[0]}; this Wavesift computes version ${SIGNATURE_VERSION}.`,
    )
  }
  if (bytes.length <= NAMES_OFFSET || bytes.length > MAX_SIGNATURE_BYTES || bytes[2] >= KEYINGS.length)
    throw new InputError(`A signal type has a damaged signature of ${bytes.length} bytes.`)
  return bytes
}

/** The first index of each distinct signature, in ascending order. */
export const listDistinctIndices = (signatures: Signature[]) =>
  [
    ...Map.groupBy(signatures.keys(), (index) => Buffer.from(signatures[index]).toString('latin1')).values(),
  ].map(([first]) => first)
