import { existsSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { APP_DIRECTORY } from '../entryPoints.ts'

const TOOLCHAIN_DIRECTORY = join(APP_DIRECTORY, '.toolchain')

/**
 * Environment variables that a process must start with in order to load conda-forge's libtensorflow, which requires a
 * newer libstdc++ than the system's, to which Node links, and the CUDA libraries if set-up installed them.
 * LD_PRELOAD cannot express a path that contains a space.
 */
export function getTensorflowEnvironment(toolchainDirectory = TOOLCHAIN_DIRECTORY): Record<string, string> {
  const [libraries, compiler] = ['libraries', 'compiler'].map((name) =>
    join(toolchainDirectory, 'cuda', name),
  )
  const hasCuda = existsSync(compiler)
  const directories = [
    join(toolchainDirectory, 'runtime', 'cxx'),
    hasCuda && libraries,
    process.env.LD_LIBRARY_PATH,
  ]
  return {
    LD_LIBRARY_PATH: directories.filter(Boolean).join(delimiter),
    ...(hasCuda && {
      XLA_FLAGS: `--xla_gpu_cuda_data_dir="${compiler}" ${process.env.XLA_FLAGS ?? ''}`.trim(),
    }),
  }
}

/** Why set-up could not install that part, if it tried and failed. */
export function readSetupFailure(part: 'tensorflow' | 'cuda'): string | undefined {
  const path = join(TOOLCHAIN_DIRECTORY, `${part}.failure`)
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined
}
