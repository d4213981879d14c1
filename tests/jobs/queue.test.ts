import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { InputError } from '../../src-main/common/errors.ts'
import { CancelledError, QuitError } from '../../src-main/common/failures.ts'
import { isProcessAlive } from '../../src-main/common/processes.ts'
import { EngineCrash } from '../../src-main/jobs/engineProcess.ts'
import { JobQueue } from '../../src-main/jobs/queue.ts'

let jobs: any
beforeEach(() => {
  jobs = new JobQueue({ path: join(import.meta.dirname, 'probeEngine.ts') })
})
afterEach(() => jobs.close())

/** An orphan that has ended stays listed until something reaps it, which in a container may be never. */
const isRunning = (pid: number) =>
  isProcessAlive(pid) &&
  !(existsSync(`/proc/${pid}/stat`) && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8')))
const waitForExit = (pid: number) => expect.poll(() => isRunning(pid), { timeout: 30_000 }).toBe(false)

async function startBlocking(lane = 'training') {
  const started = Promise.withResolvers<number>()
  const onProgress = ({ stage }: any) => started.resolve(Number(stage))
  const outcome = jobs
    .run('block', null, { title: 'Blocking', lane, onProgress })
    .catch((error: Error) => error)
  return { pid: await started.promise, outcome }
}

test('typed arrays, progress and input errors cross the process boundary', async () => {
  const stages: string[] = []
  const onProgress = ({ stage }: any) => stages.push(stage)
  const doubled = await jobs.run('double', Float32Array.of(1, 2.5), { title: 'Doubling', onProgress })
  expect([[...doubled], stages]).toEqual([[2, 5], ['Doubling']])
  await expect(jobs.run('refuse', null, { title: 'Refusing' })).rejects.toThrow(new InputError('Not that.'))
})

test('an interactive job runs while a training blocks, and cancelling kills only that training', async () => {
  const { pid, outcome } = await startBlocking()
  const next = jobs.run('pid', null, { title: 'Next', lane: 'training' })
  expect(await jobs.runInteractive('pid', null)).not.toBe(pid)
  expect(jobs.list().map(({ state }: any) => state)).toEqual(['running', 'queued'])

  jobs.cancel(jobs.list()[0].id)
  expect(await outcome).toBeInstanceOf(CancelledError)
  expect(await next).not.toBe(pid)
  await waitForExit(pid)
})

test('a crash fails its job, and the next gets a new engine', async () => {
  const crashing = jobs.run('crash', null, { title: 'Crashing' })
  const next = jobs.run('pid', null, { title: 'Next' })
  await expect(crashing).rejects.toBeInstanceOf(EngineCrash)
  expect(await next).toBeGreaterThan(0)
})

test('closing rejects running, queued and later jobs with its reason', async () => {
  const { outcome } = await startBlocking('work')
  const queued = jobs.run('pid', null, { title: 'Queued' }).catch((error: Error) => error)
  const reason = new QuitError()
  jobs.close(reason)
  expect(await outcome).toBe(reason)
  expect(await queued).toBe(reason)
  await expect(jobs.runInteractive('pid', null)).rejects.toBe(reason)
})

test('a tracked task waits for no lane, and has cleaned up when it rejects with the reason for closing', async () => {
  const cleanedUp: string[] = []
  const trackTask = (title: string) =>
    jobs
      .trackTask(
        async (_: unknown, signal: AbortSignal) => {
          await once(signal, 'abort')
          cleanedUp.push(title)
          throw new Error('Aborted.')
        },
        { title, lane: 'training' },
      )
      .catch((error: Error) => error)
  const [first, second] = [trackTask('First'), trackTask('Second')]
  expect(jobs.list().map(({ state }: any) => state)).toEqual(['running', 'running'])

  jobs.cancel(jobs.list()[0].id)
  expect([await first, cleanedUp]).toEqual([new CancelledError(), ['First']])
  const reason = new QuitError()
  jobs.close(reason)
  expect(await second).toBe(reason)
})

test('an engine that never yields does not outlive a main that is killed', async () => {
  const main = spawn(process.execPath, [join(import.meta.dirname, 'probeMain.ts')])
  const engine = Number(String((await once(main.stdout, 'data'))[0]))
  expect(isRunning(engine)).toBe(true)
  main.kill('SIGKILL')
  await waitForExit(engine)
})
