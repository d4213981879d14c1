// Neither CUDA build of libtensorflow brings the libraries that it loads by name at run time.
// src-main/engine/native/cudaLibraries.ts lists them, and points TensorFlow at the two directories made here.
import { globSync, mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { basename, join } from 'node:path'
import { createPrefix } from './conda.js'
import { captureOutput, printStatus, runOnce, runStep, SetupError, toolchainDirectory } from './process.js'

const CUDA_PREFIX = join(toolchainDirectory, 'cuda')

/** `compiler` is the directory that holds bin/ptxas and nvvm/libdevice. */
const ROUTES = {
  // libtensorflow 2.19: CUDA 12 and cuDNN 9.
  conda: {
    packages: [
      ...['cuda-version=12', 'cuda-cudart', 'libcublas', 'libcufft', 'libcusolver', 'libcusparse'],
      ...['libcudnn=9', 'cuda-nvcc-tools', 'cuda-nvvm-tools'],
    ],
    install: (/** @type {string[]} */ packages) => createPrefix(CUDA_PREFIX, packages),
    libraries: 'lib/lib{cu,nv}*.so.*',
    compiler: '.',
  },
  // libtensorflow 2.9: CUDA 11 and cuDNN 8, from NVIDIA's own wheels.
  download: {
    packages: [
      ...['cuda-runtime', 'cuda-nvcc', 'cuda-nvrtc', 'cublas', 'cufft', 'curand', 'cusolver', 'cusparse'].map(
        (name) => `nvidia-${name}-cu11`,
      ),
      'nvidia-cudnn-cu11==8.*',
    ],
    install: (/** @type {string[]} */ packages) =>
      runStep('python3', [
        '-m',
        'pip',
        'install',
        '--quiet',
        '--only-binary=:all:',
        '--target',
        CUDA_PREFIX,
        ...packages,
      ]),
    libraries: 'nvidia/*/lib/lib*.so.*',
    compiler: 'nvidia/cuda_nvcc',
  },
}

export function hasNvidiaDriver() {
  return captureOutput('nvidia-smi', ['-L'])?.includes('GPU') ?? false
}

/** @param {keyof typeof ROUTES} route How libtensorflow was installed. */
export function ensureCudaLibraries(route) {
  const { packages, install, libraries, compiler } = ROUTES[route]
  runOnce(join(CUDA_PREFIX, '.wavesift-installed'), packages.join(' '), () => {
    printStatus('Installing the CUDA libraries (a download of about 2 GB)…')
    rmSync(CUDA_PREFIX, { recursive: true, force: true })
    if (!install(packages)) {
      rmSync(CUDA_PREFIX, { recursive: true, force: true })
      throw new SetupError(
        `${route === 'conda' ? 'micromamba' : 'pip'} could not install the CUDA libraries.`,
      )
    }
    // A directory of links, so that no other library of the prefix overrides the system's.
    mkdirSync(join(CUDA_PREFIX, 'libraries'))
    for (const path of globSync(libraries, { cwd: CUDA_PREFIX }))
      symlinkSync(join('..', path), join(CUDA_PREFIX, 'libraries', basename(path)))
    symlinkSync(compiler, join(CUDA_PREFIX, 'compiler'))
  })
}
