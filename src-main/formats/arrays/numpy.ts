import { checkRange, type Bytes } from '../io/bytes.ts'
import { decodeNumbers, isSupportedNumberType, type NumberType } from '../io/numbers.ts'
import { checkLimit, LIMITS } from '../limits.ts'
import { createDenseArray } from './dense.ts'
import { createUnsupportedArray, countElements, type StoredArray } from './types.ts'

const KINDS: Record<string, NumberType['kind']> = {
  f: 'float',
  c: 'float',
  i: 'signed',
  u: 'unsigned',
  b: 'unsigned',
}

export interface NumpyLayout {
  name: string
  /** Such as `<f4` or `|S8`. */
  descr: string
  shape: number[]
  columnMajor: boolean
}

export const getNumpyItemSize = (descr: string) =>
  Number(/\d*$/.exec(descr)?.[0]) * (descr.includes('U') ? 4 : 1)

/** An array as NumPy stores it, in `.npy` files and pickles alike. */
export function createNumpyArray({ descr, ...layout }: NumpyLayout, bytes: Bytes): StoredArray {
  const { name } = layout
  const shape = layout.shape.length ? layout.shape : [1]
  const [, order, letter, digits] = /^([<>|=]?)([fciubSU])(\d+)$/.exec(descr) ?? []
  const bigEndian = order === '>'
  if (letter === 'S' || letter === 'U') {
    const width = getNumpyItemSize(descr)
    checkRange(bytes, 0, countElements(shape) * width)
    checkLimit(countElements(shape), LIMITS.frames, 'labels')
    const decode = (item: Buffer) =>
      letter === 'S'
        ? item.toString()
        : decodeCodePoints(decodeNumbers(item, { kind: 'unsigned', bytes: 4, bigEndian }))
    return {
      name,
      shape,
      type: 'text',
      readStrings: () => decodeFixedWidthStrings(bytes, countElements(shape), width, decode),
    }
  }
  const complex = letter === 'c'
  const type = { kind: KINDS[letter], bytes: Number(digits) / (complex ? 2 : 1), bigEndian }
  if (!letter || !isSupportedNumberType(type))
    return createUnsupportedArray(name, `of the type ${descr.slice(0, 80)}`)
  return createDenseArray({ ...layout, shape, type, complex }, bytes)
}

export const decodeCodePoints = (codes: ArrayLike<number>) =>
  Array.from(codes, (code) => String.fromCodePoint(code <= 0x10ffff && code >= 0 ? code : 0xfffd)).join('')

export function decodeFixedWidthStrings(
  bytes: Bytes,
  count: number,
  width: number,
  decode: (item: Buffer) => string,
): string[] {
  const all = bytes.read(0, count * width)
  const decoded = new Map<string, string>()
  return Array.from({ length: count }, (_, index) => {
    const key = all.toString('latin1', index * width, (index + 1) * width)
    const text = decoded.get(key) ?? decode(all.subarray(index * width, (index + 1) * width)).split('\0')[0]
    decoded.set(key, text)
    return text
  })
}
