import { createInflate } from 'node:zlib'
import { InputError } from '../../common/errors.ts'
import { createMemoryBytes, checkRange, type Bytes, type FileBytes } from '../io/bytes.ts'
import { checkExpansion, decompressToScratch } from '../io/decompress.ts'
import { decodeNumbers, type Numbers, type NumberType } from '../io/numbers.ts'
import { checkLimit, LIMITS } from '../limits.ts'
import type { ReadContext } from '../types.ts'
import { createDenseArray } from './dense.ts'
import { decodeCodePoints } from './numpy.ts'
import { createUnsupportedArray, countElements, type ArrayFile, type StoredArray } from './types.ts'

// Numbers and layout are those of MathWorks' "MAT-File Format", level 5.
const HEADER_BYTES = 128
const [MATRIX, COMPRESSED, UTF8] = [14, 15, 16]
const [CELL, STRUCT, CHAR, OPAQUE] = [1, 2, 4, 17]
const COMPLEX_FLAG = 0x800
const MAX_DEPTH = 4

type TypeTable = Record<number, [NumberType['kind'], number] | undefined>
const buildIntegerTypes = (...codes: number[]): TypeTable =>
  Object.fromEntries(
    codes.map((code, index) => [code, [index % 2 ? 'unsigned' : 'signed', 2 ** (index >> 1)]]),
  )
const STORED_TYPES: TypeTable = {
  ...buildIntegerTypes(1, 2, 3, 4, 5, 6, 12, 13),
  7: ['float', 4],
  9: ['float', 8],
  17: ['unsigned', 2],
  18: ['unsigned', 4],
}
const CLASS_TYPES: TypeTable = {
  ...buildIntegerTypes(8, 9, 10, 11, 12, 13, 14, 15),
  6: ['float', 8],
  7: ['float', 4],
}

export const CELL_ARRAY_DESCRIPTION = 'a cell array of more than text'
export const OBJECT_DESCRIPTION = 'a MATLAB object, such as a categorical or string array'

interface Element {
  type: number
  start: number
  content: Bytes
}

const createCorruptionError = () => new InputError('One of its MATLAB variables is corrupt.')

/** The rows of a character matrix, whose columns are stored one after another. */
export function decodeCharRows(codes: Numbers, rows: number): string[] {
  checkLimit(rows, Math.max(1, codes.length), 'rows of text')
  const width = Math.floor(codes.length / rows)
  return Array.from({ length: rows }, (_, row) =>
    decodeCodePoints(Array.from({ length: width }, (_, column) => codes[row + column * rows])).replace(
      /\0.*/s,
      '',
    ),
  )
}

class Parser {
  private readonly bigEndian: boolean

  constructor(bigEndian: boolean) {
    this.bigEndian = bigEndian
  }

  *elements(bytes: Bytes, position = 0): Generator<Element, undefined> {
    while (position < bytes.size) {
      const [first, second] = Array.from(this.decode(bytes.read(position, 8), 6))
      const small = first > 0xffff
      const [type, size, start] = small
        ? [first & 0xffff, first >>> 16, position + 4]
        : [first, second, position + 8]
      checkRange(bytes, start, size)
      const read = (index: number, length: number) => (
        checkRange({ size }, index, length),
        bytes.read(start + index, length)
      )
      yield { type, start, content: { size, read } }
      position = small ? position + 8 : start + (type === COMPRESSED ? size : Math.ceil(size / 8) * 8)
    }
  }

