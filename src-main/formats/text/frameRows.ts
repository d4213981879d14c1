import { InputError } from '../../common/errors.ts'
import { createNumberColumn } from '../arrays/dense.ts'
import type { StoredArray } from '../arrays/types.ts'
import { createDatasetFromArrays } from '../datasets/fromArrays.ts'
import { MIN_READABLE_FRAME_LENGTH } from '../datasets/layout.ts'
import { matchesRoleName } from '../datasets/roles.ts'
import type { FileBytes } from '../io/bytes.ts'
import { NONE, getSingleItem } from '../resolveOption.ts'
import type { ReadContext, Reader } from '../types.ts'
import { FORMAT, IN_PHASE, QUADRATURE, readSampleColumns, findConstantStep } from './columns.ts'
import type { Column, TextLayout } from './layout.ts'
import { parseReal } from './numbers.ts'

const COUNTER = /^(|n|no|id|idx|index|row|sample|frame|frame[ _]?id|unnamed: 0)$/i
/** At most this many nameless columns at either end of a row may describe the frame. */
const MAX_EDGE_COLUMNS = 3

const isRowCounter = (column: Column) =>
  findConstantStep(column) === 1 &&
  column.values.length > 2 &&
  (column.values[0] === 0 || column.values[0] === 1)

/** Unnamed integer columns at the ends of a row of fractions, or a column of another kind, are not samples. */
function findEdgeColumns(numeric: Column[]): Column[] {
  if (numeric.some(({ kind }) => kind === 'complex')) {
    return numeric.filter(
      ({ kind }, index) =>
        kind === 'real' &&
        (index < MAX_EDGE_COLUMNS || index >= numeric.length - MAX_EDGE_COLUMNS) &&
        !Number.isInteger(Math.log2(numeric.length)),
    )
  }
  const isIntegerColumn = ({ values }: Column) => values.every(Number.isInteger)
  const counters = numeric
    .slice(0, 1)
    .filter((column) =>
      column.named ? COUNTER.test(column.name) : numeric.length % 2 && isRowCounter(column),
    )
  const rest = numeric.slice(counters.length)
  if (Number.isInteger(Math.log2(rest.length)) || rest.every(({ named }) => named)) return counters
  const [first, last] = [
    rest.findIndex((column) => !isIntegerColumn(column)),
    rest.findLastIndex((column) => !isIntegerColumn(column)),
  ]
  if (first < 0 || first > MAX_EDGE_COLUMNS || last < rest.length - 1 - MAX_EDGE_COLUMNS) return counters
  return [...counters, ...rest.slice(0, first), ...rest.slice(last + 1)]
}

/** All I and then all Q, if the header names them, as I0, Q0, I1 and so on, in whatever order. */
function findIqColumns(columns: Column[]): Column[] | undefined {
  const parseColumnNumber = ({ name }: Column) => Number(/\d+/.exec(name)?.[0] ?? 0)
  const [i, q] = [IN_PHASE, QUADRATURE].map((part) =>
    columns.filter(({ name }) => part.test(name)).sort((a, b) => parseColumnNumber(a) - parseColumnNumber(b)),
  )
  return i.length === q.length && i.length >= MIN_READABLE_FRAME_LENGTH ? [...i, ...q] : undefined
}

/** A dataset with a frame in each row, from among the `numeric` columns. */
export async function readFrameRows(
  file: FileBytes,
  textLayout: TextLayout,
  numeric: Column[],
  classNames: string[] | undefined,
  context: ReadContext,
): Promise<Reader> {
  const parts = findIqColumns(numeric)
  const edges = findEdgeColumns(numeric)
  const columns = parts ?? numeric.filter((column) => !edges.includes(column))
  if (columns.length % 2 && columns.every(({ kind }) => kind === 'real')) {
    throw new InputError(
      `Its rows have ${columns.length} numbers, which is not an I and a Q for each sample. If one is a label, name it, as in --labels "${columns[0].name}".`,
    )
  }
  const sampleColumns = new Set(columns)
  const isCounter = (column: Column) =>
    column === numeric[0] &&
    (isRowCounter(column) || COUNTER.test(column.name)) &&
    column.name !== context.options.labels
  const others = textLayout.columns.filter((column) => !sampleColumns.has(column) && !isCounter(column))
  const { array, texts, warnings } = await readSampleColumns(file, textLayout, columns, others, context)
  const onlyText = getSingleItem(others.filter(({ kind, values }) => kind === 'text' && values.length))
  const labelsNamed = others.some(({ name }) => matchesRoleName('labels', name))
  const described = others.map(({ name, kind }, index): StoredArray => {
    if (kind === 'text')
      return { name, shape: [texts[index].length], type: 'text', readStrings: () => texts[index] }
    return createNumberColumn(
      name,
      texts[index].map((cell) => parseReal(cell.replace(/\s*db$/i, ''), textLayout.decimal) ?? NaN),
    )
  })
  const options = {
    ...context.options,
    layout: parts ? 'NxIIQQ' : context.options.layout,
    labels: context.options.labels ?? (labelsNamed ? undefined : onlyText?.name),
  }
  const arrays = [array, ...described]
  const reader = createDatasetFromArrays(
    { format: FORMAT, arrays, framesComeFirst: true, classNames },
    array,
    {
      ...context,
      options,
    },
  )
  if (parts)
    context.questions.splice(0, Infinity, ...context.questions.filter(({ option }) => option !== 'layout'))
  const unused = others.filter(({ name }) => !context.questions.some(({ value }) => value === name))
  if (unused.length && context.options.labels !== NONE)
    warnings.push(
      `Not used: ${unused.map(({ name }) => name).join(', ')}. See --labels, --snrs and --groups.`,
    )
  return { ...reader, warnings: [...warnings, ...reader.warnings] }
}
