// What a CUDA build of libtensorflow loads at run time: the libraries of TryDlopenCUDALibraries in its
// dlopen_checker.cc, and the files with which it compiles kernels.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

/** Each library's ABI version. libtensorflow 2.9 is built for CUDA 11.2, and 2.19 for CUDA 12. */
const ABI_VERSIONS = {
  11: {
    cudart: '11.0',
    cublas: 11,
    cublasLt: 11,
    cufft: 10,
    curand: 10,
    cusolver: 11,
    cusparse: 11,
    cudnn: 8,
  },
  12: { cudart: 12, cublas: 12, cublasLt: 12, cufft: 11, cusolver: 11, cusparse: 12, cudnn: 9 },
}
export const LIBDEVICE_NAME = 'libdevice.10.bc'

const splitPaths = (paths = '') => paths.split(delimiter).filter(Boolean)

/** Where a system-wide CUDA would be. */
const readSystemLocations = () => ({
  loaderCache: spawnSync('/sbin/ldconfig', ['-p'], { encoding: 'utf8' }).stdout ?? '',
  cudaRoot: process.platform === 'win32' ? process.env.CUDA_PATH : '/usr/local/cuda',
})

/** The names of the files that TensorFlow would not find with these variables. */
export function findMissingCudaFiles(
  tensorflowVersion: string,
  env: NodeJS.ProcessEnv = process.env,
  { loaderCache, cudaRoot } = readSystemLocations(),
): string[] {
  const isWindows = process.platform === 'win32'
  const names = Object.entries(ABI_VERSIONS[tensorflowVersion.startsWith('2.9.') ? 11 : 12]).map(
    ([name, version]) =>
      isWindows ? `${name}64_${String(version).replace('.', '')}.dll` : `lib${name}.so.${version}`,
  )
  const directories = splitPaths(isWindows ? env.PATH : env.LD_LIBRARY_PATH)
  const missing = names.filter(
    (name) =>
      !loaderCache.includes(`\t${name} `) &&
      !directories.some((directory) => existsSync(join(directory, name))),
  )
  const [, quoted, bare] = env.XLA_FLAGS?.match(/--xla_gpu_cuda_data_dir=(?:"([^"]*)"|(\S+))/) ?? []
  const roots = [quoted ?? bare, cudaRoot].filter((root) => root !== undefined)
  return roots.some((root) => existsSync(join(root, 'nvvm', 'libdevice', LIBDEVICE_NAME)))
    ? missing
    : [...missing, LIBDEVICE_NAME]
}
