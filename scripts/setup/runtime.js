import { existsSync, globSync, mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { createPrefix, hasConda, MICROMAMBA_ADVICE } from './conda.js'
import { hasNvidiaDriver } from './cuda.js'
import { runOnce, printStatus, SetupError, toolchainDirectory } from './process.js'

const TENSORFLOW_SPEC = 'libtensorflow=2.19.1'
export const RUNTIME_PREFIX = join(toolchainDirectory, 'runtime')

export const hasCondaCudaBuild = () =>
  globSync('conda-meta/libtensorflow-*-cuda*.json', { cwd: RUNTIME_PREFIX }).length > 0

/**
 * Prefers conda-forge's libtensorflow, which is newer and faster than tfjs-node's. Returns whether it is installed.
 * @param {boolean} shouldRetry Whether to replace a CPU build if there is an NVIDIA driver now.
 */
export function ensureCondaTensorflow(shouldRetry) {
  if (!existsSync(RUNTIME_PREFIX) && !hasConda()) return false
  const stampPath = join(toolchainDirectory, 'runtime.stamp')
  if (shouldRetry && !hasCondaCudaBuild() && hasNvidiaDriver() && hasConda())
    rmSync(stampPath, { force: true })
  runOnce(stampPath, TENSORFLOW_SPEC, installFromConda)
  return true
}

function installFromConda() {
  if (!hasConda()) throw new SetupError(`${RUNTIME_PREFIX} is outdated. Delete it, or ${MICROMAMBA_ADVICE}.`)
  for (const variant of hasNvidiaDriver() ? ['cuda', 'cpu'] : ['cpu']) {
    printStatus(`Installing libtensorflow (${variant}) from conda-forge…`)
    rmSync(RUNTIME_PREFIX, { recursive: true, force: true })
    if (createPrefix(RUNTIME_PREFIX, [`${TENSORFLOW_SPEC}=${variant}*`]))
      return linkCxxRuntime(RUNTIME_PREFIX)
    printStatus(`The ${variant} build could not be installed.`)
  }
  rmSync(RUNTIME_PREFIX, { recursive: true, force: true })
  throw new SetupError(
    `micromamba could not install ${TENSORFLOW_SPEC}. It requires network access and glibc 2.28 or later.`,
  )
}

/**
 * Creates the directory that processes which load TensorFlow have on LD_LIBRARY_PATH. It contains only the C++
 * runtime, so that no other system library is overridden.
 * @param {string} prefix
 */
export function linkCxxRuntime(prefix) {
  mkdirSync(join(prefix, 'cxx'))
  for (const name of ['libstdc++.so.6', 'libgcc_s.so.1'])
    symlinkSync(`../lib/${name}`, join(prefix, 'cxx', name))
}
