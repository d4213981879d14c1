import { join } from 'node:path'
import { afterAll, expect, test, vi } from 'vitest'
import { InputError } from '../../src-main/common/errors.ts'
import { EngineCrash } from '../../src-main/jobs/engineProcess.ts'
import { JobQueue } from '../../src-main/jobs/queue.ts'

vi.stubEnv('NODE_OPTIONS', '--max-old-space-size=64')
const jobs: any = new JobQueue({ path: join(import.meta.dirname, 'probeEngine.ts') })
afterAll(() => jobs.close())

test.each([
  ['exhaustHeap', EngineCrash],
  ['allocateTooMuch', InputError],
  ['crash', EngineCrash],
])('%s names the job and the remedy', async (name, errorClass) => {
  const error = await jobs.run(name, null, { title: 'Importing rml' }).catch((error) => error)
  expect(error).toBeInstanceOf(errorClass)
  expect(error.message).toMatch(/^[^\n]*"Importing rml".* out of memory\. Close other programs[^\n]*$/)
})
