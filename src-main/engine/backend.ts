import type { Device, Precision } from '../../src-preload/contract/types/devices.ts'
import { InputError } from '../common/errors.ts'
import { openDevice, type OpenDevice } from './devices/open.ts'
import { readCachedDeviceProbe, probeDevices, type DeviceProbeResult } from './devices/probe.ts'
import {
  explainAutomaticChoice,
  findFastestDevice,
  hasCpuFallback,
  getRequestedDevice,
} from './devices/selection.ts'
import { getNotices, setNotice } from './notices.ts'
import type { Compiler } from './program.ts'

/** `isWarning` repeats the reason with every job, because the device is slow or failed its self-test. */
let active: (OpenDevice & { reason: string; isWarning: boolean }) | undefined

/** Starts the requested device, once for each process. */
export async function startBackend(): Promise<Device> {
  if (!active) {
    const choice = getRequestedDevice()
    await (choice === 'auto' ? activateFastestDevice() : activateRequestedDevice(choice))
  }
  if (active?.isWarning) setNotice('device', active.reason)
  return getCurrentDevice()
}

export async function activateDevice(id: string, reason: string, isWarning = false): Promise<void> {
  const opened = await openDevice(id)
  active = opened.warning
    ? { ...opened, reason: `${reason} ${opened.warning}`, isWarning: true }
    : { ...opened, reason, isWarning }
}

async function activateFastestDevice(): Promise<void> {
  const activateBest = ({ candidates }: DeviceProbeResult) =>
    activateDevice(
      findFastestDevice(candidates).id,
      explainAutomaticChoice(candidates),
      hasCpuFallback(candidates),
    )
  const cached = readCachedDeviceProbe()
  if (!cached) return activateBest(await probeDevices())
  // A GPU that passed the cached probe may since have been removed, or lost its driver.
  await activateBest(cached).catch(async () => activateBest(await probeDevices()))
}

async function activateRequestedDevice(id: string): Promise<void> {
  const failed = readCachedDeviceProbe()?.candidates.find(
    (candidate) => candidate.id === id && candidate.state === 'failed',
  )
  const reason = failed
    ? `Selected explicitly, although it failed its self-test: ${failed.fault}`
    : 'Selected explicitly.'
  await activateDevice(id, reason, failed !== undefined).catch((error: Error) => {
    if (id === 'cpu') throw error
    throw new InputError(
      `The requested device ${id} cannot be used. ${error.message} Choose another, or auto.`,
    )
  })
}

function getActiveDevice() {
  if (!active) throw new Error('The engine was used before startBackend().')
  return active
}

export function getCurrentDevice(): Device {
  const { backend, device, precision, reason, versions } = getActiveDevice()
  return {
    backend,
    device,
    precision,
    versions,
    reason: [...new Set([reason, ...getNotices()])].join(' '),
  }
}

/** Gradients would underflow in float16. */
export function getTrainingPrecision(): Precision {
  const { precision } = getActiveDevice()
  return precision === 'float16' ? 'float32' : precision
}

export const isGpuActive = () => getActiveDevice().isGpu

/** Whether programs queue steps, run replicas and keep a dataset on the device. */
export const isWebgpuActive = () => getActiveDevice().backend === 'webgpu'

/** Compiles a step for the active device. */
export const compileStep: Compiler = (...args) => getActiveDevice().compiler(...args)
