import { captureOutput, printStatus, SetupError, runStep } from './process.js'

/** Debian dependency syntax. Debian 13 and Ubuntu 24.04 renamed two packages, and the old names are now virtual. */
export const DESKTOP_LIBRARIES = [
  'libgtk-3-0t64 | libgtk-3-0',
  'libnss3',
  'libasound2t64 | libasound2',
  'libgbm1',
  'libxss1',
]

/**
 * As root on Debian or Ubuntu, installs `packages`. Otherwise throws an error that names the install command.
 * @param {() => string | undefined} findMissing Returns a description of what is missing, or undefined.
 * @param {string[]} packages
 */
export function requireSystemPackages(findMissing, packages) {
  if (findMissing() && process.getuid?.() === 0 && captureOutput('apt-get', ['--version'])) {
    printStatus(`Installing system packages: ${packages.join(', ')}…`)
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
    runStep('apt-get', ['update', '-qq'])
    runStep('apt-get', ['satisfy', '-y', '-qq', ...packages], { env })
  }
  const missing = findMissing()
  if (missing)
    throw new SetupError(`${missing}\nOn Debian or Ubuntu: sudo apt-get satisfy "${packages.join(', ')}"`)
}

export function requireCompiler() {
  requireSystemPackages(
    () => (captureOutput('c++', ['--version']) ? undefined : 'A C++ compiler is missing.'),
    ['g++'],
  )
}

/** @param {string} executable */
export function requireDesktopLibraries(executable) {
  if (process.platform !== 'linux') return
  const findMissing = () => {
    const names = captureOutput('ldd', [executable])?.match(/\S+(?= => not found)/g)
    return names ? `Electron needs these system libraries: ${[...new Set(names)].join(', ')}.` : undefined
  }
  requireSystemPackages(findMissing, DESKTOP_LIBRARIES)
}

/** @param {string} purpose @param {Record<string, string>} packages Debian package names, keyed by program. */
function requireLinuxPrograms(purpose, packages) {
  if (process.platform !== 'linux') return
  const findMissing = () => {
    const missing = Object.keys(packages).filter(
      (program) => !captureOutput('sh', ['-c', `command -v ${program}`]),
    )
    return missing.length > 0 ? `${purpose} ${missing.join(' and ')}.` : undefined
  }
  requireSystemPackages(findMissing, [...new Set(Object.values(packages))])
}

export const requireTestPrograms = () =>
  requireLinuxPrograms('The tests need', {
    Xvfb: 'xvfb',
    strace: 'strace',
    unshare: 'util-linux',
    setpriv: 'util-linux',
  })

export const requireLinuxPackagers = () =>
  requireLinuxPrograms('Packaging needs', { 'dpkg-deb': 'dpkg', strip: 'binutils' })
