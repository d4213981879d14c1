// The worker registry. Each worker refreshes a key on the server, which expires soon after the worker exits.
import type { Redis } from 'ioredis'
import { version } from '../../common/manifest.ts'
import { heartbeatSchema, type WorkerStatus } from '../../../src-preload/contract/types/workers.ts'
import { InputError } from '../../common/errors.ts'
import type { QueueAddress } from './address.ts'
import { connectRedis, FAIL_FAST_OPTIONS } from './connection.ts'
import { SharedDirectory } from './sharedDirectory.ts'

export const KEY_PREFIX = 'wavesift'

/** A worker with another version or shared directory uses another queue, so it never receives these trainings. */
export const getQueueName = (directory: SharedDirectory) => `train-${version}-${directory.id}`

export const getHeartbeatKey = (workerId: string) => `${KEY_PREFIX}:worker:${workerId}`

export async function listWorkers(redis: Redis, directory: SharedDirectory): Promise<WorkerStatus[]> {
  const pages: string[][] = await redis.scanStream({ match: getHeartbeatKey('*'), count: 1000 }).toArray()
  const texts = await Promise.all([...new Set(pages.flat())].map((key) => redis.get(key)))
  return texts
    .flatMap((text) => heartbeatSchema.safeParse(text && JSON.parse(text)).data ?? [])
    .map(({ folderId, ...worker }) => ({
      ...worker,
      obstacle: describeIncompatibility(worker.version, folderId === directory.id),
    }))
    .sort((a, b) => a.name.localeCompare(b.name))
}

function describeIncompatibility(workerVersion: string, sharesDirectory: boolean): string | null {
  if (workerVersion !== version) return `runs Wavesift ${workerVersion}, and this is ${version}`
  return sharesDirectory ? null : 'uses another shared directory'
}

/** Lists the workers over a temporary connection. */
export async function queryWorkers(address: QueueAddress): Promise<WorkerStatus[]> {
  const directory = await SharedDirectory.open(address.folder)
  using redis = await connectRedis(address, FAIL_FAST_OPTIONS)
  return await listWorkers(redis, directory)
}

/** Counts the workers that can run a training. Throws with the reasons if there is none. */
export function countCompatibleWorkers(workers: WorkerStatus[], { server }: QueueAddress): number {
  const usable = workers.filter(({ obstacle }) => !obstacle).length
  if (usable > 0) return usable
  const reasons = workers.map(({ name, obstacle }) => `${name} ${obstacle}`).join('; ')
  throw new InputError(
    `No worker ${reasons ? `at ${server} can take the training: ${reasons}` : `is connected to ${server}`}. ` +
      'Start one with "wavesift worker", or turn workers off to train on this machine.',
  )
}
