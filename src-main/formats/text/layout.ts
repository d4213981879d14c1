import { InputError } from '../../common/errors.ts'
import type { FileBytes } from '../io/bytes.ts'
import { resolveOption } from '../resolveOption.ts'
import type { ReadContext } from '../types.ts'
import { isComplexCell, listValidDecimalMarks, parseComplex, type Decimal } from './numbers.ts'
import { readDelimitedRows, type Row } from './rows.ts'

/** In order of precedence: a comma or a space may also stand within a cell. */
const DELIMITERS = ['\t', ';', '|', ',', ' ']
const SAMPLE_LIMITS = { rows: 400, cells: 40_000, characters: 1 << 20 }

export interface Column {
  /** From the header, or else `column N`. */
  name: string
  named: boolean
  kind: 'real' | 'complex' | 'text'
  /** The real parts in the sampled rows. */
  values: number[]
}

/** The layout of a text file, inferred from its first rows. */
export interface TextLayout {
  delimiter: string
  decimal: Decimal
  columns: Column[]
  header: string[]
  /** The rows above the data, each as one text. */
  preamble: string[]
  firstLine: number
}

/** What spreadsheets and people put where a number is missing. */
const NO_VALUE = /^(#[A-Z/\d]+[!?]|#?n\/?a|null|none|missing)$/i

/** (1.5) and 1.5− are not read. They still mark a column of numbers, so that the message can name the cell. */
const ACCOUNTING_NEGATIVE = /^(\([\d.,]+\)|[\d.,]+-)$/

export const isComment = ({ cells }: Row) => /^(#|%|;|\/\/)/.test(cells[0]) && !NO_VALUE.test(cells[0])
const isNumber = (cell: string) => listValidDecimalMarks(cell).length > 0
const countValues = (cells: string[]) => cells.filter(isNumber).length + cells.filter(isComplexCell).length

async function readLeadingRows(file: FileBytes, delimiter: string): Promise<Row[]> {
  const rows: Row[] = []
  let [cells, characters] = [0, 0]
  for await (const row of readDelimitedRows(file, delimiter)) {
    cells += row.cells.length
    characters += row.cells[0].length
    const enough = rows.length >= 8 && (cells > SAMPLE_LIMITS.cells || characters > SAMPLE_LIMITS.characters)
    if (rows.push(row) === SAMPLE_LIMITS.rows || enough) break
  }
  return rows
}

/** The delimiter under which the largest fraction of cells are numbers, and the rows that have the usual width. */
async function findDelimiter(file: FileBytes) {
  const trials = []
  for (const delimiter of DELIMITERS) {
    const rows = await readLeadingRows(file, delimiter)
    const numeric = rows.filter((row) => !isComment(row) && countValues(row.cells) >= 2)
    const [dataRows = []] = [...Map.groupBy(numeric.toReversed(), ({ cells }) => cells.length).values()].sort(
      (a, b) => b.length - a.length,
    )
    const cells = dataRows.flatMap((row) => row.cells)
    const numericFraction = cells.filter(isNumber).length / cells.length
    const below = rows.slice(rows.indexOf(dataRows[dataRows.length - 1])).filter((row) => !isComment(row))
    if (dataRows.length && numeric.length >= below.length / 4)
      trials.push({ delimiter, rows, usual: dataRows.toReversed(), score: numericFraction * dataRows.length })
  }
  const [best] = trials.sort((a, b) => b.score - a.score)
  if (!best)
    throw new InputError(
      'It has no rows of I/Q samples: two or more numbers, or complex numbers such as 1+2j.',
    )
  return best
}

function findDecimal(dataRows: Row[], delimiter: string, context: ReadContext): Decimal {
  const marked = dataRows.flatMap(({ cells, line }) =>
    cells
      .filter((cell) => /[.,]/.test(cell))
      .map((cell) => ({ cell, line, marks: listValidDecimalMarks(cell) })),
  )
  const countVotes = (mark: Decimal) => marked.filter(({ marks }) => marks.join() === mark).length
  // 1,234 is a thousand and more in one country, and just over one in another.
  const ambiguous = marked.find(
    ({ cell, marks }) => marks.length === 2 && (delimiter === ';' || cell.includes(',')),
  )
  const clear =
    countVotes('comma') > countVotes('point')
      ? 'comma'
      : countVotes('point') > 0 || !ambiguous
        ? 'point'
        : undefined
  if (clear && !context.options.decimal) return clear
  return resolveOption(context, {
    option: 'decimal',
    title: 'Decimal mark',
    choices: [
      { value: 'point', label: 'point, as in 1,234.5' },
      { value: 'comma', label: 'comma, as in 1.234,5' },
    ],
    clear,
    doubt: `Line ${ambiguous?.line} has ${ambiguous?.cell}, whose mark could set off decimals or thousands.`,
  }) as Decimal
}

/** pandas heads nameless columns 0, 1, 2 and so on. */
function isNumberedHeader({ cells }: Row, below: Row[]): boolean {
  const lower = below.flatMap((row) => row.cells)
  const amongFractions = lower.filter((cell) => /[.,]/.test(cell)).length > 0.8 * lower.length
  return (
    (cells[0] === '' || amongFractions) &&
    cells.filter(isNumber).every((cell, index) => cell === String(index))
  )
}

export async function detectTextLayout(file: FileBytes, context: ReadContext): Promise<TextLayout> {
  const { delimiter, rows, usual: dataRows } = await findDelimiter(file)
  const numberedHeader =
    dataRows.length > 1 && isNumberedHeader(dataRows[0], dataRows.slice(1)) ? dataRows.shift() : undefined
  const decimal = findDecimal(dataRows, delimiter, context)
  const width = dataRows[0].cells.length
  const kinds = Array.from({ length: width }, (_, index): Column['kind'] => {
    const cells = dataRows.map((row) => row.cells[index])
    return cells.filter((cell) => isNumber(cell) || ACCOUNTING_NEGATIVE.test(cell)).length <= cells.length / 2
      ? 'text'
      : cells.some(isComplexCell)
        ? 'complex'
        : 'real'
  })
  // A malformed first row is still data, and must not be mistaken for a title such as `Sample rate, 1e6`.
  const lead = kinds.findIndex((kind) => kind !== 'text')
  const looksLikeData = (row: Row) => {
    const { cells } = row
    const isTitled =
      /^[\p{L}[(]/u.test(cells[lead] ?? '') && !/\d\.\d/.test(cells[lead]) && !NO_VALUE.test(cells[lead])
    const isWide = cells.length > Math.max(1, width / 2)
    return (
      dataRows.includes(row) ||
      (isWide &&
        (isNumber(cells[lead] ?? '') || (cells.length === width && !isTitled && cells.some(isNumber))))
    )
  }
  const start = rows.findIndex((row) => row !== numberedHeader && !isComment(row) && looksLikeData(row))
  const above = rows.slice(0, start)
  const fitting = above.filter(({ cells }) => cells.length >= width && !cells.some(isNumber))
  const isUnits = ({ cells }: Row) =>
    cells.every((cell) => /^[([]?([munµ]?[vs]|volts?|seconds?|db|-|)[)\]]?$/i.test(cell))
  const header = (numberedHeader ?? fitting.findLast((row) => !isUnits(row)))?.cells ?? []
  const names = header.map((name) => name.replace(/^[#%]\s*/, '')).filter((name) => name || delimiter !== ' ')
  const columns = [...kinds, ...names.slice(width).map(() => 'text' as const)].map((kind, index) => ({
    name: names[index] || `column ${index + 1}`,
    named: Boolean(names[index]) && !isNumber(names[index]),
    kind,
    values: dataRows.map(({ cells }) => parseComplex(cells[index] ?? '', decimal)?.[0] ?? NaN),
  }))
  const preamble = above.map(({ cells }) => cells.join(' '))
  return { delimiter, decimal, columns, header, preamble, firstLine: rows[start].line }
}
