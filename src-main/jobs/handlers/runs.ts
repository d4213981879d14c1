import type { Device } from '../../../src-preload/contract/types/devices.ts'
import { getNotices } from '../../engine/notices.ts'
import type { ClassifyGroupsRequest } from '../../methods/inference/classifyGroups.ts'
import type { estimateTrainingTime } from '../../methods/training/timeEstimate.ts'
import type { ClassifyRequest, TrainRequest } from '../../methods/types.ts'
import type { JobHandler, Report } from '../types.ts'

async function startDevice(): Promise<Device> {
  const { startBackend } = await import('../../engine/backend.ts')
  return startBackend()
}

export const runJobs = {
  async device() {
    return { ...(await startDevice()), isWarning: getNotices().length > 0 }
  },

  /** Starts no device, so it also works when the chosen one cannot. */
  async devices({ testAgain }: { testAgain: boolean }) {
    const { listDevices, getRequestedDevice } = await import('../../engine/devices/selection.ts')
    const { readCachedDeviceProbe, probeDevices } = await import('../../engine/devices/probe.ts')
    const choice = getRequestedDevice()
    return listDevices((!testAgain && readCachedDeviceProbe()) || (await probeDevices()), choice)
  },

  async selfTest() {
    const { checkCompiledTraining } = await import('../../engine/selfTest.ts')
    return { ...(await startDevice()), compiled: checkCompiledTraining() }
  },

  async train(request: TrainRequest, report: Report) {
    await startDevice()
    const { trainRun } = await import('../../methods/training/trainRun.ts')
    return trainRun(request, report)
  },

  async estimate(request: Parameters<typeof estimateTrainingTime>[0]) {
    await startDevice()
    const { estimateTrainingTime } = await import('../../methods/training/timeEstimate.ts')
    return estimateTrainingTime(request)
  },

  async classify(request: ClassifyRequest, report: Report) {
    await startDevice()
    const { classifyFrames } = await import('../../methods/inference/classify.ts')
    return classifyFrames(request, report)
  },

  async classifyGroups(request: ClassifyGroupsRequest, report: Report) {
    await startDevice()
    const { classifyGroups } = await import('../../methods/inference/classifyGroups.ts')
    return classifyGroups(request, report)
  },
} satisfies Record<string, JobHandler>
