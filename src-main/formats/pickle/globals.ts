import { InputError } from '../../common/errors.ts'
import { createNumberColumn } from '../arrays/dense.ts'
import { createNumpyArray, getNumpyItemSize } from '../arrays/numpy.ts'
import { isNumericArray, createUnsupportedArray, countElements, type StoredArray } from '../arrays/types.ts'
import { createMemoryBytes } from '../io/bytes.ts'
import {
  expectInstance,
  expectList,
  createPickleError,
  PyArray,
  PyDict,
  PyDtype,
  PyGlobal,
  PyString,
  type PyValue,
} from './values.ts'

const createPyString = (text: string) => new PyString(createMemoryBytes(Buffer.from(text)), 'plain')
const constructBytes = ([value]: PyValue[]) =>
  value === undefined ? createPyString('') : expectInstance(value, PyString)

function initializeArray(
  array: PyArray,
  shape: PyValue,
  dtype: PyValue,
  columnMajor: boolean,
  data: PyValue,
): PyArray {
  const lengths = expectList(shape).map((length) => (typeof length === 'number' ? length : NaN))
  if (lengths.length > 32 || !lengths.every((length) => Number.isInteger(length) && length >= 0)) {
    throw createPickleError('an array has an impossible shape')
  }
  const content = Array.isArray(data) ? data : expectInstance(data, PyString)
  array.state = { shape: lengths, dtype: expectInstance(dtype, PyDtype), columnMajor, data: content }
  return array
}

function constructScalar([dtype, data]: PyValue[]): PyValue {
  const array = convertPyArray('a scalar', initializeArray(new PyArray(), [1], dtype, false, data))
  return isNumericArray(array)
    ? array.readSlab(0, 0, 1).real[0]
    : array.type === 'text'
      ? createPyString(array.readStrings()[0])
      : null
}

/** By their names in Python 3 and NumPy 1. */
const ALLOWED = new Map<string, PyGlobal['make']>([
  ['numpy.core.multiarray._reconstruct', () => new PyArray()],
  ['numpy.ndarray', () => new PyArray()],
  ['numpy.dtype', ([code]) => new PyDtype(expectInstance(code, PyString).text)],
  ['numpy.core.multiarray.scalar', constructScalar],
  [
    'numpy.core.numeric._frombuffer',
    ([data, dtype, shape, order]) => {
      const { text } = expectInstance(order, PyString)
      if (text !== 'C' && text !== 'F')
        throw createPickleError('an array has its axes in an unusual memory order')
      return initializeArray(new PyArray(), shape, dtype, text === 'F', data)
    },
  ],
  ['_codecs.encode', constructBytes],
  ['builtins.bytes', constructBytes],
  ['builtins.bytearray', constructBytes],
  [
    'collections.OrderedDict',
    ([pairs = []]) => {
      const dict = new PyDict()
      for (const [key = null, value = null] of expectList(pairs).map(expectList))
        dict.entries.push([key, value])
      return dict
    },
  ],
])

export function findGlobal(module: string, name: string): PyGlobal {
  const make = ALLOWED.get(
    `${module.replace('numpy._core', 'numpy.core').replace('__builtin__', 'builtins')}.${name}`,
  )
  if (make) return new PyGlobal(make)
  throw new InputError(
    `The pickle names ${JSON.stringify(`${module}.${name}`.slice(0, 100))}, which is not plain data. ` +
      'Nothing in it was run. Save the arrays alone, for example with numpy.savez.',
  )
}

/** What BUILD does for the only two kinds of object that have a state. */
export function setState(target: PyValue, state: PyValue): void {
  const parts = expectList(state)
  if (target instanceof PyDtype) {
    target.order = expectInstance(parts[1], PyString).text
    return
  }
  const [shape, dtype, columnMajor, data] = parts.slice(-4)
  initializeArray(expectInstance(target, PyArray), shape, dtype, Boolean(columnMajor), data)
}

/** A list or object array of names, or of numbers, as a column. */
export function convertListToArray(name: string, items: PyValue[]): StoredArray | undefined {
  const shape = [items.length]
  if (items.every((item) => typeof item === 'number')) return createNumberColumn(name, items)
  if (!items.every((item) => item instanceof PyString || item === null)) return undefined
  return { name, shape, type: 'text', readStrings: () => items.map((item) => item?.text ?? '') }
}

export function convertPyArray(name: string, { state }: PyArray): StoredArray {
  if (!state) throw createPickleError('an array has no content')
  const { shape, dtype, columnMajor, data } = state
  if (Array.isArray(data))
    return convertListToArray(name, data) ?? createUnsupportedArray(name, 'an array of Python objects')
  const descr = dtype.order + dtype.code
  return createNumpyArray(
    { name, descr, shape, columnMajor },
    data.bytes(countElements(shape) * getNumpyItemSize(descr)),
  )
}
