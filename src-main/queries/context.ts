import type { JobQueue } from '../jobs/queue.ts'
import type { WriteContext } from '../store/types.ts'

/** The dependencies of a service or query, in both the window and the command line. */
export interface Context extends WriteContext {
  jobs: JobQueue
}
