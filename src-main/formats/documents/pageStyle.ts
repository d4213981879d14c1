import type { ChartTheme } from '../../../src-preload/shared/charts/theme.ts'

/** In pixels. A printed page scales everything down together. */
export const TEXT_WIDTH = 840

export const FIGURE_SIZES = {
  small: { width: 236, height: 204 },
  medium: { width: 414, height: 290 },
  large: { width: 414, height: 370 },
  wide: { width: TEXT_WIDTH, height: 370 },
}

export const buildPageCss = ({ font, text, muted, grid, accent }: ChartTheme) => `
@page { size: A4; margin: 16mm 14mm 18mm; }
body { max-width: ${TEXT_WIDTH}px; margin: 32px auto; padding: 0 16px; color: ${text}; background: #fff; font: 13px/1.45 ${font}; }
body, text { text-rendering: geometricPrecision; }
h1, h2, h3, p, td, figcaption { overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.9em; font-weight: 600; }
h2 { margin: 2em 0 0; padding-bottom: 3px; border-bottom: 2px solid ${accent}; font-size: 1.3em; font-weight: 600; }
h3 { margin: 1.4em 0 0.3em; font-size: 1.05em; font-weight: 600; }
h2, h3, .note { break-after: avoid; break-inside: avoid; }
p { margin: 0 0 0.5em; }
.subtitle, .note { color: ${muted}; }
.note { font-size: 0.92em; }
.text, td { white-space: pre-wrap; }
table { width: 100%; border-collapse: collapse; }
tr, table:not(:has(tr:nth-child(20))) { break-inside: avoid; }
th, td { padding: 3px 10px 3px 0; border-bottom: 1px solid ${grid}; text-align: left; vertical-align: top; }
th { color: ${muted}; font-size: 0.92em; font-weight: 500; }
thead th { vertical-align: bottom; }
td { overflow-wrap: break-word; }
.facts th { width: 22%; font-size: 1em; }
.facts th, .facts td, .long { overflow-wrap: anywhere; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
td.number { white-space: nowrap; }
td.best { font-weight: 700; }
.figures { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 10px 12px; }
.figures.small { grid-template-columns: repeat(4, minmax(0, 1fr)); gap: 8px; }
figure:only-child { grid-column: 1 / -1; }
figure { margin: 0; break-inside: avoid; }
figcaption { font-size: 0.92em; font-weight: 500; }
svg { display: block; width: 100%; height: auto; }
.page h2 { margin-top: 1em; }
.page table { font-size: 0.86em; break-inside: auto; }
.page td { padding: 2px 7px 2px 0; }
.page:not(:first-of-type), .page + section { break-before: page; }
.halfPage { break-inside: avoid; }
.halfPage h2 { margin-top: 1.2em; }
.halfPage tbody { display: grid; grid-template: repeat(8, auto) / 1fr 1fr; grid-auto-flow: column; gap: 0 16px; margin-bottom: 8px; }
.halfPage tr { display: grid; grid-template-columns: 2fr 3fr; }
.halfPage .facts :is(th, td) { width: auto; padding: 1px 0; }
@media print { body { max-width: none; margin: 0; padding: 0; font-size: 11px; } }
`
