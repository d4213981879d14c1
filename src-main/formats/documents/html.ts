import { format, init, use } from 'echarts/core'
import { SVGRenderer } from 'echarts/renderers'
import { setImmediate as breathe } from 'node:timers/promises'
import type { Block, Cell, Document } from '../../../src-preload/contract/documents.ts'
import type { Figure } from '../../../src-preload/contract/types/charts.ts'
import { ECHARTS_MODULES } from '../../../src-preload/shared/charts/echartsModules.ts'
import { createFigureOption } from '../../../src-preload/shared/charts/figures.ts'
import type { ChartTheme } from '../../../src-preload/shared/charts/theme.ts'
import { formatCell } from '../../../src-preload/shared/format.ts'
import { FIGURE_SIZES, buildPageCss, TEXT_WIDTH } from './pageStyle.ts'

use([...ECHARTS_MODULES, SVGRenderer])

class Markup {
  readonly text: string

  constructor(text: string) {
    this.text = text
  }
}
type Content = string | Markup | undefined | Content[]
type Drawings = Map<Figure, Markup>

/** Template tag that escapes every interpolated value except Markup. */
function html(literals: TemplateStringsArray, ...contents: Content[]): Markup {
  const escapeContent = (content: Content): string => {
    if (Array.isArray(content)) return content.map(escapeContent).join('')
    return content instanceof Markup ? content.text : format.encodeHTML(content ?? '')
  }
  return new Markup(String.raw({ raw: literals }, ...contents.map(escapeContent)))
}

/** One file that needs nothing else and runs no script. */
export async function renderDocumentHtml(
  { title, subtitle, sections }: Document,
  theme: ChartTheme,
): Promise<string> {
  const drawings = await drawFigures(
    sections.flatMap(({ blocks }) => blocks),
    theme,
  )
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta
          http-equiv="Content-Security-Policy"
          content="default-src 'none'; style-src 'unsafe-inline'; img-src data:"
        />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title}</title>
        ${new Markup(`<style>${buildPageCss(theme)}</style>`)}
      </head>
      <body>
        <h1>${title}</h1>
        <p class="subtitle">${subtitle}</p>
        ${sections.map(
          ({ title, layout, blocks }) =>
            html`<section class="${layout}">
              <h2>${title}</h2>
              ${blocks.map((block) => renderBlock(block, drawings))}
            </section>`,
        )}
      </body>
    </html>`.text
}

function renderBlock(block: Block, drawings: Drawings): Markup {
  const note = block.note && html`<p class="note">${block.note}</p>`
  return html`${block.title && html`<h3>${block.title}</h3>`}${note}${renderBlockBody(block, drawings)}`
}

function renderBlockBody(block: Block, drawings: Drawings): Content {
  switch (block.type) {
    case 'text':
      return block.paragraphs.map((paragraph) => html`<p class="text">${paragraph}</p>`)
    case 'facts':
      return html`<table class="facts">
        ${block.facts.map(
          ([name, value]) =>
            html`<tr>
              <th scope="row">${name}</th>
              <td>${formatCell(value)}</td>
            </tr>`,
        )}
      </table>`
    case 'table':
      return html`<table>
        <thead>
          <tr>
            ${block.columns.map((name, index) => html`<th class="${getCellClass(name)} ${typeof block.rows[0]?.[index] === 'object' ? 'number' : ''}">${name}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${block.rows.map(
            (row) =>
              html`<tr>
                ${row.map((cell) => html`<td class="${getCellClass(cell)}">${formatCell(cell)}</td>`)}
              </tr>`,
          )}
        </tbody>
      </table>`
    case 'figures':
      return html`<div class="figures ${block.size}">
        ${block.figures.map(
          (figure) =>
            html`<figure>
              <figcaption>${figure.title}</figcaption>
              ${drawings.get(figure)}
            </figure>`,
        )}
      </div>`
  }
}

const getFigureSize = ({ size, figures }: Block & { type: 'figures' }) =>
  figures.length === 1 ? { ...FIGURE_SIZES[size], width: TEXT_WIDTH } : FIGURE_SIZES[size]

/** A longer word may break anywhere, or else it would widen its table and shrink every printed page. */
const LONG_WORD = /\S{20}/

function getCellClass(cell: Cell): string {
  if (typeof cell !== 'string') return cell.best ? 'number best' : 'number'
  return LONG_WORD.test(cell) ? 'long' : ''
}

/** Yields to the event loop between figures. */
async function drawFigures(blocks: Block[], theme: ChartTheme): Promise<Drawings> {
  const drawings: Drawings = new Map()
  for (const block of blocks.filter((block) => block.type === 'figures')) {
    for (const figure of block.figures) {
      await breathe()
      drawings.set(figure, renderSvg(figure, getFigureSize(block), theme))
    }
  }
  return drawings
}

function renderSvg(figure: Figure, size: { width: number; height: number }, theme: ChartTheme): Markup {
  const chart = init(null, null, { renderer: 'svg', ssr: true, ...size })
  try {
    chart.setOption(createFigureOption(figure, theme, size.width))
    // A spectrogram must fill its axes, and SVG would otherwise keep its aspect ratio.
    return new Markup(chart.renderToSVGString().replaceAll('<image ', '<image preserveAspectRatio="none" '))
  } finally {
    chart.dispose()
  }
}
