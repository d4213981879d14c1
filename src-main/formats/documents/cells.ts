import type { Cell, Quantity } from '../../../src-preload/contract/documents.ts'
import type { Metrics } from '../../../src-preload/contract/types/evaluation.ts'
import { formatPercent } from '../../../src-preload/shared/format.ts'
import { mean, sum } from '../../common/statistics.ts'

/** The mean of the values that are defined, with their sample standard deviation if there are several. */
export function createQuantity(unit: Quantity['unit'], ...all: (number | null | undefined)[]): Quantity {
  const values = all.filter((value) => typeof value === 'number').filter(Number.isFinite)
  if (values.length < 2) return { unit, value: values[0] ?? null }
  const value = mean(values)
  return {
    unit,
    value,
    spread: Math.sqrt(sum(values.map((sample) => (sample - value) ** 2)) / (values.length - 1)),
  }
}

/** Marks the largest cells unless all are equal. Values are compared after formatting. */
export function markBestCells(cells: Cell[]): void {
  const defined = cells.filter((cell) => typeof cell !== 'string').filter(({ value }) => value !== null)
  const largest = formatPercent(Math.max(...defined.map(({ value }) => value ?? 0)))
  const best = defined.filter(({ value }) => formatPercent(value) === largest)
  if (best.length < defined.length) for (const cell of best) cell.best = true
}

export function markBestInColumns(rows: Cell[][]): Cell[][] {
  rows.at(0)?.forEach((_, column) => markBestCells(rows.map((row) => row[column])))
  return rows
}

/** A run's operating point on its ROC and OSCR curves. */
export const getOperatingPoint = ({ tnr, tpr, ccr }: Metrics) => ({ fpr: 1 - (tnr ?? 0), tpr, ccr })

export const formatNameList = (names: string[]) => names.join(', ') || 'None'
