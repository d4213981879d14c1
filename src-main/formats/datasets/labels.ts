import { InputError } from '../../common/errors.ts'
import { UNLABELLED, type FrameIndex } from '../../common/frames.ts'
import { isNumericArray, countElements, type NumberArray, type StoredArray } from '../arrays/types.ts'
import { checkLimit, LIMITS } from '../limits.ts'
import { LabelEncoder } from './indexBuilder.ts'

type Labels = Pick<FrameIndex, 'classes' | 'label'>

const BATCH_VALUES = 1 << 17

/** The values of an array with one long axis. */
export function readArrayColumn(array: StoredArray): ArrayLike<number> | string[] {
  checkLimit(countElements(array.shape), LIMITS.frames, `values in ${array.name}`)
  return isNumericArray(array)
    ? array.readSlab(0, 0, array.shape[0]).real
    : array.type === 'text'
      ? array.readStrings()
      : []
}

export const isColumn = (array: StoredArray, count: number) =>
  countElements(array.shape) === count &&
  array.shape.includes(count) &&
  !(isNumericArray(array) && array.complex)

export const isOneHot = (array: StoredArray, count: number): array is NumberArray =>
  isNumericArray(array) &&
  !array.complex &&
  array.shape.length === 2 &&
  array.shape.includes(count) &&
  countElements(array.shape) > count &&
  countElements(array.shape) <= count * LIMITS.classes

export function encodeTextLabels(texts: string[]): Labels {
  const numbers = new LabelEncoder()
  return { label: Int32Array.from(texts, (text) => numbers.encode(text)), classes: numbers.classes }
}

/** Classes in numeric order. With names, the numbers count from 0, or from 1 where they unambiguously do. */
export function encodeNumericLabels(values: ArrayLike<number>, names: string[] | undefined): Labels {
  const present = new Set<number>()
  for (let index = 0; index < values.length && present.size <= LIMITS.classes; index++) {
    if (values[index] !== values[index - 1] && !Number.isNaN(values[index])) present.add(values[index])
  }
  const sorted = [...present].sort((a, b) => a - b)
  if (sorted.length > LIMITS.classes || !sorted.every(Number.isInteger)) {
    throw new InputError('Its labels are not class numbers. Choose the labels with --labels.')
  }
  const first = sorted[0] >= 1 && sorted.at(-1) === names?.length ? 1 : 0
  const numbers = new LabelEncoder()
  const positions = new Map(
    sorted.map((value) => {
      const name = !names ? String(value) : value < 0 ? '' : names[value - first]
      if (name !== undefined) return [value, numbers.encode(name)]
      throw new InputError(`It has the label ${value}, but there are only ${names?.length} class names.`)
    }),
  )
  const label = new Int32Array(values.length)
  for (let index = 0; index < label.length; index++) {
    label[index] =
      values[index] === values[index - 1] ? label[index - 1] : (positions.get(values[index]) ?? UNLABELLED)
  }
  return { classes: numbers.classes, label }
}

/** The index of the 1 in each row; NaN for a row of zeros. */
export function decodeOneHot(array: NumberArray, count: number): Float32Array {
  const axis = array.shape.indexOf(count)
  const width = array.shape[1 - axis]
  const positions = new Float32Array(count).fill(NaN)
  const batchRows = Math.ceil(BATCH_VALUES / width)
  for (let start = 0; start < count; start += batchRows) {
    const rows = Math.min(batchRows, count - start)
    const slab = array.readSlab(axis, start, rows)
    // RadioML 2018's labels are half a gigabyte, sorted by class.
    const distinct = slab.hasIdenticalRows() ? 1 : rows
    const { real, strides } = distinct === rows ? slab : array.readSlab(axis, start, 1)
    const [rowStep, step] = [strides[axis], strides[1 - axis]]
    for (let row = 0; row < distinct; row++) {
      for (let column = 0, index = row * rowStep; column < width; column++, index += step) {
        if (real[index] === 0) continue
        if (real[index] !== 1 || positions[start + row] >= 0) {
          throw new InputError(
            `Row ${start + row} of ${array.name} is not one-hot. Choose the labels with --labels.`,
          )
        }
        positions[start + row] = column
      }
    }
    positions.fill(positions[start], start + distinct, start + rows)
  }
  return positions
}
