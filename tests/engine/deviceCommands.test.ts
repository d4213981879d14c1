import { spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { afterEach, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest'
import { CLI, createCliRunner } from '../support/commandLine.ts'
import { createScratchDirectory } from '../support/examples.ts'
import { ELECTRON, SWIFTSHADER } from '../support/swiftShader.ts'

const directory = createScratchDirectory()
const workspace = join(directory, 'workspace')
const { run, json } = createCliRunner(workspace)
const TRAIN = [
  ...['train', '--dataset', 'few', '--unknown', 'OOK', '--method', 'softmax', '--budget', 'smoke'],
  ...['--backbone', 'statistics', '--set', 'backbone.width=16', '--set', 'training.steps=3'],
  ...['--set', 'training.batchSize=24', '--json'],
]

const GENERATE = ['generate', '--name', 'few', '--classes', 'BPSK,GFSK,OOK', '--frames', '120']

beforeAll(() => json(...GENERATE))
beforeEach(({ task }) => {
  vi.stubEnv('WAVESIFT_CONFIG', join(directory, task.id))
  vi.stubEnv('CUDA_VISIBLE_DEVICES', undefined)
  for (const [name, value] of Object.entries(SWIFTSHADER)) vi.stubEnv(name, value)
})
afterEach(() => vi.unstubAllEnvs())

it('reports out-of-memory on the command line and in the run record', () => {
  vi.stubEnv('NODE_OPTIONS', `--require ${JSON.stringify(join(import.meta.dirname, 'lowMemoryDevice.cjs'))}`)
  const { stdout, stderr } = run(...TRAIN, '--device', 'cpu', '--backbone', 'receiver')
  for (const text of [stderr, JSON.parse(stdout).device.reason]) {
    expect(text).toContain('training took batches of 12.')
    expect(text).toContain('scoring took batches of 16.')
  }
})

describe.skipIf(process.platform !== 'linux')('with only a software adapter', () => {
  it('trains and scores on it when requested, under Electron too, and matches the CPU', () => {
    const args = [...TRAIN, '--device', 'webgpu', '--workspace', workspace]
    const { stdout, stderr } = spawnSync(ELECTRON, ['-e', `import(${JSON.stringify(CLI)})`, ...args], {
      encoding: 'utf8',
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    })
    expect(stderr).toContain('software adapter, far slower')
    const { device, metrics } = JSON.parse(stdout)
    expect(device).toMatchObject({
      backend: 'webgpu',
      device: expect.stringMatching(/^Software: swiftshader/),
    })
    expect(metrics.auroc).toBeCloseTo(JSON.parse(run(...TRAIN, '--device', 'cpu').stdout).metrics.auroc, 1)
  })

  it('never selects it, nor a GPU that TensorFlow cannot use, and reports the reason', () => {
    writeFileSync(join(directory, 'nvidia-smi'), '#!/bin/sh\necho "0, GPU-aa11, 570.1, NVIDIA T4"', {
      mode: 0o755,
    })
    vi.stubEnv('PATH', `${directory}${delimiter}${process.env.PATH}`)
    expect(json('doctor')).toMatchObject({
      backend: 'tensorflow',
      compiled: true,
      reason: expect.stringMatching(
        /cuda:0 failed: This libtensorflow is a CPU build.* Missing: .*libcudnn.so.9.* "npm run setup"/,
      ),
      candidates: [
        { id: 'cpu', chosen: true, state: 'passed', framesPerSecond: expect.any(Number) },
        { id: 'cuda:0', chosen: false, state: 'failed', name: 'GPU: NVIDIA T4, CUDA' },
        { id: 'webgpu', chosen: false, state: 'software' },
      ],
    })
    expect(run(...TRAIN, '--device', 'cuda')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('CPU build'),
    })
    expect(run('device', 'webgpu')).toMatchObject({ status: 2, stderr: expect.stringContaining('software') })
    expect(json('device', 'cpu').choice).toBe('cpu')
    expect(json('device').choice).toBe('cpu')
  })
})

describe.skipIf(process.platform !== 'linux')('without the native binding', () => {
  const removeBinding = () =>
    vi.stubEnv('NODE_OPTIONS', `--require ${JSON.stringify(join(import.meta.dirname, 'missingBinding.cjs'))}`)

  it('trains and scores on WebGPU', () => {
    const expected = JSON.parse(run(...TRAIN, '--seed', '2', '--device', 'cpu').stdout)
    removeBinding()
    const separate = createCliRunner(join(directory, 'unbound'))
    separate.json(...GENERATE)
    const { device, metrics } = JSON.parse(separate.run(...TRAIN, '--seed', '2', '--device', 'webgpu').stdout)
    expect(device.backend).toBe('webgpu')
    expect(device.versions).not.toHaveProperty('tensorflow')
    expect(metrics.auroc).toBeCloseTo(expected.metrics.auroc, 1)
  })

  it('scans with the starter model on the CPU, and says what is missing', () => {
    const recording = join(import.meta.dirname, '../store/fixtures/format-1-band.cs8')
    const classify = () =>
      json('classify', recording, '--rate', '250k').bursts.map(({ verdict, label }) => ({ verdict, label }))
    const expected = classify()
    expect(expected).not.toHaveLength(0)
    removeBinding()
    expect(classify()).toEqual(expected)
    expect(json('doctor')).toMatchObject({
      backend: 'javascript',
      compiled: true,
      reason: expect.stringContaining('npm run setup'),
    })
  })
})
