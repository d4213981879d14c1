import type { Run } from '../../src-preload/contract/types/runs.ts'
import { formatCount, formatPercent } from '../../src-preload/shared/format.ts'
import type { Context } from '../queries/context.ts'
import { formatTable } from './table.ts'

/** A trained run's TNR for each unknown class, and with `byGroup` its metrics on groups beside those on frames. */
export async function buildMetricBreakdown(context: Context, run: Run, byGroup = false) {
  const { computeRunStatistics } = await import('../queries/compare/statistics.ts')
  const { metrics, byClass, frameCount } = computeRunStatistics(context.workspace, run.id, run.acceptance)
  const tnrByClass = Object.fromEntries(
    byClass.tnr.map(({ className, hits, frames }) => [className, hits / frames]),
  )
  const groupMetrics = byGroup
    ? await (await import('../services/runs/groupVerdicts.ts')).evaluateTestGroups(context, run)
    : undefined

  const formatRow = (title: string, ...rates: (number | null | undefined)[]) => [
    title,
    ...rates.flatMap((rate) => (typeof rate === 'number' ? [`${formatPercent(rate, 2)}%`] : [])),
  ]
  const rows = Object.entries(tnrByClass).map(([name, rate]) =>
    formatRow(`TNR of ${name}`, rate, groupMetrics?.tnrByClass[name]),
  )
  if (groupMetrics) {
    rows.unshift(
      ['', `${formatCount(frameCount)} frames`, `${formatCount(groupMetrics.groupCount)} groups`],
      formatRow('Accuracy', metrics.accuracy, groupMetrics.accuracy),
      formatRow('TPR', metrics.tpr, groupMetrics.tpr),
    )
  }
  const paragraphs = rows.length > 0 ? [formatTable(rows)] : []
  if (groupMetrics === null)
    paragraphs.push(
      'No group was tested: that needs the held-out protocol and more groups of several frames.',
    )
  return { json: { tnrByClass, groupMetrics }, paragraphs }
}
