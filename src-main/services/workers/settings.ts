// The queue is a setting of the user and not of a workspace: workspaces are shared, and must contain no password.
import { resolve } from 'node:path'
import { InputError } from '../../common/errors.ts'
import { updatePreferences, readPreferences } from '../../common/preferences.ts'
import { parseServerUrl, type QueueAddress } from '../../jobs/remote/address.ts'
import { getActiveQueue } from '../../queries/queueSettings.ts'

/** Omitted fields default to the saved ones, but a saved password is sent only to the server it was saved for. */
export function resolveQueueAddress(requested: Partial<QueueAddress>): QueueAddress {
  const saved = readPreferences().queue
  const [text, directory] = [requested.server ?? saved?.server, requested.folder ?? saved?.folder]
  if (!text) throw new InputError("Name the queue's server, such as redis://HOST:6379.")
  if (!directory) throw new InputError('Name the directory that this machine shares with the others.')
  const { server, password } = parseServerUrl(text)
  const savedPassword = server === saved?.server ? saved.password : ''
  return { server, password: password || (requested.password ?? savedPassword), folder: resolve(directory) }
}

/** Saves nothing unless the server and the directory are both accessible. */
export async function enableWorkers(requested: Partial<QueueAddress>): Promise<void> {
  const address = resolveQueueAddress(requested)
  const { queryWorkers } = await import('../../jobs/remote/workerRegistry.ts')
  await queryWorkers(address)
  updatePreferences({ queue: { ...address, enabled: true } })
}

/** Trainings that workers already have go on to their end. */
export function disableWorkers(): void {
  const { queue } = readPreferences()
  if (queue) updatePreferences({ queue: { ...queue, enabled: false } })
}

/** Asks the server, and only if workers are on. */
export async function listConnectedWorkers() {
  const address = getActiveQueue()
  if (!address) return []
  const { queryWorkers } = await import('../../jobs/remote/workerRegistry.ts')
  return queryWorkers(address)
}
