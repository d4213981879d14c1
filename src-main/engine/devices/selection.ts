import {
  DEVICE_CHOICE_PATTERN,
  type DeviceCandidate,
  type DeviceList,
} from '../../../src-preload/contract/types/devices.ts'
import { InputError } from '../../common/errors.ts'
import { readPreferences } from '../../common/preferences.ts'

export const normaliseDeviceId = (choice: string) => (choice === 'cuda' ? 'cuda:0' : choice)

/** `auto` or a device's id: from the command line or the environment, or else this user's settings. */
export function getRequestedDevice(): string {
  const choice = process.env.WAVESIFT_DEVICE || readPreferences().device
  if (!DEVICE_CHOICE_PATTERN.test(choice))
    throw new InputError(`"${choice}" is not a device. Choose auto, cpu, webgpu, cuda or cuda:N.`)
  return normaliseDeviceId(choice)
}

/** The CPU is the first candidate, and is returned unless a GPU passed the self-test with higher throughput. */
export function findFastestDevice([cpu, ...gpus]: DeviceCandidate[]): DeviceCandidate {
  return gpus
    .filter(({ state }) => state === 'passed')
    .reduce((best, gpu) => (Number(gpu.framesPerSecond) > Number(best.framesPerSecond) ? gpu : best), cpu)
}

/** Whether the CPU is selected while a GPU is in the `failed` state. */
export function hasCpuFallback(candidates: DeviceCandidate[]): boolean {
  return findFastestDevice(candidates).id === 'cpu' && candidates.some(({ state }) => state === 'failed')
}

const formatThroughput = ({ framesPerSecond }: DeviceCandidate) =>
  `${Number(framesPerSecond?.toPrecision(2)).toLocaleString('en')} frames/s`

/** Explains the automatic device selection in a few sentences. */
export function explainAutomaticChoice(candidates: DeviceCandidate[]): string {
  const best = findFastestDevice(candidates)
  const passed = candidates.filter(({ state }) => state === 'passed')
  const summary =
    passed.length > 1
      ? `The fastest in the self-test (${passed.map((candidate) => `${candidate.id} ${formatThroughput(candidate)}`).join(', ')}).`
      : 'No GPU can be used.'
  const failures = candidates.flatMap(({ id, state, fault }) => {
    if (state === 'failed') return `${id} failed: ${fault}`
    return fault && best.id === 'cpu' ? fault : []
  })
  return [summary, ...failures].join(' ')
}

export function listDevices(
  { candidates, testedAt }: { candidates: DeviceCandidate[]; testedAt: string },
  choice: string,
): DeviceList {
  const best = findFastestDevice(candidates)
  const chosenId = choice === 'auto' ? best.id : choice
  const describeCandidate = (candidate: DeviceCandidate) => {
    if (candidate.fault) return candidate.fault
    if (candidate.state === 'untested') return 'The only device that can be used.'
    return `Passed the self-test at ${formatThroughput(candidate)}: ${candidate === best ? 'the fastest' : `slower than ${best.id}`}.`
  }
  return {
    choice,
    automatic: best.id,
    testedAt,
    candidates: candidates.map((candidate) => ({
      ...candidate,
      chosen: candidate.id === chosenId,
      reason: describeCandidate(candidate),
    })),
  }
}
