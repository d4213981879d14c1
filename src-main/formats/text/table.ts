import { existsSync } from 'node:fs'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { deserialize, serialize } from 'node:v8'
import { writeFileAtomic } from '../../common/atomicWrite.ts'
import { InputError } from '../../common/errors.ts'
import { writeFrames } from '../datasets/writeFrames.ts'
import { FileBytes } from '../io/bytes.ts'
import { getScratchPath } from '../io/decompress.ts'
import { checkLimit, LIMITS } from '../limits.ts'
import type { ReadContext } from '../types.ts'
import { isComment, type TextLayout } from './layout.ts'
import { listValidDecimalMarks, parseComplex, parseReal } from './numbers.ts'
import { readDelimitedRows, type Row } from './rows.ts'

const SUMMARY = /^((grand |sub)?totals?|sum|mean|average):?$/i
const BATCH_VALUES = 1 << 18

export interface Table {
  rows: number
  /** The cells of each column that was asked for as text. */
  texts: string[][]
  warnings: string[]
}

/** Column indices: the sample columns in output order, and those to keep as text. */
export interface ColumnSelection {
  samples: number[]
  complex: boolean
  texts: number[]
}

/** Converts the whole file, once, to row-major float32 values in the scratch directory. */
export async function readTable(
  file: FileBytes,
  textLayout: TextLayout,
  selection: ColumnSelection,
  context: ReadContext,
) {
  const path = getScratchPath(file, JSON.stringify([textLayout.decimal, selection]), context)
  const tablePath = `${path}.table`
  if (!existsSync(tablePath)) {
    const table: Table = { rows: 0, texts: selection.texts.map(() => []), warnings: [] }
    await mkdir(context.scratch, { recursive: true })
    await writeFrames(path, 1, parseBatches(file, textLayout, selection, table, context))
    await writeFileAtomic(tablePath, (partial) => writeFile(partial, serialize(table)))
  }
  return { ...(deserialize(await readFile(tablePath)) as Table), values: new FileBytes(path) }
}

async function* parseBatches(
  file: FileBytes,
  textLayout: TextLayout,
  selection: ColumnSelection,
  table: Table,
  context: ReadContext,
) {
  const { columns, decimal, header } = textLayout
  const interned = new Map<string, string>()
  let values: number[] = []
  let nonNumericRow: Row | undefined
  const createLineError = ({ line }: Row, problem: string) => new InputError(`Line ${line} ${problem}.`)
  for await (const row of readDelimitedRows(file, textLayout.delimiter)) {
    const { cells } = row
    if (row.line < textLayout.firstLine) continue
    if (SUMMARY.test(cells[0])) {
      nonNumericRow ??= row
      continue
    }
    if (!parseComplex(cells[selection.samples[0]] ?? '', decimal)) {
      if (isComment(row) || cells.join() === header.join()) continue
      if (selection.samples.every((index) => !listValidDecimalMarks(cells[index] ?? '').length)) {
        nonNumericRow ??= row
        continue
      }
    }
    if (nonNumericRow)
      throw createLineError(
        nonNumericRow,
        `has ${JSON.stringify(nonNumericRow.cells.join(' ').slice(0, 40))} where samples should be`,
      )
    if (cells.length > columns.length)
      throw createLineError(row, `has ${cells.length} values, and the others ${columns.length}`)
    for (const index of selection.samples) {
      const cell = cells[index] ?? ''
      const value = selection.complex ? parseComplex(cell, decimal) : parseReal(cell, decimal)
      if (value === undefined) {
        if (index >= cells.length)
          throw createLineError(
            row,
            `is cut short: it has ${cells.length} values, and the others ${columns.length}`,
          )
        throw createLineError(
          row,
          `has ${JSON.stringify(cell.slice(0, 40))} in column ${index + 1}, which is not a number with a decimal ${decimal}`,
        )
      }
      if (typeof value === 'number') values.push(value)
      else values.push(value[0], value[1])
    }
    selection.texts.forEach((index, textIndex) => {
      const cell = cells[index] ?? ''
      if (cell.includes('\ufffd'))
        throw createLineError(row, 'has text that is not UTF-8. Save the file as UTF-8')
      if (!interned.has(cell) && interned.size < LIMITS.classes) interned.set(cell, cell)
      checkLimit(table.texts[textIndex].push(interned.get(cell) ?? cell), LIMITS.frames, 'frames')
    })
    table.rows++
    if (values.length < BATCH_VALUES) continue
    context.report('Reading text', row.bytesRead / file.size)
    yield Float32Array.from(values)
    values = []
  }
  if (nonNumericRow)
    table.warnings.push(`The text from line ${nonNumericRow.line} on holds no samples, and is skipped.`)
  yield Float32Array.from(values)
}
