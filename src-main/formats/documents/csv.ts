import { stringify } from 'csv-stringify/sync'
import type { Block, Cell, Document } from '../../../src-preload/contract/documents.ts'
import { formatCell } from '../../../src-preload/shared/format.ts'

/** Text that a spreadsheet would run as a formula gets a leading apostrophe. Numbers stay numbers. */
export const formatCsv = (rows: (string | number | null)[][]) =>
  stringify(rows, {
    cast: { string: (text) => (/^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(text) ? `'${text}` : text) },
    quoted_match: /[;\t]/,
  })

/** Excel reads UTF-8 only after this mark. */
export const BYTE_ORDER_MARK = '\ufeff'

type Entry = [row: string, column: string, cell: Cell]

/** One value a line, so that every table fits in one rectangle. Shares are fractions from 0 to 1. */
export function renderDocumentCsv({ sections }: Document): string {
  const lines = sections.flatMap((section) =>
    section.blocks.flatMap((block) =>
      listBlockEntries(block).map(([row, column, cell]) => [
        ...[section.title, block.title, row, column.replace(/ \(%\)$/, '')],
        ...(typeof cell === 'string' ? [cell, null] : [cell.value, cell.spread ?? null]),
      ]),
    ),
  )
  return BYTE_ORDER_MARK + formatCsv([['section', 'table', 'row', 'column', 'value', 'spread'], ...lines])
}

function listBlockEntries(block: Block): Entry[] {
  switch (block.type) {
    case 'text':
      return block.paragraphs.map((paragraph, index) => [String(index + 1), '', paragraph])
    case 'facts':
      return block.facts.map(([name, value]) => [name, '', value])
    case 'table': {
      const { columns, rows, keyColumns = 1 } = block
      return rows.flatMap((row) => {
        const key = row.slice(0, keyColumns).map(formatCell).join(' | ')
        return row.map((cell, index): Entry => [key, columns[index], cell]).slice(keyColumns)
      })
    }
    case 'figures':
      return []
  }
}
