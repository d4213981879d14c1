import { join } from 'node:path'
import { JobQueue } from '../../src-main/jobs/queue.ts'

const jobs: any = new JobQueue({
  path: join(import.meta.dirname, 'probeEngine.ts'),
})
await jobs.run('block', null, { title: 'Blocking', onProgress: ({ stage }: any) => console.log(stage) })
