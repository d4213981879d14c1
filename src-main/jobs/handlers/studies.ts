import type { computeRunMeasures } from '../../evaluation/measures.ts'
import type { JobHandler } from '../types.ts'

export const studyJobs = {
  async measure(request: Parameters<typeof computeRunMeasures>) {
    const { computeRunMeasures } = await import('../../evaluation/measures.ts')
    return computeRunMeasures(...request)
  },
} satisfies Record<string, JobHandler>
