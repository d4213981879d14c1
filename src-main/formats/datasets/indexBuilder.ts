import { crc32 } from 'node:zlib'
import { InputError } from '../../common/errors.ts'
import { UNLABELLED, type FrameIndex } from '../../common/frames.ts'
import { checkLimit, LIMITS } from '../limits.ts'

export const NO_GROUP = -1

/** An index of frames of which nothing is known yet. */
export function createEmptyFrameIndex(count: number): FrameIndex {
  checkLimit(count, LIMITS.frames, 'frames')
  return {
    classes: [],
    label: new Int32Array(count).fill(UNLABELLED),
    snr: new Float32Array(count).fill(NaN),
    group: new Int32Array(count).fill(NO_GROUP),
  }
}

/** Numbers class names in the order in which they first appear. An empty name is no label. */
export class LabelEncoder {
  private readonly numbers = new Map<string, number>([['', UNLABELLED]])
  readonly classes: string[] = []

  encode(given: string): number {
    const known = this.numbers.get(given)
    if (known !== undefined) return known
    const name = given.trim().normalize()
    checkLimit(name.length, LIMITS.labelLength, 'characters in a label')
    const number = this.numbers.get(name) ?? this.classes.push(name) - 1
    if (number >= LIMITS.classes) {
      throw new InputError(`It has over ${LIMITS.classes} different labels. Choose the labels with --labels.`)
    }
    this.numbers.set(name, number).set(given, number)
    return number
  }
}

/** Equal names give equal numbers, in any file. An empty name or a negative number is no group. */
export function encodeGroupId(name: string | number): number {
  if (name === '' || Number.isNaN(name) || Number(name) < 0) return NO_GROUP
  return name === (Number(name) | 0) ? name : crc32(String(name)) >>> 1
}
