// Number formatting shared by the window, the terminal and reports.
import type { Cell, Quantity } from '../contract/documents.ts'
import type { StartTime } from '../contract/types/formats.ts'

export const MISSING = '–'

/** A fraction in percent, without the sign. */
export const formatPercent = (fraction: number | null | undefined, digits = 1) =>
  typeof fraction === 'number' && Number.isFinite(fraction) ? (100 * fraction).toFixed(digits) : MISSING

export const formatCount = (count: number) => count.toLocaleString('en-US')

export const formatFrames = (count: number) => `${formatCount(count)} ${count === 1 ? 'frame' : 'frames'}`

export function formatDuration(seconds: number): string {
  if (seconds < 9.95) return `${seconds.toFixed(1)} s`
  const whole = Math.round(seconds)
  if (whole < 60) return `${whole} s`
  if (whole < 600) return `${Math.floor(whole / 60)} min ${whole % 60} s`
  const minutes = Math.round(whole / 60)
  if (minutes < 60) return `${minutes} min`
  if (minutes < 2880) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`
  return `${(minutes / 1440).toFixed(1)} days`
}

/** Local time, as 2025-03-31 14:05. */
export const formatTime = (iso: string) =>
  new Date(iso).toLocaleString('sv-SE', { dateStyle: 'short', timeStyle: 'short' })

/** As the recorder stated it, to the second: 2025-03-31 14:05:09 UTC. */
export const formatStartTime = ({ time }: StartTime) =>
  `${time.slice(0, 19).replace('T', ' ')}${time.endsWith('Z') ? ' UTC' : ''}`

export const getDirectoryName = (path: string) => path.split(/[\\/]/).at(-1) ?? path

export const formatSnrRange = (range: readonly [number, number] | null) =>
  range === null ? 'All SNRs' : range[0] === range[1] ? `${range[0]} dB` : `${range[0]} to ${range[1]} dB`

function formatAmount(unit: Quantity['unit'], value: number): string {
  if (unit === 'percent') return formatPercent(value)
  if (unit === 'position') return String(Number(value.toFixed(Math.abs(value) < 1e5 ? 6 : 0)))
  if (unit === 'count') return formatCount(Math.round(value))
  return unit === 'seconds' ? formatDuration(value) : String(Number(value.toPrecision(5)))
}

export function formatCell(cell: Cell): string {
  if (typeof cell === 'string') return cell
  const { unit, value, spread } = cell
  if (value === null) return MISSING
  return formatAmount(unit, value) + (spread ? ` ± ${formatAmount(unit, spread)}` : '')
}

/** The metrics that every table of results shows, in this order. */
export const METRICS = {
  accuracy: { name: 'Accuracy', meaning: 'Known frames given the correct class, before any rejection' },
  auroc: {
    name: 'AUROC',
    meaning: 'Area under known accepted against unknown accepted, as δ goes from 0 to 1',
  },
  oscr: {
    name: 'OSCR',
    meaning: 'The same area, counting only known frames that are also correctly classified',
  },
  tnr: { name: 'TNR', meaning: 'Unknown frames rejected at δ' },
  tpr: { name: 'TPR', meaning: 'Known frames accepted at δ' },
  f1: { name: 'F1', meaning: 'Macro average over the known classes and “unknown”, at δ' },
}
export const METRIC_KEYS = Object.keys(METRICS) as (keyof typeof METRICS)[]

/** Such as 433.92 MHz. */
export function formatWithSiPrefix(value: number | null, unit: string): string {
  if (value === null) return 'Not known'
  const power = Math.max(0, Math.min(3, Math.floor(Math.log10(Math.abs(value)) / 3)))
  return `${Number((value / 1000 ** power).toPrecision(10))} ${['', 'k', 'M', 'G'][power]}${unit}`
}
