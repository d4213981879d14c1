import { captureOutput, runStep } from './process.js'

const CHANNEL = ['--override-channels', '-c', 'conda-forge']

export const MICROMAMBA_ADVICE = 'install micromamba (https://mamba.readthedocs.io) and run this again'

/** The builds that Wavesift takes from conda-forge exist for x86-64 Linux. */
export function hasConda() {
  return (
    process.platform === 'linux' && process.arch === 'x64' && !!captureOutput('micromamba', ['--version'])
  )
}

/** @param {string} prefix @param {string[]} packages */
export function createPrefix(prefix, packages) {
  return runStep('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, ...CHANNEL, ...packages])
}

/** One build's URL with its checksum, which installs it without solving. @param {string} spec */
export function getPinnedUrl(spec) {
  const searchOutput = captureOutput('micromamba', ['search', '--json', ...CHANNEL, spec])
  /** @type {{ url: string, sha256: string } | undefined} */
  const build = searchOutput && JSON.parse(searchOutput).result.pkgs[0]
  return build && `${build.url}#sha256:${build.sha256}`
}
