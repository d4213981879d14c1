// NumPy's structured arrays, whose fields are interleaved record by record.
import { checkRange, type Bytes } from '../io/bytes.ts'
import { createNumpyArray, getNumpyItemSize, type NumpyLayout } from './numpy.ts'
import { countElements, createUnsupportedArray, type StoredArray } from './types.ts'

const FIELD = /\((['"])(.*?)\1, '([<>|=]?[a-zA-Z]\d+)'(?:, \(([\dL, ]*)\))?\)/g
const REAL_PART_NAME = /^(i|r|re|real|in[ _-]?phase)$/i
const IMAGINARY_PART_NAME = /^(q|im|imag(inary)?|quad(rature)?)$/i
const MAX_READ_BYTES = 2 ** 24

interface Field {
  name: string
  descr: string
  shape: number[]
  offset: number
  size: number
}

/** Whether the first of two fields is Q. Beside `r`, the name `i` is the imaginary part. */
export const isQuadratureFirst = (first: string, second: string) =>
  IMAGINARY_PART_NAME.test(first) || (/^i$/i.test(first) && /^r/i.test(second))

/** The bytes of `fields` alone, in that order, as if the records held nothing else. */
function gatherFields(records: Bytes, count: number, recordBytes: number, fields: Field[]): Bytes {
  const rowBytes = fields.reduce((sum, { size }) => sum + size, 0)
  const batchRows = Math.ceil(MAX_READ_BYTES / recordBytes)
  return {
    size: count * rowBytes,
    read(position, length) {
      if (length === 0) return Buffer.alloc(0)
      const [first, end] = [Math.floor(position / rowBytes), Math.ceil((position + length) / rowBytes)]
      const output = Buffer.allocUnsafeSlow((end - first) * rowBytes)
      for (let row = first, written = 0; row < end; row += batchRows) {
        const batch = records.read(row * recordBytes, Math.min(batchRows, end - row) * recordBytes)
        for (let start = 0; start < batch.length; start += recordBytes)
          for (const { offset, size } of fields)
            for (let index = 0; index < size; index++) output[written++] = batch[start + offset + index]
      }
      return output.subarray(position - first * rowBytes).subarray(0, length)
    },
  }
}

/** Two scalars of one type are I and Q if they are the whole record, or are named so. */
function findIqPair(fields: Field[]): Field[] {
  const pair =
    fields.length === 2
      ? fields
      : fields.filter(({ name }) => REAL_PART_NAME.test(name) || IMAGINARY_PART_NAME.test(name))
  const [first, second] = pair
  const isPair =
    pair.length === 2 &&
    /^.[fiu]/.test(first.descr) &&
    first.descr === second.descr &&
    !first.shape.length &&
    !second.shape.length
  if (!isPair) return []
  return isQuadratureFirst(first.name, second.name) ? [second, first] : pair
}

/** An I/Q pair becomes one array under the array's own name, and every other field an array under its name. */
export function createRecordArrays(layout: NumpyLayout, content: Bytes): StoredArray[] {
  const { name, descr, shape, columnMajor } = layout
  let recordBytes = 0
  const fields = [...descr.matchAll(FIELD)].map(([, , name, descr, lengths = '']): Field => {
    const shape = (lengths.match(/\d+/g) ?? []).map(Number)
    const size = getNumpyItemSize(descr) * countElements(shape)
    return { name, descr, shape, size, offset: (recordBytes += size) - size }
  })
  if (/[^[\], ]/.test(descr.replace(FIELD, '')) || !recordBytes)
    return [createUnsupportedArray(name, 'a structured array with nested or object fields')]
  const count = countElements(shape)
  checkRange(content, 0, count * recordBytes)
  // Unnamed fields are padding.
  const named = fields.filter((field) => field.name)
  const pair = findIqPair(named)
  const createArray = (arrayName: string, parts: Field[], itemShape: number[]) =>
    createNumpyArray(
      {
        name: arrayName,
        descr: parts[0].descr,
        shape: columnMajor ? [...itemShape.toReversed(), ...shape] : [...shape, ...itemShape],
        columnMajor,
      },
      parts.length === fields.length && parts[0].offset === 0
        ? content
        : gatherFields(content, count, recordBytes, parts),
    )
  return [
    ...(pair.length ? [createArray(name, pair, [2])] : []),
    ...named
      .filter((field) => !pair.includes(field))
      .map((field) => createArray(`${name}/${field.name}`, [field], field.shape)),
  ]
}
