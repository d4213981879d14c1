import { parse } from 'csv-parse/sync'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { formatCsv, renderDocumentCsv } from '../../src-main/formats/documents/csv.ts'
import { renderDocumentHtml } from '../../src-main/formats/documents/html.ts'
import type { Document } from '../../src-preload/contract/documents.ts'
import { createChartTheme } from '../../src-preload/shared/charts/theme.ts'

const createDocument = (text: string): Document => ({
  title: text,
  subtitle: text,
  sections: [
    {
      title: text,
      blocks: [
        { type: 'text', title: text, note: text, paragraphs: [text] },
        { type: 'facts', title: text, facts: [[text, text]] },
        {
          type: 'table',
          title: text,
          columns: [text, 'Rate (%)'],
          rows: [[text, { unit: 'percent', value: -0.5, spread: 0.25 }]],
        },
        {
          type: 'figures',
          title: text,
          size: 'large',
          figures: [
            { title: text, chart: 'confusion', data: { known: [text], unknown: [], counts: [[3, 1]] } },
            {
              title: text,
              chart: 'lines',
              data: {
                x: { name: text },
                y: { name: text },
                lines: [text, 'other'].map((name) => ({ name, points: [{ x: 0, y: 1 }] })),
              },
            },
          ],
        },
      ],
    },
  ],
})

test.each(['<mark>', '"><mark a="', '</style><mark>', '</text><mark>'])(
  '%s stays text in a page and its charts',
  async (text) => {
    const page = await renderDocumentHtml(createDocument(text), createChartTheme('light'))
    expect(page).not.toContain('<mark')
    expect(page).toContain('&lt;mark')
    expect(page.match(/<svg/g)).toHaveLength(2)
    expect(page).not.toMatch(/<script|<link|src=|href=/)
  },
)

test('no cell of a CSV is a formula, and numbers stay numbers', () => {
  const rows: string[][] = parse(renderDocumentCsv(createDocument('=1+1')), { bom: true })
  expect(rows.at(-1)).toEqual(["'=1+1", "'=1+1", "'=1+1", 'Rate', '-0.5', '0.25'])
})

test('any text comes back from a CSV as it was, or behind an apostrophe if it could run', async () => {
  const characters = fc.constantFrom(...'=+-@"\',; \t\r\né1a')
  await fc.assert(
    fc.property(fc.string({ unit: characters }), (text) => {
      const [[, cell]]: string[][] = parse(formatCsv([['first', text]]))
      expect([text, `'${text}`]).toContain(cell)
      expect(cell).not.toMatch(/^\s*[=+\-@]/)
    }),
    { seed: 1 },
  )
})
