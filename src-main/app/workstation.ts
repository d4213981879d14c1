import { app, type BrowserWindow } from 'electron'
import { once } from 'node:events'
import { basename, join } from 'node:path'
import { InputError } from '../common/errors.ts'
import { QuitError } from '../common/failures.ts'
import { writeLog } from '../common/log.ts'
import { updatePreferences, type Preferences } from '../common/preferences.ts'
import { JobQueue } from '../jobs/queue.ts'
import type { Workspace } from '../store/types.ts'
import { closeWorkspace } from '../store/workspace.ts'
import { ElectronDesktop } from './desktop.ts'
import { monitorRenderer } from './errorHandling.ts'
import type { WindowContext } from './handlers/context.ts'
import { registerIpcHandlers } from './ipc.ts'
import { installMenu } from './menu.ts'
import { trySavePreferences, addRecentWorkspace } from './recentWorkspaces.ts'
import { resumeInterruptedWork } from './resume.ts'
import { watchWorkspace } from './watch.ts'
import { openWindow } from './window.ts'
import type { WindowSession, WorkspaceOpenResult } from './windowSession.ts'

const MAX_LISTED_JOBS = 5

/**
 * One window on one workspace. Another workspace gets a new window, so that no id that a page still holds can
 * ever name a row of the wrong one.
 */
export class Workstation implements WindowSession {
  readonly window: BrowserWindow
  readonly desktop: ElectronDesktop
  readonly context: WindowContext
  private nextWorkspace?: WorkspaceOpenResult
  private isCloseAllowed = false
  readonly opening: WorkspaceOpenResult

  constructor(buildDirectory: string, opening: WorkspaceOpenResult) {
    this.opening = opening
    this.window = openWindow(buildDirectory, `${basename(opening.directory)} – Wavesift`)
    const desktop = (this.desktop = new ElectronDesktop(this.window))
    this.context = {
      // Without a workspace the page still opens, to say why and to offer another.
      get workspace() {
        if (opening.workspace) return opening.workspace
        throw new InputError(opening.problem)
      },
      jobs: new JobQueue({ path: join(buildDirectory, 'main', 'engine.js') }, (jobs) =>
        desktop.send({ type: 'jobs', jobs }),
      ),
      desktop,
      changed: (topic) => desktop.send({ type: 'changed', topic }),
    }
    registerIpcHandlers(this)
    monitorRenderer(this)
    desktop.loadPage()
  }

  /** Resolves once the window has closed and pending tasks have ended, with the next workspace to show, if any. */
  async run(): Promise<WorkspaceOpenResult | undefined> {
    const { directory, workspace, problem, notice } = this.opening
    if (notice) this.desktop.send({ type: 'success', message: notice })
    installMenu(this)
    this.window.on('close', (event) => {
      if (this.isCloseAllowed || this.context.jobs.list().length === 0) return
      event.preventDefault()
      void this.confirmStopJobs('Quit').then((confirmed) => confirmed && app.quit())
    })
    // A log-out or a signal cannot wait for an answer.
    const allowClose = () => (this.isCloseAllowed = true)
    app.once('before-quit', allowClose)
    if (workspace) {
      addRecentWorkspace(directory)
      resumeInterruptedWork(this.context)
      watchWorkspace(this.context)
    }
    writeLog(problem ? 'warn' : 'info', problem ?? `Wavesift ${app.getVersion()} opened ${directory}`)

    await once(this.window, 'closed')
    app.off('before-quit', allowClose)
    this.context.jobs.close(new QuitError())
    await this.desktop.waitForPendingTasks()
    if (workspace) closeWorkspace(workspace)
    return this.nextWorkspace
  }

  /** Saves preferences and refreshes the menus and the renderer. */
  updatePreferences(changes: Partial<Preferences>): void {
    updatePreferences(changes)
    installMenu(this)
    this.context.changed('settings')
  }

  /** If `open` throws, or the user would rather let the jobs finish, the window stays as it is. */
  async switchWorkspace(open: () => Workspace, notice?: string): Promise<boolean> {
    if (!(await this.confirmStopJobs('Switch'))) return false
    const workspace = open()
    trySavePreferences({ chosenWorkspace: workspace.directory })
    this.nextWorkspace = { directory: workspace.directory, workspace, notice }
    this.isCloseAllowed = true
    this.window.close()
    return true
  }

  private async confirmStopJobs(verb: 'Quit' | 'Switch'): Promise<boolean> {
    const titles = this.context.jobs.list().map(({ title }) => title)
    if (titles.length === 0) return true
    return this.desktop.confirm({
      type: 'question',
      message: `${verb} and stop ${titles.length === 1 ? 'the job' : `${titles.length} jobs`} in progress?`,
      detail: [
        ...titles.slice(0, MAX_LISTED_JOBS),
        '',
        'Trainings and studies resume from their last checkpoint when this workspace next opens. Other jobs must be started again.',
      ].join('\n'),
      buttons: [verb, 'Keep working'],
      defaultId: 1,
    })
  }
}
