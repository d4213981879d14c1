export type Decimal = 'point' | 'comma'

const UNSIGNED = String.raw`(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)`
const REAL = new RegExp(`^[-+]?${UNSIGNED}$`, 'i')
const COMPLEX = new RegExp(String.raw`^\(?([-+]?${UNSIGNED}(?=[-+]))?\+?([-+]?${UNSIGNED})\*?[ij]\)?$`, 'i')
const GROUPED = {
  point: /^[-+]?[1-9]\d{0,2}([,' ]\d{3})+(\.\d*)?$/,
  comma: /^[-+]?[1-9]\d{0,2}([.' ]\d{3})+(,\d*)?$/,
}
const MAX_CELL_LENGTH = 200

const parseValue = (text: string) =>
  Number(text.length > 9 || !/inf/i.test(text) ? text : text.replace(/inf\w*/i, 'Infinity'))

/** With a point as the decimal mark and no other marks; '' if the cell has the other mark out of place. */
function normalizeNumberText(cell: string, decimal: Decimal): string {
  const text = cell
    .normalize('NFKC')
    .replace(/[\u2212\u2013]/g, '-')
    .replace(/\s/g, ' ')
    .replaceAll('\u2019', "'")
  const bare = GROUPED[decimal].test(text)
    ? text.replace(decimal === 'point' ? /[,' ]/g : /[.' ]/g, '')
    : text
  if (decimal === 'point') return bare
  return bare.includes('.') ? '' : bare.replaceAll(',', '.')
}

export function parseReal(cell: string, decimal: Decimal): number | undefined {
  if (cell.length > MAX_CELL_LENGTH) return undefined
  const text = decimal === 'point' && REAL.test(cell) ? cell : normalizeNumberText(cell, decimal)
  return REAL.test(text) ? parseValue(text) : undefined
}

/** As Python, NumPy and MATLAB write them: `(1-2j)`, `1+-2j`, `1 - 2i`, `2j`, or a real number. */
export function parseComplex(cell: string, decimal: Decimal): [number, number] | undefined {
  if (cell.length > MAX_CELL_LENGTH) return undefined
  if (decimal === 'point' && REAL.test(cell)) return [parseValue(cell), 0]
  const parts = COMPLEX.exec(normalizeNumberText(cell, decimal).replace(/ ?([-+]) ?/g, '$1'))
  if (parts) return [parseValue(parts[1] ?? '0'), parseValue(parts[2])]
  const real = parseReal(cell, decimal)
  return real === undefined ? undefined : [real, 0]
}

/** The decimal marks under which a cell is a number. */
export const listValidDecimalMarks = (cell: string) =>
  (['point', 'comma'] as const).filter((mark) => parseComplex(cell, mark))

export const isComplexCell = (cell: string) =>
  /[ij]\)?$/i.test(cell) && listValidDecimalMarks(cell).length > 0
