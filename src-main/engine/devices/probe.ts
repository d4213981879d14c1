// Enumerates and tests this machine's devices, and caches the result.
import { globSync, mkdirSync, readFileSync, statSync } from 'node:fs'
import { hostname, release } from 'node:os'
import { join } from 'node:path'
import { z } from 'zod'
import { version } from '../../common/manifest.ts'
import { CANDIDATE_STATES, type DeviceCandidate } from '../../../src-preload/contract/types/devices.ts'
import { writeFileAtomicSync } from '../../common/atomicWrite.ts'
import { getConfigDirectory } from '../../common/configDirectory.ts'
import { writeLog } from '../../common/log.ts'
import { APP_DIRECTORY } from '../entryPoints.ts'
import { GpuConnection } from '../webgpu/connection.ts'
import { INITIAL_CUDA_VISIBLE_DEVICES, listCudaGpus } from './cuda.ts'
import { formatAdapterName, formatCudaName, NO_ADAPTER_MESSAGE, formatCpuName } from './open.ts'
import { hasCpuFallback } from './selection.ts'
import { assertMatchesReference, spawnSelfTest } from './selfTestProcess.ts'

const probeSchema = z.object({
  machine: z.string(),
  testedAt: z.iso.datetime(),
  candidates: z
    .array(
      z.object({
        id: z.string(),
        name: z.string(),
        state: z.enum(CANDIDATE_STATES),
        framesPerSecond: z.number().nullable(),
        fault: z.string().nullable(),
      }),
    )
    .min(1),
})
export type DeviceProbeResult = z.output<typeof probeSchema>

const DAY_MS = 86_400_000
/** A GPU that failed may only have been busy, so a failure expires sooner. */
const CACHE_TTL_DAYS = { usually: 30, afterFailure: 1 }

/** Machines in a lab often share their users' home directories. */
const getCachePath = () => join(getConfigDirectory(), `devices-${encodeURIComponent(hostname())}.json`)

const createCandidate = (
  id: string,
  name: string,
  state: DeviceCandidate['state'],
  fault: string | null = null,
) => ({
  ...{ id, name, state, fault },
  framesPerSecond: null,
})

/** The cached probe result, unless it has expired or the machine fingerprint has changed. */
export function readCachedDeviceProbe(): DeviceProbeResult | undefined {
  let probe: DeviceProbeResult
  try {
    probe = probeSchema.parse(JSON.parse(readFileSync(getCachePath(), 'utf8')))
  } catch {
    return undefined
  }
  const days = hasCpuFallback(probe.candidates) ? CACHE_TTL_DAYS.afterFailure : CACHE_TTL_DAYS.usually
  const isFresh = Date.now() - Date.parse(probe.testedAt) < days * DAY_MS
  return isFresh && probe.machine === computeMachineFingerprint() ? probe : undefined
}

export async function probeDevices(): Promise<DeviceProbeResult> {
  const found = [createCandidate('cpu', formatCpuName(), 'untested'), ...findCuda(), findWebgpu()]
  const candidates = await testGpus(found)
  const probe = { machine: computeMachineFingerprint(), testedAt: new Date().toISOString(), candidates }
  try {
    mkdirSync(getConfigDirectory(), { recursive: true })
    writeFileAtomicSync(getCachePath(), JSON.stringify(probe, null, 2))
  } catch (error) {
    // An account with no home directory still works; the probe then runs at each start.
    console.warn(`The device self-test results cannot be saved: ${(error as Error).message}`)
  }
  return probe
}

/** One at a time, so that they do not slow each other. The CPU, which comes first, is the reference. */
export async function testGpus(
  found: DeviceCandidate[],
  runSelfTest = spawnSelfTest,
): Promise<DeviceCandidate[]> {
  const [cpu, ...gpus] = found
  if (!gpus.some(({ state }) => state === 'untested')) return found
  const reference = await runSelfTest(cpu.id)
  const tested: DeviceCandidate[] = [{ ...cpu, state: 'passed', framesPerSecond: reference.framesPerSecond }]
  for (const gpu of gpus) {
    if (gpu.state !== 'untested') {
      tested.push(gpu)
      continue
    }
    try {
      const result = await runSelfTest(gpu.id)
      assertMatchesReference(reference, result)
      tested.push({ ...gpu, state: 'passed', framesPerSecond: result.framesPerSecond })
    } catch (error) {
      writeLog('warn', `${gpu.name} failed its self-test.`, error)
      tested.push({ ...gpu, state: 'failed', fault: (error as Error).message })
    }
  }
  return tested
}

function findCuda(): DeviceCandidate[] {
  const createUnavailable = (state: DeviceCandidate['state'], fault: string) => [
    createCandidate('cuda:0', 'CUDA', state, fault),
  ]
  try {
    const gpus = listCudaGpus().map((gpu, index) =>
      createCandidate(`cuda:${index}`, formatCudaName(gpu), 'untested'),
    )
    return gpus.length > 0 ? gpus : createUnavailable('absent', 'No NVIDIA GPU with its driver was found.')
  } catch (error) {
    return createUnavailable('failed', (error as Error).message)
  }
}

function findWebgpu(): DeviceCandidate {
  try {
    using gpu = new GpuConnection()
    const adapter = gpu.open()
    if (!adapter) return createCandidate('webgpu', 'WebGPU', 'absent', NO_ADAPTER_MESSAGE)
    if (!adapter.isSoftware) return createCandidate('webgpu', formatAdapterName(adapter), 'untested')
    return createCandidate(
      'webgpu',
      formatAdapterName(adapter),
      'software',
      'WebGPU found only a software adapter.',
    )
  } catch (error) {
    return createCandidate('webgpu', 'WebGPU', 'failed', (error as Error).message)
  }
}

/** Values that are cheap to read and change with the GPUs, their drivers or the libraries. */
function computeMachineFingerprint(): string {
  const contents = ['/sys/class/drm/card?/device/device', '/sys/module/nvidia/version']
  const times = [
    '/usr/share/vulkan/icd.d',
    join(APP_DIRECTORY, '.toolchain', 'cuda'),
    join(APP_DIRECTORY, 'node_modules/@tensorflow/tfjs-node-gpu/lib/napi-v8/tfjs_binding.node'),
  ]
  return JSON.stringify([
    ...[version, release(), formatCpuName(), INITIAL_CUDA_VISIBLE_DEVICES, process.env.VK_ICD_FILENAMES],
    globSync(contents).map((path) => readFileSync(path, 'latin1').trim()),
    times.map((path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs),
  ])
}
