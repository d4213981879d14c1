import { join } from 'node:path'
import { createPrefix, hasConda } from './conda.js'
import { captureOutput, printStatus, toolchainDirectory } from './process.js'
import { requireSystemPackages } from './system.js'

const prefix = join(toolchainDirectory, 'valkey')

export const findQueueServer = () =>
  ['valkey-server', 'redis-server', join(prefix, 'bin', 'valkey-server')].find((path) =>
    captureOutput(path, ['--version']),
  )

/** For the tests of workers. conda-forge's comes first, because it needs no root and starts no service. */
export function ensureQueueServer() {
  if (!findQueueServer() && hasConda()) {
    printStatus('Installing Valkey from conda-forge…')
    createPrefix(prefix, ['valkey-server'])
  }
  const findMissing = () =>
    findQueueServer() ? undefined : 'The tests of workers need redis-server or valkey-server.'
  requireSystemPackages(findMissing, ['redis-server'])
}
