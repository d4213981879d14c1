import { execFile } from 'node:child_process'
import {
  chmodSync,
  cpSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import manifest from '../../package.json' with { type: 'json' }
import { root } from '../setup/process.js'
import { DESKTOP_LIBRARIES } from '../setup/system.js'
import { APP_NAME } from './config.ts'
import { listFiles } from './licenses.ts'

const { description, name, version } = manifest
const runCommand = promisify(execFile)

const DEBIAN_ARCH = process.arch === 'x64' ? 'amd64' : process.arch
const DESKTOP_FILES = {
  'applications/wavesift.desktop': 'scripts/package/files/wavesift.desktop',
  'icons/hicolor/512x512/apps/wavesift.png': 'resources/icon.png',
  'icons/hicolor/scalable/apps/wavesift.svg': 'resources/icon.svg',
}

/** Packs the unpacked app into an archive and a .deb beside it. Returns their paths. */
export async function createLinuxPackages(unpacked: string, fast: boolean): Promise<string[]> {
  const output = join(unpacked, '..')
  const stagingDirectory = mkdtempSync(join(output, 'tree-'))
  const installDirectory = join(stagingDirectory, 'opt', name)
  mkdirSync(join(stagingDirectory, 'opt'))
  renameSync(unpacked, installDirectory)
  addDesktopFiles(stagingDirectory, installDirectory)
  addControl(stagingDirectory)
  await runCommand('chmod', ['-R', 'u+w,go-w,a+rX', stagingDirectory])
  // Where users cannot create namespaces, as on Ubuntu 24.04, Chromium's sandbox needs this helper to run as root.
  chmodSync(join(installDirectory, 'chrome-sandbox'), 0o4755)

  const archive = join(output, `${name}-${version}-linux-${process.arch}.tar.gz`)
  const deb = join(output, `${name}_${version}_${DEBIAN_ARCH}.deb`)
  const compressor = `--use-compress-program=gzip -${fast ? 1 : 6}`
  await Promise.all([
    runCommand('tar', [
      '--create',
      compressor,
      '--owner=0',
      '--group=0',
      '--mode=u-s',
      '--file',
      archive,
      '-C',
      join(stagingDirectory, 'opt'),
      name,
    ]),
    runCommand('dpkg-deb', [
      '--root-owner-group',
      '-Zzstd',
      `-z${fast ? 1 : 12}`,
      '--build',
      stagingDirectory,
      deb,
    ]),
  ])
  rmSync(stagingDirectory, { recursive: true })
  return [archive, deb]
}

function addDesktopFiles(stagingDirectory: string, installDirectory: string): void {
  for (const [to, from] of Object.entries(DESKTOP_FILES)) {
    for (const share of [join(installDirectory, 'share'), join(stagingDirectory, 'usr', 'share')])
      cpSync(join(root, from), join(share, to))
  }
  cpSync(join(root, 'LICENSE'), join(stagingDirectory, 'usr', 'share', 'doc', name, 'copyright'))
  mkdirSync(join(stagingDirectory, 'usr', 'bin'))
  for (const program of [name, APP_NAME])
    symlinkSync(`../../opt/${name}/${program}`, join(stagingDirectory, 'usr', 'bin', program))
}

function addControl(stagingDirectory: string): void {
  const bytes = listFiles(stagingDirectory).reduce((sum, path) => sum + lstatSync(path).size, 0)
  const fields = {
    Package: name,
    Version: version,
    Architecture: DEBIAN_ARCH,
    Maintainer: 'The Wavesift project',
    Section: 'science',
    Priority: 'optional',
    'Installed-Size': Math.ceil(bytes / 1024),
    Depends: ['libc6 (>= 2.28)', ...DESKTOP_LIBRARIES].join(', '),
    Recommends: 'libvulkan1, mesa-vulkan-drivers | vulkan-icd',
    Description: `${description}\n Names the modulations that it was trained on, and rejects the others.`,
  }
  mkdirSync(join(stagingDirectory, 'DEBIAN'))
  const lines = Object.entries(fields).map(([field, value]) => `${field}: ${value}\n`)
  writeFileSync(join(stagingDirectory, 'DEBIAN', 'control'), lines.join(''))
}
