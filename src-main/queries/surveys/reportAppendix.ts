import { basename, dirname } from 'node:path'
import type { Block, Cell, Section } from '../../../src-preload/contract/documents.ts'
import { formatCount, formatPercent } from '../../../src-preload/shared/format.ts'
import { formatCountedNoun, formatSightingTime } from '../../../src-preload/shared/signalText.ts'
import type { ReportData } from './reportData.ts'

/** Keeps the report's length independent of the number of captures and edits. */
const MAX_ROWS = { captures: 200, problems: 40, log: 100, sources: 5 }

function createBoundedTable(title: string, columns: string[], rows: Cell[][], maxRows: number): Block[] {
  const note =
    rows.length > maxRows
      ? `The first ${maxRows} of ${formatCount(rows.length)}. The JSON report has all.`
      : undefined
  return rows.length > 0 ? [{ type: 'table', title, note, columns, rows: rows.slice(0, maxRows) }] : []
}

const shortenPath = (path: string) => `${basename(dirname(path))}/${basename(path)}`

function buildProvenanceBlock({
  survey,
  sources,
  models,
  library,
  version,
  captureSetHash,
}: ReportData): Block {
  const extraSources = sources.length - MAX_ROWS.sources
  const listedSources = [
    ...sources.slice(0, MAX_ROWS.sources),
    ...(extraSources > 0 ? [`and ${extraSources} more`] : []),
  ]
  return {
    type: 'facts',
    title: 'Versions',
    facts: [
      ['Wavesift', version],
      ...models.map(({ name, sha256, acceptance }): [string, Cell] => [
        'Modulation model',
        `${name}, δ = ${formatPercent(acceptance)}%\nSHA-256 ${sha256}`,
      ]),
      [
        'Signal library',
        `${formatCountedNoun(library.typeCount, 'type')}, signature version ${library.signatureVersion}, δ = ${formatPercent(survey.acceptance)}%\nSHA-256 ${library.sha256}`,
      ],
      ['Sources', listedSources.join('\n')],
      ['Capture set', `SHA-256 of the captures' sorted hashes, one a line\n${captureSetHash}`],
    ],
  }
}

export function buildAppendix(data: ReportData): Section {
  const { captures, log } = data
  const failures = captures
    .filter(({ state }) => state !== 'scanned')
    .map(({ path, message }) => [shortenPath(path), message ?? 'Not scanned yet.'])
  // Warnings that differ only in their numbers are one kind, shown by its first instance.
  const warnings = Map.groupBy(
    captures.flatMap(({ path, warnings }) => warnings.map((message) => ({ path, message }))),
    ({ message }) => message.replace(/\d[\d,.]*/g, ''),
  )
  const warningRows = [...warnings.values()]
    .sort((a, b) => b.length - a.length)
    .map(([{ path, message }, ...others]) => [
      shortenPath(path) + (others.length > 0 ? ` and ${formatCount(others.length)} more` : ''),
      message,
    ])
  const hashes = captures.flatMap(({ path, sha256 }) => (sha256 ? [[shortenPath(path), sha256]] : []))
  const logRows = log
    .toReversed()
    .map(({ createdAt, author, action, description }) => [
      formatSightingTime(Date.parse(createdAt)),
      author,
      { edit: '', undo: 'Undo: ', redo: 'Redo: ' }[action] + description,
    ])
  return {
    title: 'Appendix',
    layout: 'page',
    blocks: [
      buildProvenanceBlock(data),
      ...createBoundedTable('Captures that were not read', ['Capture', 'Cause'], failures, MAX_ROWS.problems),
      ...createBoundedTable(
        'Capture warnings',
        ['Captures', 'Warning on the first'],
        warningRows,
        MAX_ROWS.problems,
      ),
      ...createBoundedTable('Label log, newest first', ['Time', 'Analyst', 'Edit'], logRows, MAX_ROWS.log),
      ...createBoundedTable('Capture hashes', ['Capture', 'SHA-256'], hashes, MAX_ROWS.captures),
    ],
  }
}
