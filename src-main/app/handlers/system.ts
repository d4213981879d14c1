import type { systemCalls } from '../../../src-preload/contract/system.ts'
import { chooseDevice, testDevices } from '../../services/system/devices.ts'
import { getClassOrder } from '../../store/library/classOrder.ts'
import { getAnalystName, setAnalystName } from '../../store/settings.ts'
import type { Handlers } from './context.ts'

export const systemHandlers: Handlers<typeof systemCalls> = {
  'system.workspace': ({ workspace }) => ({
    folder: workspace.directory,
    analyst: getAnalystName(workspace),
  }),
  'system.setAnalyst': ({ workspace, changed }, { name }) => {
    setAnalystName(workspace, name)
    changed('settings')
  },
  'system.classOrder': ({ workspace }) => getClassOrder(workspace),
  'system.device': ({ jobs }) => jobs.runInteractive('device', undefined),
  'system.devices': ({ jobs }) => jobs.runInteractive('devices', { testAgain: false }),
  'system.chooseDevice': (context, { choice }) => chooseDevice(context, choice),
  'system.testDevices': async (context) => void (await testDevices(context)),
  'jobs.list': ({ jobs }) => jobs.list(),
  'jobs.cancel': ({ jobs }, { id }) => jobs.cancel(id),
}
