// BullMQ and its Redis client load only once workers are turned on.
import { hostname } from 'node:os'
import type { TrainResult } from '../../../src-preload/contract/types/methods.ts'
import type { JobOptions } from '../../jobs/queue.ts'
import type { TrainRequest } from '../../methods/types.ts'
import type { Context } from '../../queries/context.ts'
import { getActiveQueue } from '../../queries/queueSettings.ts'

/** Runs the `train` job on this machine, or on a worker if workers are on. */
export function dispatchTraining(
  { workspace, jobs }: Pick<Context, 'workspace' | 'jobs'>,
  request: TrainRequest,
  options: JobOptions,
): Promise<TrainResult> {
  const address = getActiveQueue()
  if (!address) return jobs.run('train', request, options)
  const owner = `${hostname()} ${workspace.directory} ${options.tag}`
  return jobs.trackTask(async (report, signal) => {
    const { trainOnWorker } = await import('../../jobs/remote/client.ts')
    return trainOnWorker(address, { request, title: options.title, owner }, report, signal)
  }, options)
}

/** The number of concurrent trainings. Throws if workers are enabled and none is usable. */
export async function getTrainingConcurrency(): Promise<number> {
  const address = getActiveQueue()
  if (!address) return 1
  const { countCompatibleWorkers, queryWorkers } = await import('../../jobs/remote/workerRegistry.ts')
  // One more waits on the queue, for the first worker that finishes or joins.
  return countCompatibleWorkers(await queryWorkers(address), address) + 1
}