  /** One variable; a structure gives an array for each field. */
  arrays({ content }: Element, path: string[]): StoredArray[] {
    if (content.size === 0) return []
    const parts = this.elements(content)
    const next = () => parts.next().value ?? throwError(createCorruptionError())
    const flags = this.numbers(next())[0]
    const kind = flags & 0xff
    const shape = kind === OPAQUE ? [] : Array.from(this.numbers(next()))
    const localName = readElementBytes(next()).toString()
    const name = [...path, localName].filter(Boolean).join('/')
    const classType = this.typeIn(CLASS_TYPES, kind)
    if (kind === OPAQUE) return [createUnsupportedArray(name, OBJECT_DESCRIPTION)]
    if (shape.length < 2 || shape.length > 32 || !shape.every((n) => Number.isInteger(n) && n >= 0))
      throw createCorruptionError()
    if (kind === CHAR) {
      const characters = next()
      return [
        {
          name,
          shape: [shape[0]],
          type: 'text',
          readStrings: () => decodeCharRows(this.codes(characters), shape[0]),
        },
      ]
    }
    if (kind === CELL) {
      checkRange(content, 0, 8 * countElements(shape))
      const first = parts.next().value
      const firstFlags = first && this.elements(first.content).next().value
      if (firstFlags && (this.numbers(firstFlags)[0] & 0xff) !== CHAR)
        return [createUnsupportedArray(name, CELL_ARRAY_DESCRIPTION)]
      return [
        { name, shape, type: 'text', readStrings: () => this.cellTexts(content, name, countElements(shape)) },
      ]
    }
    if (kind === STRUCT && countElements(shape) === 1 && path.length < MAX_DEPTH) {
      const width = this.numbers(next())[0]
      const names = readElementBytes(next())
      const getFieldName = (index: number) =>
        names.toString('utf8', index * width, (index + 1) * width).split('\0')[0]
      return [...parts].flatMap((element, index) =>
        this.arrays(element, [...path, localName, getFieldName(index)].filter(Boolean)),
      )
    }
    if (!classType) return [createUnsupportedArray(name, 'a sparse matrix, structure array or object')]
    // MATLAB stores each part in the narrowest type that holds it, whatever the variable's class.
    const part = ({ type, content }: Element) =>
      createDenseArray(
        { name, shape, type: this.storedType(type), complex: false, columnMajor: true },
        content,
      )
    const real = part(next())
    const imaginary = flags & COMPLEX_FLAG ? part(next()) : undefined
    return [
      {
        name,
        shape,
        type: classType,
        complex: imaginary !== undefined,
        readSlab: (...range) => ({
          ...real.readSlab(...range),
          ...(imaginary && { hasIdenticalRows: () => false }),
          imaginary: imaginary && { values: imaginary.readSlab(...range).real, offset: 0 },
        }),
      },
    ]
  }

  private cellTexts(content: Bytes, name: string, count: number): string[] {
    const cells = [...this.elements(createMemoryBytes(content.read(0, content.size))).drop(3)]
    if (cells.length !== count) throw createCorruptionError()
    return cells.map((cell) => {
      const [array] = this.arrays(cell, Array<string>(MAX_DEPTH).fill(name))
      if (array?.type === 'text' && array.shape.length === 1) return array.readStrings()[0] ?? ''
      throw new InputError(`The cell array ${name} holds more than text.`)
    })
  }

  private codes(element: Element): Numbers {
    if (element.type !== UTF8) return this.numbers(element)
    return Array.from(readElementBytes(element).toString(), (letter) => letter.codePointAt(0) ?? 0)
  }

  private numbers(element: Element): Numbers {
    return this.decode(readElementBytes(element), element.type)
  }

  private decode(bytes: Buffer, type: number): Numbers {
    return decodeNumbers(bytes, this.storedType(type))
  }

  private storedType(code: number): NumberType {
    return this.typeIn(STORED_TYPES, code) ?? throwError(createCorruptionError())
  }

  private typeIn(table: TypeTable, code: number): NumberType | undefined {
    const found = table[code]
    return found && { kind: found[0], bytes: found[1], bigEndian: this.bigEndian }
  }
}

function readElementBytes({ content }: Element): Buffer {
  checkLimit(content.size, LIMITS.metadataBytes, 'bytes of names or text')
  return content.read(0, content.size)
}

function throwError(error: Error): never {
  throw error
}

/** A MAT-file of version 5, 6 or 7. */
export async function readMatlab(file: FileBytes, context: ReadContext): Promise<ArrayFile> {
  const parser = new Parser(file.read(HEADER_BYTES - 2, 2).toString() === 'MI')
  const arrays: StoredArray[] = []
  let decompressedBytes = 0
  const inflate = async ({ start, content }: Element) => {
    const check = (_: number, size: number) => checkExpansion(file.size, decompressedBytes + size)
    const bytes = await decompressToScratch(
      file.slice(start, content.size),
      () => createInflate({ chunkSize: 1 << 18 }),
      context,
      check,
    )
    decompressedBytes += bytes.size
    return parser.elements(bytes).next().value
  }
  for (const stored of parser.elements(file, HEADER_BYTES)) {
    const element = stored.type === COMPRESSED ? await inflate(stored) : stored
    if (element?.type !== MATRIX) throw createCorruptionError()
    // The unnamed variable holds the subsystem data of objects.
    arrays.push(...parser.arrays(element, []).filter(({ name }) => name !== ''))
    checkLimit(arrays.length, LIMITS.archiveMembers, 'variables')
  }
  return { format: 'MATLAB', arrays, framesComeFirst: false }
}
