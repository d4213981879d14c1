import type { QueueSettings } from '../../src-preload/contract/types/workers.ts'
import { readPreferences } from '../common/preferences.ts'
import type { QueueAddress } from '../jobs/remote/address.ts'

export function getActiveQueue(): QueueAddress | undefined {
  const { queue } = readPreferences()
  return queue?.enabled ? queue : undefined
}

export function getQueueSettings(): QueueSettings {
  const { queue } = readPreferences()
  const { enabled = false, server = null, folder: directory = null } = queue ?? {}
  return { enabled, server, folder: directory, hasPassword: !!queue?.password }
}
