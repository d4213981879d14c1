import { isNumericArray, countElements, type ArrayFile, type NumberArray } from '../arrays/types.ts'
import { matchesRoleName } from '../datasets/roles.ts'
import { getSampleScale, formatNumberType } from '../io/numbers.ts'
import type { RecordingReader } from '../types.ts'
import { createSingleCapture } from './stream.ts'

const getNonSingletonAxes = ({ shape }: NumberArray) =>
  shape.map((_, axis) => axis).filter((axis) => shape[axis] !== 1)

/** A complex vector, or a real array of two columns or two rows. */
export function isSingleStream(array: NumberArray): boolean {
  const lengths = getNonSingletonAxes(array).map((axis) => array.shape[axis])
  return (
    array.shape.length <= 2 &&
    (array.complex ? lengths.length === 1 : lengths.length === 2 && lengths.includes(2))
  )
}

export function createRecordingFromArray(file: ArrayFile, array: NumberArray): RecordingReader {
  const readScalar = (role: 'rate' | 'center') =>
    file.arrays
      .filter(isNumericArray)
      .find(({ name, shape }) => countElements(shape) === 1 && matchesRoleName(role, name))
      ?.readSlab(0, 0, 1).real[0]
  const axis = array.complex ? (getNonSingletonAxes(array)[0] ?? 0) : array.shape[1] === 2 ? 0 : 1
  const samples = array.shape[axis]
  const { middle, scale } = getSampleScale(array.type)
  return {
    kind: 'recording',
    format: file.format,
    datatype: `complex ${formatNumberType(array.type)}`,
    complex: true,
    samples,
    channels: 1,
    sampleRate: file.sampleRate ?? readScalar('rate') ?? null,
    captures: createSingleCapture(file.centerFrequency ?? readScalar('center') ?? null),
    annotations: [],
    origin: { paths: [] },
    warnings: [],
    read(start, requestedCount) {
      const values = new Float32Array(2 * Math.max(0, Math.min(requestedCount, samples - start)))
      if (!values.length) return values
      const { real, imaginary, strides } = array.readSlab(axis, start, values.length / 2)
      const { values: quadrature, offset } = imaginary ?? { values: real, offset: strides[1 - axis] }
      for (let index = 0, from = 0; index < values.length; index += 2, from += strides[axis]) {
        values[index] = (real[from] - middle) * scale
        values[index + 1] = (quadrature[from + offset] - middle) * scale
      }
      return values
    },
  }
}
