import type { Block, Document } from '../../src-preload/contract/documents.ts'
import { formatCell } from '../../src-preload/shared/format.ts'
import { formatTable } from './table.ts'

/** A document for the terminal, without its figures. */
export function renderDocumentText({ title, subtitle, sections }: Document): string {
  const blocks = sections.flatMap((section) =>
    section.blocks.flatMap((block) => {
      const body = renderBlockBody(block)
      return body
        ? [[`== ${section.title}: ${block.title}`, block.note, body].filter(Boolean).join('\n')]
        : []
    }),
  )
  return [`${title}\n${subtitle}`, ...blocks].join('\n\n')
}

function renderBlockBody(block: Block): string {
  if (block.type === 'text') return block.paragraphs.join('\n')
  if (block.type === 'facts') return formatTable(block.facts.map((fact) => fact.map(formatCell)))
  return block.type === 'table'
    ? formatTable([block.columns, ...block.rows.map((row) => row.map(formatCell))])
    : ''
}
