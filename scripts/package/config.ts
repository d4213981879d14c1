import type { Configuration } from 'electron-builder'
import { join } from 'node:path'
import { modulesDirectory } from '../setup/process.js'

/** The window's executable. The plain name belongs to the command line. */
export const APP_NAME = 'wavesift-app'

const getLauncherFiles = (platform: string, to: string) => [{ from: `scripts/package/files/${platform}`, to }]

/** Only the Linux part has been run. */
export const config = {
  appId: 'wavesift',
  icon: 'resources/icon.png',
  artifactName: '${name}-${version}-${os}-${arch}.${ext}',
  publish: null,
  files: ['out/{main,preload,renderer}/**', 'resources/**'],
  // Plain Node runs the command line, and cannot read an archive.
  asar: false,
  // Set-up has already fetched Electron and bound the native modules, which payload.ts copies.
  electronDist: join(modulesDirectory, 'electron', 'dist'),
  beforeBuild: () => false,
  electronLanguages: ['en-US', 'en'],
  electronFuses: {
    // The window starts its engines from its own executable.
    runAsNode: true,
    enableNodeOptionsEnvironmentVariable: false,
    enableNodeCliInspectArguments: false,
    grantFileProtocolExtraPrivileges: false,
    resetAdHocDarwinSignature: true,
  },
  // The builder's own archive and .deb targets download their tools, so linux.ts uses the system's.
  linux: { target: 'dir', executableName: APP_NAME, extraFiles: getLauncherFiles('linux.sh', 'wavesift') },
  win: {
    target: ['nsis', 'zip'],
    executableName: APP_NAME,
    extraFiles: getLauncherFiles('windows.cmd', 'wavesift.cmd'),
  },
  nsis: { oneClick: false, allowToChangeInstallationDirectory: true },
  mac: {
    target: 'dmg',
    category: 'public.app-category.education',
    darkModeSupport: true,
    extraResources: getLauncherFiles('macos.sh', 'wavesift'),
  },
} satisfies Configuration
