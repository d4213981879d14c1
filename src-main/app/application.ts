import { app, session } from 'electron'
import { join } from 'node:path'
import { z } from 'zod'
import { description, license } from '../common/manifest.ts'
import { installErrorLogging } from './errorHandling.ts'
import { hardenSession } from './security.ts'
import type { WorkspaceOpenResult } from './windowSession.ts'
import { openInitialWorkspace } from './workspaces.ts'
import { Workstation } from './workstation.ts'

export interface LaunchOptions {
  workspace?: string
  /** Absolute paths. */
  files: string[]
}

const forwardedPathsSchema = z.array(z.string()).catch([])

/** Shows one workspace after another, until the user quits. `buildDirectory` holds the build output. */
export async function runApplication(
  buildDirectory: string,
  { workspace, files }: LaunchOptions,
): Promise<void> {
  // A plain launch, as from a file manager, goes to the window that is open. One that names a workspace gets its own.
  if (!workspace && !app.requestSingleInstanceLock({ files })) return
  let workstation: Workstation | undefined
  let quitting = false
  const pendingPaths = [...files]

  function openFiles(paths: string[]) {
    pendingPaths.push(...paths)
    if (!workstation || workstation.window.isDestroyed()) return
    if (workstation.opening.workspace)
      workstation.desktop.sendFiles(workstation.desktop.registerPaths(pendingPaths.splice(0)))
  }

  installErrorLogging()
  app.on('before-quit', () => (quitting = true))
  app.on('open-file', (_event, path) => openFiles([path]))
  app.on('second-instance', (_event, _arguments, _workingDirectory, launch) => {
    openFiles(forwardedPathsSchema.parse((launch as LaunchOptions).files))
    if (!workstation || workstation.window.isDestroyed()) return
    if (workstation.window.isMinimized()) workstation.window.restore()
    workstation.window.focus()
  })

  await app.whenReady()
  hardenSession(session.defaultSession, join(buildDirectory, 'renderer'))
  app.setAboutPanelOptions({
    applicationName: 'Wavesift',
    applicationVersion: `${app.getVersion()} (Electron ${process.versions.electron})`,
    copyright: `${description}. ${license} licence.`,
    iconPath: join(buildDirectory, '..', 'resources', 'icon.png'),
  })
  let opening: WorkspaceOpenResult | undefined = openInitialWorkspace(workspace)
  while (opening && !quitting) {
    workstation = new Workstation(buildDirectory, opening)
    openFiles([])
    opening = await workstation.run()
  }
}
