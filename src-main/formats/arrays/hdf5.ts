import h5, { type Dataset, type File, type Metadata, type Reference } from 'h5wasm/node'
import { PassThrough } from 'node:stream'
import { InputError } from '../../common/errors.ts'
import { readArrayColumn } from '../datasets/labels.ts'
import { matchesRoleName } from '../datasets/roles.ts'
import { createMemoryBytes, FileBytes } from '../io/bytes.ts'
import { toCorruptionError, getMaxDecompressedSize, decompressToScratch } from '../io/decompress.ts'
import { decodeNumbers, isSupportedNumberType, type NumberType } from '../io/numbers.ts'
import { checkLimit, formatGroupedInteger, LIMITS } from '../limits.ts'
import type { ReadContext } from '../types.ts'
import { createSlab, type DenseLayout } from './dense.ts'
import { CELL_ARRAY_DESCRIPTION, decodeCharRows, OBJECT_DESCRIPTION } from './matlab.ts'
import { decodeFixedWidthStrings } from './numpy.ts'
import { isQuadratureFirst } from './records.ts'
import {
  createUnsupportedArray,
  countElements,
  type ArrayFile,
  type NumberArray,
  type StoredArray,
} from './types.ts'

const library = await h5.ready
library.activate_throwing_error_handler()

/** HDF5's type classes. */
const [INTEGER, FLOAT, STRING, REFERENCE, ENUM] = [0, 1, 3, 7, 8]
const MAX_CACHE_BYTES = 2 ** 27

function withFile<Result>(path: string, use: (file: File) => Result): Result {
  let file: File | undefined
  try {
    return use((file = new h5.File(path, 'r')))
  } catch (error) {
    if (!(error instanceof Error) || error instanceof InputError)
      throw toCorruptionError(error, 'The HDF5 file')
    // The library's message is its whole call stack; the last step names the cause.
    const cause = [...error.message.matchAll(/\(\): (.*)/g)].at(-1)?.[1] ?? error.message
    if (!/filter|plugin/.test(error.message)) throw toCorruptionError(cause, 'The HDF5 file')
    throw new InputError(`Its compressed data is corrupt, or needs a filter other than gzip (${cause}).`)
  } finally {
    if (file && file.file_id >= 0) file.close()
  }
}

/** A dataset's bytes as stored, which the library's own conversions would corrupt or slow down. */
function readRawBytes(
  file: File,
  path: string,
  itemBytes: number,
  counts: number[],
  offsets?: number[],
): Buffer {
  const length = countElements(counts) * itemBytes
  checkLimit(length, LIMITS.readBytes, 'bytes in one read')
  const pointer = library._malloc(length) >>> 0
  if (!pointer) throw new InputError(`${path} is too large for one read of ${length} bytes.`)
  try {
    const [count, offset, step] = offsets
      ? [counts, offsets, counts.map(() => 1)].map((list) => list.map(BigInt))
      : []
    library.get_dataset_data(file.file_id, path, count ?? null, offset ?? null, step ?? null, BigInt(pointer))
    return Buffer.from(library.HEAPU8.slice(pointer, pointer + length).buffer)
  } finally {
    library._free(pointer)
  }
}

/** The library byte-swaps big-endian values as it reads them. */
function getNumberType({ type, size, signed }: Metadata): NumberType | undefined {
  const kind = type === FLOAT ? 'float' : signed ? 'signed' : 'unsigned'
  const found = { kind, bytes: size, bigEndian: false } as const
  return [INTEGER, FLOAT, ENUM].includes(type) && isSupportedNumberType(found) ? found : undefined
}

/** The type of each part, if the values are pairs of a real and an imaginary part. */
function getComplexPartType({ compound_type, size }: Metadata): NumberType | undefined {
  const [real, imaginary, third] = compound_type?.members ?? []
  const named = real && imaginary && !isQuadratureFirst(real.name, imaginary.name)
  const packed =
    named && !third && real.type === imaginary.type && 2 * imaginary.offset === size && 2 * real.size === size
  return packed ? getNumberType(real) : undefined
}

function createNumberArray(
  filePath: string,
  dataset: Dataset,
  array: Omit<DenseLayout, 'columnMajor'>,
  matlab: boolean,
): NumberArray {
  const { path, metadata } = dataset
  const stored = metadata.shape ?? []
  const rowBytes = countElements(stored.slice(1)) * metadata.size
  const chunkRows = dataset.filters.length ? (metadata.chunks?.[0] ?? 1) : 1
  let cached: { start: number; end: number; bytes: Buffer } | undefined
  const read = (axis: number, start: number, count: number) =>
    withFile(filePath, (file) => {
      if (!stored.length) return readRawBytes(file, path, metadata.size, [])
      return readRawBytes(
        file,
        path,
        metadata.size,
        stored.with(axis, count),
        stored.map((_, index) => (index === axis ? start : 0)),
      )
    })
  const layout = { ...array, columnMajor: matlab }
  return {
    ...array,
    readSlab: (axis, start, count) =>
      createSlab(layout, axis, count, (storageAxis) => {
        if (storageAxis > 0 || chunkRows === 1 || chunkRows * rowBytes > MAX_CACHE_BYTES)
          return read(storageAxis, start, count)
        // Every read inflates whole chunks, so they are cached for the next read.
        if (!cached || start < cached.start || start + count > cached.end) {
          const from = start - (start % chunkRows)
          const end = Math.min(stored[0], Math.ceil((start + count) / chunkRows) * chunkRows)
          cached = { start: from, end, bytes: read(0, from, end - from) }
        }
        return cached.bytes.subarray(
          (start - cached.start) * rowBytes,
          (start + count - cached.start) * rowBytes,
        )
      }),
  }
}

