import type { workerCalls } from '../../../src-preload/contract/workers.ts'
import { getQueueSettings } from '../../queries/queueSettings.ts'
import { listConnectedWorkers, disableWorkers, enableWorkers } from '../../services/workers/settings.ts'
import type { Handlers } from './context.ts'

export const workerHandlers: Handlers<typeof workerCalls> = {
  'workers.settings': getQueueSettings,
  'workers.list': listConnectedWorkers,
  'workers.pickFolder': async ({ desktop }) => {
    const [picked] = await desktop.pickFiles({ title: 'Choose the shared directory', folder: true })
    return picked ? { token: picked.token, name: desktop.resolveToken(picked.token) } : null
  },
  'workers.turnOn': async ({ desktop, changed }, { server, password, folder: directory }) => {
    await enableWorkers({ server, password, folder: directory && desktop.resolveToken(directory) })
    changed('settings')
  },
  'workers.turnOff': ({ changed }) => {
    disableWorkers()
    changed('settings')
  },
}
