import { createDenseArray } from '../arrays/dense.ts'
import type { FileBytes } from '../io/bytes.ts'
import type { ReadContext } from '../types.ts'
import type { Column, TextLayout } from './layout.ts'
import { readTable, type ColumnSelection } from './table.ts'

export const FORMAT = 'Text'
export const IN_PHASE = /^(i|re|real|in[ _-]?phase)(?![a-z])/i
export const QUADRATURE = /^(q|im|imag|imaginary|quadrature)(?![a-z])/i

/** The constant step of a column of times or row numbers. */
export function findConstantStep({ values }: Column): number | undefined {
  const step = (values[values.length - 1] - values[0]) / (values.length - 1)
  return step > 0 && values.every((value, index) => Math.abs(value - values[0] - index * step) < 0.3 * step)
    ? step
    : undefined
}

export async function readSampleColumns(
  file: FileBytes,
  textLayout: TextLayout,
  columns: Column[],
  others: Column[],
  context: ReadContext,
) {
  const columnIndices = new Map(textLayout.columns.map((column, index) => [column, index]))
  const [samples, texts] = [columns, others].map((list) =>
    list.map((column) => columnIndices.get(column) ?? 0),
  )
  const selection: ColumnSelection = {
    samples,
    texts,
    complex: columns.some(({ kind }) => kind === 'complex'),
  }
  const table = await readTable(file, textLayout, selection, context)
  const type = { kind: 'float', bytes: 4, bigEndian: false } as const
  const layout = {
    name: 'samples',
    shape: [table.rows, columns.length],
    type,
    complex: selection.complex,
    columnMajor: false,
  }
  return { ...table, array: createDenseArray(layout, table.values) }
}