function readMatlabChars(file: File, { path, metadata, attrs }: Dataset): string[] {
  if (attrs.MATLAB_empty) return ['']
  const shape = metadata.shape ?? []
  const codes = decodeNumbers(readRawBytes(file, path, metadata.size, shape), {
    kind: 'unsigned',
    bytes: 2,
    bigEndian: false,
  })
  return decodeCharRows(codes, shape.at(-1) ?? 1)
}

const isChars = (cell: unknown): cell is Dataset =>
  cell instanceof h5.Dataset && cell.attrs.MATLAB_class?.value === 'char'

function startsWithText(cells: Dataset): boolean {
  const [first] = [cells.slice((cells.shape ?? []).map(() => [0, 1]))].flat()
  return isChars(cells.dereference(first as Reference))
}

function readStrings(file: File, dataset: Dataset): string[] {
  const { type, vlen, size, shape } = dataset.metadata
  checkLimit(countElements(shape ?? []), LIMITS.frames, 'labels')
  if (type === STRING && vlen) return [dataset.value].flat().map(String)
  if (type === STRING) {
    return decodeFixedWidthStrings(
      createMemoryBytes(readRawBytes(file, dataset.path, size, shape ?? [])),
      countElements(shape ?? []),
      size,
      String,
    )
  }
  if (type !== REFERENCE) return readMatlabChars(file, dataset)
  return ([dataset.value].flat() as Reference[]).map((reference) => {
    const cell: unknown = file.dereference(reference)
    if (isChars(cell)) return readMatlabChars(file, cell)[0]
    throw new InputError(`The cell array ${dataset.path} holds more than text.`)
  })
}

function createStoredArray(source: FileBytes, dataset: Dataset, matlab: boolean): StoredArray {
  const { path, metadata, attrs } = dataset
  const name = path.replace(/^\/+/, '')
  const stored = metadata.shape?.length ? metadata.shape : [1]
  const shape = matlab ? stored.toReversed() : stored
  const declaredBytes = countElements(shape) * metadata.size
  if (!metadata.shape || attrs.MATLAB_empty) return createUnsupportedArray(name, 'empty')
  if (metadata.virtual_sources)
    return createUnsupportedArray(name, 'a virtual dataset, whose values are stored in other files')
  if (attrs.MATLAB_object_decode) return createUnsupportedArray(name, OBJECT_DESCRIPTION)
  if (
    declaredBytes >
    (dataset.filters.length ? getMaxDecompressedSize(source.size) : Math.max(source.size, 2 ** 20))
  ) {
    throw new InputError(
      `Its array ${name} claims ${formatGroupedInteger(declaredBytes)} bytes, but the file has ${formatGroupedInteger(source.size)}.`,
    )
  }
  if (metadata.type === REFERENCE && !startsWithText(dataset))
    return createUnsupportedArray(name, CELL_ARRAY_DESCRIPTION)
  const chars = attrs.MATLAB_class?.value === 'char'
  if (chars || metadata.type === STRING || metadata.type === REFERENCE) {
    const texts = () => withFile(source.path, (file) => readStrings(file, new h5.Dataset(file.file_id, path)))
    return { name, shape: chars ? [shape[0]] : shape, type: 'text', readStrings: texts }
  }
  const type = getNumberType(metadata) ?? getComplexPartType(metadata)
  if (!type) return createUnsupportedArray(name, 'neither numbers nor text')
  const complex = metadata.compound_type !== undefined
  const array = createNumberArray(source.path, dataset, { name, shape, type, complex }, matlab)
  const members = metadata.enum_type?.members
  // h5py stores booleans, such as one-hot labels, as an enumeration too.
  if (!members || Object.hasOwn(members, 'TRUE')) return array
  const names = new Map(Object.entries(members).map(([member, value]) => [Number(value), member]))
  const readNames = () =>
    Array.from<number | string, string>(readArrayColumn(array), (value) => names.get(Number(value)) ?? '')
  return { name, shape, type: 'text', readStrings: readNames }
}

/** Any HDF5 file. MATLAB 7.3 is one, with its axes reversed. */
export async function readHdf5(bytes: FileBytes, matlab: boolean, context: ReadContext): Promise<ArrayFile> {
  const source =
    bytes.start === 0 ? bytes : await decompressToScratch(bytes, () => new PassThrough(), context)
  return withFile(source.path, (file) => {
    const paths = file.paths().filter((path) => !path.startsWith('#'))
    checkLimit(paths.length, LIMITS.archiveMembers, 'objects')
    const datasets = paths.map((path) => file.get(path)).filter((entity) => entity instanceof h5.Dataset)
    const attributes = [file, ...datasets].flatMap((owner) => Object.values(owner.attrs))
    const findNumericAttribute = (matchesName: (name: string) => boolean) =>
      Number(attributes.find(({ name }) => matchesName(name))?.value) || undefined
    // Digital RF states its rate as a fraction.
    const numerator = findNumericAttribute((name) => name === 'sample_rate_numerator')
    const rate =
      numerator && numerator / (findNumericAttribute((name) => name === 'sample_rate_denominator') ?? 1)
    const listed = attributes.find(
      ({ name, metadata }) => metadata.type === STRING && matchesRoleName('classNames', name),
    )?.value
    return {
      format: matlab ? 'MATLAB 7.3' : 'HDF5',
      arrays: datasets.map((dataset) => createStoredArray(source, dataset, matlab)),
      framesComeFirst: !matlab,
      classNames: Array.isArray(listed) ? listed.map(String) : undefined,
      sampleRate: rate ?? findNumericAttribute((name) => matchesRoleName('rate', name)),
      centerFrequency: findNumericAttribute((name) => matchesRoleName('center', name)),
    }
  })
}
