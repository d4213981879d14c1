import { writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { Random } from '../../src-main/common/random.ts'
import { listCudaGpus } from '../../src-main/engine/devices/cuda.ts'
import { readCachedDeviceProbe, probeDevices, testGpus } from '../../src-main/engine/devices/probe.ts'
import {
  explainAutomaticChoice,
  findFastestDevice,
  hasCpuFallback,
  listDevices,
} from '../../src-main/engine/devices/selection.ts'
import { spawnSelfTest } from '../../src-main/engine/devices/selfTestProcess.ts'
import { GpuConnection, GpuLostError } from '../../src-main/engine/webgpu/connection.ts'
import type { DeviceCandidate } from '../../src-preload/contract/types/devices.ts'
import { createScratchDirectory } from '../support/examples.ts'

const directory = createScratchDirectory()
afterEach(() => (vi.unstubAllEnvs(), vi.useRealTimers()))

const CRASH = ['-e', 'process.kill(process.pid, "SIGKILL")']
const HANG = ['-e', 'setTimeout(() => {}, 30_000)']

function installNvidiaSmi(script: string) {
  writeFileSync(join(directory, 'nvidia-smi'), `#!/bin/sh\n${script}`, { mode: 0o755 })
  vi.stubEnv('PATH', `${directory}${delimiter}${process.env.PATH}`)
}

describe('the automatic choice', () => {
  const expected = new Random(1).normals(100)
  const createResult = (framesPerSecond: number, overrides = {}) => ({
    outputs: expected,
    gradient: expected,
    framesPerSecond,
    ...overrides,
  })
  const survey = (trials: Record<string, any>, more: DeviceCandidate[] = []) => {
    const found = Object.keys(trials).map((id): any => ({ id, name: id, state: 'untested', fault: null }))
    return testGpus([...found, ...more], async (id) => trials[id])
  }

  it('is the fastest device, which may be the CPU', async () => {
    const candidates = await survey({
      cpu: createResult(5000),
      'cuda:0': createResult(40_000),
      webgpu: createResult(9000),
    })
    expect(findFastestDevice(candidates).id).toBe('cuda:0')
    expect(listDevices({ candidates, testedAt: '' }, 'webgpu').candidates).toMatchObject([
      { chosen: false, reason: 'Passed the self-test at 5,000 frames/s: slower than cuda:0.' },
      { chosen: false, reason: 'Passed the self-test at 40,000 frames/s: the fastest.' },
      { chosen: true },
    ])
    const weak = await survey({ cpu: createResult(5000), webgpu: createResult(2000) })
    expect([findFastestDevice(weak).id, hasCpuFallback(weak)]).toEqual(['cpu', false])
  })

  it.each([
    ['outputs rounded to ten bits', { outputs: expected.map(Math.f16round) }, /wrong outputs/],
    ['a gradient of zeros', { gradient: new Float32Array(100) }, /wrong gradient/],
    ['a NaN', { gradient: expected.with(7, NaN) }, /wrong gradient/],
  ])('rejects a fast GPU that returns %s, and reports the reason', async (_, overrides, expectedReason) => {
    const candidates = await survey({ cpu: createResult(5000), webgpu: createResult(90_000, overrides) })
    expect([findFastestDevice(candidates).id, hasCpuFallback(candidates)]).toEqual(['cpu', true])
    expect(explainAutomaticChoice(candidates)).toMatch(expectedReason)
  })
})

describe('a faulty driver', () => {
  it('fails its self-test by crashing or hanging', async () => {
    await expect(spawnSelfTest('webgpu', CRASH)).rejects.toThrow('The self-test crashed (SIGKILL).')
    await expect(spawnSelfTest('webgpu', HANG, 0.2)).rejects.toThrow('timed out after 0.2 s')
  })

  it('terminates only the GPU process', () => {
    expect(() => new GpuConnection(CRASH).call('open')).toThrow('WebGPU stopped (SIGKILL).')
    const hung = new GpuConnection(HANG, { opening: 0.2, working: 0.2 })
    expect(() => hung.call('open')).toThrow('timed out')
    expect(() => hung.call('readState', 0)).toThrow(GpuLostError)
  })
})

describe.skipIf(process.platform !== 'linux')('the device probe', () => {
  it('lists only the GPUs that CUDA_VISIBLE_DEVICES allows', () => {
    installNvidiaSmi('echo "0, GPU-aa11, 570.1, NVIDIA T4"; echo "1, GPU-bb22, 570.1, NVIDIA RTX A6000"')
    const listVisible = (allowed: string) =>
      listCudaGpus(allowed).map(({ name, selector }) => `${name} ${selector}`)
    expect(listVisible('1,0')).toEqual(['NVIDIA RTX A6000 1', 'NVIDIA T4 0'])
    expect(listVisible('GPU-bb')).toEqual(['NVIDIA RTX A6000 GPU-bb'])
    expect([listVisible(''), listVisible('-1')]).toEqual([[], []])
  })

  it('is cached until the machine changes, and a failure only for a day', async () => {
    vi.stubEnv('WAVESIFT_CONFIG', directory)
    vi.stubEnv('VK_ICD_FILENAMES', join(directory, 'none.json'))
    installNvidiaSmi('echo "Failed to initialize NVML: Driver/library version mismatch"; exit 18')
    expect(readCachedDeviceProbe()).toBeUndefined()
    const survey = await probeDevices()
    expect(survey.candidates.map(({ state }) => state)).toEqual(['untested', 'failed', 'absent'])
    expect(explainAutomaticChoice(survey.candidates)).toContain('version mismatch')
    expect(readCachedDeviceProbe()).toEqual(survey)

    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 25 * 3_600_000 })
    expect(readCachedDeviceProbe()).toBeUndefined()
    vi.useRealTimers()
    vi.stubEnv('VK_ICD_FILENAMES', join(directory, 'other.json'))
    expect(readCachedDeviceProbe()).toBeUndefined()
  })
})
