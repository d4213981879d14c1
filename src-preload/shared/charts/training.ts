import type { Figure } from '../../contract/types/charts.ts'
import type { Curve } from '../../contract/types/runs.ts'

const PER_CLASS = ' for '

/** Stages named "Task for CLASS" share a chart. */
export function createTrainingFigures(curves: Curve[]): Figure[] {
  const tasks = Map.groupBy(curves, ({ stage }) => stage.split(PER_CLASS)[0])
  return [...tasks].flatMap(([task, stages]) =>
    (['loss', 'accuracy'] as const).flatMap((measure): Figure[] => {
      const lines = stages.map(({ stage, points }) => {
        const subject = stage.slice(task.length + PER_CLASS.length) || undefined
        return {
          name: subject ?? task,
          className: subject,
          points: points.map((point) => ({ x: point.step, y: point[measure] })),
        }
      })
      if (lines.every(({ points }) => points.every(({ y }) => y === null))) return []
      const y = measure === 'loss' ? { name: 'Loss' } : { name: 'Accuracy on training batches', share: true }
      return [{ title: `${task}: ${measure}`, chart: 'lines', data: { x: { name: 'Step' }, y, lines } }]
    }),
  )
}
