import { app, dialog, type BrowserWindow, type MessageBoxOptions } from 'electron'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { basename, dirname, extname, join } from 'node:path'
import { EVENT_CHANNEL } from '../../src-preload/channels.ts'
import type { PickedFile } from '../../src-preload/contract/define.ts'
import type { AppEvent } from '../../src-preload/contract/system.ts'
import { InputError } from '../common/errors.ts'
import { QuitError } from '../common/failures.ts'
import type { Desktop } from './handlers/context.ts'
import { printPdf } from './printPdf.ts'
import { ORIGIN } from './security.ts'

export class ElectronDesktop implements Desktop {
  private readonly paths = new Map<string, string>()
  private readonly pendingTasks = new Set<Promise<unknown>>()
  private loaded: Promise<unknown> = Promise.resolve()
  readonly printPdf = printPdf
  private readonly window: BrowserWindow

  constructor(window: BrowserWindow) {
    this.window = window
  }

  loadPage(): void {
    this.loaded = once(this.window.webContents, 'did-finish-load')
    // A load fails when the window closes or its renderer dies, and each of those has its own event.
    this.window.loadURL(`${ORIGIN}/index.html`).catch(() => undefined)
  }

  /** Waits until the page has loaded, so that no event is lost. */
  send(event: AppEvent): void {
    void this.loaded.then(() => {
      if (!this.window.isDestroyed()) this.window.webContents.send(EVENT_CHANNEL, event)
    })
  }

  sendFiles(files: PickedFile[]): void {
    if (files.length > 0) this.send({ type: 'files', files })
  }

  showFailure(message: string): void {
    this.send({ type: 'failure', message })
  }

  trackPendingTask(task: Promise<unknown>): void {
    this.pendingTasks.add(task)
    void task.finally(() => this.pendingTasks.delete(task))
  }

  async waitForPendingTasks(): Promise<void> {
    while (this.pendingTasks.size > 0) await Promise.allSettled(this.pendingTasks)
  }

  registerPaths(paths: string[]): PickedFile[] {
    return paths.map((path) => {
      const token = randomUUID()
      this.paths.set(token, path)
      return { token, name: basename(path) }
    })
  }

  resolveToken(token: string): string {
    const path = this.paths.get(token)
    if (!path) throw new InputError('The file token is unknown. Choose the file again.')
    return path
  }

  /** Without a `defaultPath`, Electron opens every dialog in the Downloads directory. */
  private lastDirectory = ''

  pickFiles: Desktop['pickFiles'] = async ({ title, filters, multiple, folder }) => {
    const { filePaths } = await this.awaitDialog(
      dialog.showOpenDialog(this.window, {
        title,
        filters,
        defaultPath: this.lastDirectory || undefined,
        properties: folder ? ['openDirectory'] : multiple ? ['openFile', 'multiSelections'] : ['openFile'],
      }),
    )
    if (filePaths[0]) this.lastDirectory = dirname(filePaths[0])
    return this.registerPaths(filePaths)
  }

  /** The dialog can create a directory. */
  async pickDirectory(title: string): Promise<string | undefined> {
    const { filePaths } = await this.awaitDialog(
      dialog.showOpenDialog(this.window, {
        title,
        // GTK would start in its list of recent files, where no directory can be created.
        defaultPath: app.getPath('home'),
        properties: ['openDirectory', 'createDirectory', 'promptToCreate'],
      }),
    )
    return filePaths.at(0)
  }

  pickSavePath: Desktop['pickSavePath'] = async ({ title, fileName, filters }) => {
    const { filePath } = await this.awaitDialog(
      dialog.showSaveDialog(this.window, {
        title,
        filters,
        // The name often comes from the user's own text.
        defaultPath: join(this.lastDirectory, fileName.replace(/[\\/:*?"<>|]/g, '-')),
        properties: ['showOverwriteConfirmation', 'createDirectory'],
      }),
    )
    if (!filePath) return null
    this.lastDirectory = dirname(filePath)
    const [{ extensions }] = filters
    if (extensions.includes(extname(filePath).slice(1).toLowerCase())) return filePath
    // Not every system's dialog adds the extension, and then it has not asked about that file either.
    const completed = `${filePath.replace(/\.$/, '')}.${extensions[0]}`
    const isAllowed =
      !existsSync(completed) ||
      (await this.confirm({
        type: 'warning',
        message: `${basename(completed)} already exists.`,
        detail: 'Replacing it overwrites its contents.',
        buttons: ['Replace', 'Cancel'],
        defaultId: 1,
      }))
    return isAllowed ? completed : null
  }

  /** Whether the user picks the first of two buttons. Escape picks the second. */
  async confirm(question: MessageBoxOptions & { buttons: [string, string] }): Promise<boolean> {
    const { response } = await this.awaitDialog(
      dialog.showMessageBox(this.window, { ...question, cancelId: 1 }),
    )
    return response === 0
  }

  /** A dialog never resolves if its parent window closes, as at a log-out, which would block the quit. */
  private awaitDialog<Result>(dialogPromise: Promise<Result>): Promise<Result> {
    const { promise: closedPromise, reject } = Promise.withResolvers<never>()
    const rejectOnClose = () => reject(new QuitError())
    this.window.once('closed', rejectOnClose)
    return Promise.race([dialogPromise, closedPromise]).finally(() =>
      this.window.off('closed', rejectOnClose),
    )
  }
}
