// Set-up runs in a copy of its scripts, against shell scripts that stand in for the driver and the installers.
import { spawnSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { findMissingCudaFiles } from '../../src-main/engine/native/cudaLibraries.ts'
import { getTensorflowEnvironment } from '../../src-main/engine/native/environment.ts'
import { createScratchDirectory } from '../support/examples.ts'

const directory = createScratchDirectory()
const TFJS_NODE = 'node_modules/@tensorflow/tfjs-node-gpu'
const LIBDEVICE = 'nvvm/libdevice/libdevice.10.bc'

/** Each package's files that TensorFlow needs, from its own install directory. */
const PACKAGE_FILES = {
  'libtensorflow=2.19.1=cuda*': ['conda-meta/libtensorflow-2.19.1-cuda128_0.json'],
  'libtensorflow=2.19.1=cpu*': ['conda-meta/libtensorflow-2.19.1-cpu_0.json'],
  'cuda-cudart': ['lib/libcudart.so.12', 'lib/libz.so.1'],
  libcublas: ['lib/libcublas.so.12', 'lib/libcublasLt.so.12'],
  libcufft: ['lib/libcufft.so.11'],
  libcusolver: ['lib/libcusolver.so.11'],
  libcusparse: ['lib/libcusparse.so.12'],
  'libcudnn=9': ['lib/libcudnn.so.9'],
  'cuda-nvvm-tools': [LIBDEVICE],
  'nvidia-cuda-runtime-cu11': ['nvidia/cuda_runtime/lib/libcudart.so.11.0'],
  'nvidia-cublas-cu11': ['nvidia/cublas/lib/libcublas.so.11', 'nvidia/cublas/lib/libcublasLt.so.11'],
  'nvidia-cufft-cu11': ['nvidia/cufft/lib/libcufft.so.10'],
  'nvidia-curand-cu11': ['nvidia/curand/lib/libcurand.so.10'],
  'nvidia-cusolver-cu11': ['nvidia/cusolver/lib/libcusolver.so.11'],
  'nvidia-cusparse-cu11': ['nvidia/cusparse/lib/libcusparse.so.11'],
  'nvidia-cudnn-cu11==8.*': ['nvidia/cudnn/lib/libcudnn.so.8'],
  'nvidia-cuda-nvcc-cu11': [`nvidia/cuda_nvcc/${LIBDEVICE}`],
}

const INSTALLER = `
[ "$1" = --version ] && echo 2.0 && exit
for argument; do
  case $previous in --prefix|--target) target=$argument;; esac
  [ "$argument" = "$FAILING" ] && exit 1
  case $argument in ${Object.entries(PACKAGE_FILES)
    .map(([name, files]) => `'${name}') files="$files ${files.join(' ')}";;`)
    .join('\n')} esac
  previous=$argument
done
for file in $files; do /bin/mkdir -p "$target/\${file%/*}"; : > "$target/$file"; done`

const DOWNLOADER = `const fs = require('fs')
for (const path of ['lib/napi-v8', 'deps/lib']) fs.mkdirSync(path, { recursive: true })
for (const path of ['lib/napi-v8/tfjs_binding.node', 'deps/lib/tensorflow.dll']) fs.writeFileSync(path, process.argv[2])`

const PROGRAMS = {
  'nvidia-smi': 'echo "GPU 0: NVIDIA T4"',
  micromamba: INSTALLER,
  python3: INSTALLER,
  'c++': 'echo 1',
}

function createMachine(name: string, programs: string[]) {
  const root = join(directory, `${name} checkout`)
  cpSync(join(import.meta.dirname, '../../scripts/setup'), join(root, 'scripts/setup'), { recursive: true })
  for (const path of ['bin', `${TFJS_NODE}/scripts`]) mkdirSync(join(root, path), { recursive: true })
  writeFileSync(join(root, 'package.json'), '{ "type": "module" }')
  writeFileSync(join(root, TFJS_NODE, 'scripts/install.js'), DOWNLOADER)
  const addProgram = (program: string) =>
    writeFileSync(join(root, 'bin', program), `#!/bin/sh\n${PROGRAMS[program]}`, { mode: 0o755 })
  programs.forEach(addProgram)
  const setUp = ({ shouldRetry = false, failing = 'none', platform = 'linux' } = {}) => {
    const script = `const { ensureTensorflow } = await import('./scripts/setup/tensorflow.js')
      Object.defineProperty(process, 'platform', { value: '${platform}' })
      ensureTensorflow(${shouldRetry})`
    const env = { PATH: join(root, 'bin'), FAILING: failing }
    const { status, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', script], {
      cwd: root,
      env,
      encoding: 'utf8',
    })
    expect(status, stderr).toBe(0)
    return stderr
  }
  const findMissing = (version: string) =>
    findMissingCudaFiles(version, getTensorflowEnvironment(join(root, '.toolchain')), {
      loaderCache: '',
      cudaRoot: undefined,
    })
  return { root, addProgram, setUp, findMissing }
}

describe.skipIf(process.platform !== 'linux' || process.arch !== 'x64')('set-up', () => {
  it.each([
    ['micromamba', '2.19.1'],
    ['python3', '2.9.1'],
  ])('installs with %s all that libtensorflow %s loads, once', (installer, version) => {
    const { root, setUp, findMissing } = createMachine(installer, ['nvidia-smi', 'c++', installer])
    expect(findMissing(version)).toEqual(
      expect.arrayContaining([expect.stringMatching(/^libcudnn/), 'libdevice.10.bc']),
    )
    setUp()
    expect(findMissing(version)).toEqual([])
    expect(existsSync(join(root, '.toolchain/cuda/libraries/libz.so.1'))).toBe(false)
    expect(setUp()).toBe('')
  })

  it('installs no CUDA without a driver, and adds it when asked after one is installed', () => {
    const { root, addProgram, setUp, findMissing } = createMachine('later', ['c++', 'micromamba'])
    expect(setUp()).not.toMatch(/cuda/i)
    expect(getTensorflowEnvironment(join(root, '.toolchain'))).not.toHaveProperty('XLA_FLAGS')
    addProgram('nvidia-smi')
    setUp({ shouldRetry: true })
    expect(findMissing('2.19.1')).toEqual([])
  })

  it('goes on after a failed CUDA install, keeps the reason, and retries only when asked', () => {
    const { root, setUp, findMissing } = createMachine('failing', ['nvidia-smi', 'c++', 'micromamba'])
    const failurePath = join(root, '.toolchain/cuda.failure')
    expect(setUp({ failing: 'libcudnn=9' })).toContain('The CPU and WebGPU work without them.')
    expect(readFileSync(failurePath, 'utf8')).toBe('micromamba could not install the CUDA libraries.')
    expect(setUp()).toBe('')
    setUp({ shouldRetry: true })
    expect([findMissing('2.19.1'), existsSync(failurePath)]).toEqual([[], false])
  })

  it('goes on without the binding', () => {
    const { root, setUp } = createMachine('offline', [])
    rmSync(join(root, TFJS_NODE, 'scripts/install.js'))
    expect(setUp()).toContain('scanning and the starter model work')
    expect(setUp()).toBe('')
  })

  it('puts tensorflow.dll beside the binding on Windows', () => {
    const { root, setUp } = createMachine('windows', [])
    setUp({ platform: 'win32' })
    expect(readFileSync(join(root, TFJS_NODE, 'lib/napi-v8/tensorflow.dll'), 'utf8')).toBe('cpu')
  })
})
