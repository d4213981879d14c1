import type { SummaryRequest } from '../../methods/surveys/types.ts'
import type { JobHandler, Report } from '../types.ts'
import type { CaptureRequest, MeasurementRequest } from './surveyCapture.ts'

export const surveyJobs = {
  async scanCapture(request: CaptureRequest, report: Report) {
    return (await import('./surveyCapture.ts')).scanCapture(request, report)
  },

  async measureBursts(request: MeasurementRequest, report: Report) {
    return (await import('./surveyCapture.ts')).measureBursts(request, report)
  },

  /** The bursts come in serialized pages, so that main never copies them all in one step. */
  async summariseSurvey({ pages, ...request }: Omit<SummaryRequest, 'bursts'> & { pages: Uint8Array[] }) {
    const { summariseSurvey } = await import('../../methods/surveys/summary.ts')
    const { deserialize } = await import('node:v8')
    const bursts = pages.flatMap((page) => deserialize(page) as SummaryRequest['bursts'])
    return summariseSurvey({ ...request, bursts })
  },
} satisfies Record<string, JobHandler>
