import type { DeviceList } from '../../../src-preload/contract/types/devices.ts'
import { InputError } from '../../common/errors.ts'
import { updatePreferences } from '../../common/preferences.ts'
import { normaliseDeviceId } from '../../engine/devices/selection.ts'
import type { Context } from '../../queries/context.ts'

type Services = Pick<Context, 'jobs' | 'changed'>

/** Saves this user's choice, for every workspace. A device that would be slow or wrong is refused. */
export async function chooseDevice({ jobs, changed }: Services, choice: string): Promise<void> {
  if (choice !== 'auto' && choice !== 'cpu') {
    const { candidates } = await jobs.runInteractive('devices', { testAgain: false })
    const candidate = candidates.find(({ id }) => id === normaliseDeviceId(choice))
    if (!candidate || candidate.fault)
      throw new InputError(`${choice} cannot be chosen. ${candidate?.fault ?? 'There is no such GPU.'}`)
  }
  updatePreferences({ device: choice })
  // The saved choice overrides a device set in the environment at launch.
  delete process.env.WAVESIFT_DEVICE
  jobs.recycleEngines()
  changed('device')
}

export async function testDevices({ jobs, changed }: Services): Promise<DeviceList> {
  const list = await jobs.run('devices', { testAgain: true }, { title: 'Testing the devices' })
  jobs.recycleEngines()
  changed('device')
  return list
}
