import { _electron, type ElectronApplication, type Page } from '@playwright/test'
import { join, resolve } from 'node:path'

const root = resolve(import.meta.dirname, '../../..')

interface LaunchOptions {
  files?: string[]
  plain?: boolean
  /** The screen to go to. The app itself opens on the survey, and stays there if it is given `files`. */
  screen?: string
}

/** Tests put `<marquee>` into names and notes. Wherever it becomes an element, however briefly, the test fails. */
function watchForMarkup() {
  const found = document.getElementsByTagName('marquee')
  new MutationObserver(() => {
    if (found.length > 0) console.error(`Text became markup: ${found[0].parentElement?.outerHTML}`)
  }).observe(document.body, { childList: true, subtree: true })
}

/** The built app in real Electron. Its workspace, settings and profile are in `directory`. */
export class AppDriver {
  /** Uncaught errors and console errors of the page. */
  readonly errors: string[] = []
  electron!: ElectronApplication
  page!: Page
  /** With one, Playwright adds none of its own Chromium switches. */
  executablePath?: string
  readonly directory: string

  constructor(directory: string) {
    this.directory = directory
  }

  get workspace() {
    return join(this.directory, 'workspace')
  }

  get config() {
    return join(this.directory, 'config')
  }

  /** What Electron is started with. `plain` names no workspace, as a desktop icon does. */
  getLaunchCommand({ files = [], plain = false }: LaunchOptions = {}) {
    const workspace = plain ? [] : ['--workspace', this.workspace]
    return {
      args: [root, ...workspace, `--user-data-dir=${join(this.directory, 'profile')}`, ...files],
      env: {
        ...process.env,
        WAVESIFT_WORKSPACE: undefined as never,
        WAVESIFT_CONFIG: this.config,
        HOME: this.directory,
      },
    }
  }

  async start(launch: LaunchOptions = {}) {
    const { executablePath } = this
    this.electron = await _electron.launch({
      ...this.getLaunchCommand(launch),
      executablePath,
      chromiumSandbox: false,
    })
    return this.attach(await this.electron.firstWindow(), launch.files ? 'Survey' : launch.screen)
  }

  /** Another workspace opens in a new window. */
  async switchWorkspace(action: () => Promise<unknown>) {
    const opened = this.electron.waitForEvent('window', { timeout: 60_000 })
    // A click may close its page before it has been acknowledged.
    await action().catch((error) => this.page.isClosed() || Promise.reject(error))
    return this.attach(await opened)
  }

  private async attach(page: Page, screen = 'Library') {
    this.page = page
    page.setDefaultTimeout(60_000)
    page.on('pageerror', (error) => this.errors.push(error.message))
    page.on('console', (message) => message.type() === 'error' && this.errors.push(message.text()))
    await page.emulateMedia({ reducedMotion: 'reduce' })
    await page.getByRole('heading', { level: 1 }).waitFor()
    await page.evaluate(watchForMarkup)
    const isOnSurvey = await page.getByRole('heading', { level: 1, name: 'Survey', exact: true }).isVisible()
    if (isOnSurvey && screen !== 'Survey') await this.navigateTo(screen)
    return page
  }

  /** Clicks an item of the native menus, such as ('View', 'Theme', 'Dark'). */
  clickMenuItem(...labels: string[]) {
    return this.electron.evaluate(({ Menu }, labels) => {
      let item: any = { submenu: Menu.getApplicationMenu() }
      for (const label of labels)
        item = item.submenu.items.find((other: any) => other.label.replace(/^&/, '') === label)
      item.click()
    }, labels)
  }

  /** From now on, native questions get this button. Gives a function that lists those asked since. */
  async stubMessageBox(button: string) {
    const prompts = await this.electron.evaluateHandle(({ dialog }, button) => {
      const prompts: string[] = []
      dialog.showMessageBox = async (...args: any[]) => {
        const { message, detail, buttons } = args.at(-1)
        prompts.push(`${message} ${detail}`)
        return { response: buttons.indexOf(button), checkboxChecked: false }
      }
      return prompts
    }, button)
    return () => prompts.jsonValue()
  }

  async stop() {
    await this.electron?.close()
  }

  async restart(launch?: LaunchOptions) {
    await this.stop()
    return this.start(launch)
  }

  async navigateTo(screen: string) {
    await this.page.getByRole('navigation').getByRole('button', { name: screen }).click()
    await this.page.getByRole('heading', { level: 1, name: screen }).waitFor()
  }

  /** From now on, the native open dialog answers with these files. */
  stubOpenDialog(...filePaths: string[]) {
    return this.electron.evaluate(({ dialog }, filePaths) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths })
    }, filePaths)
  }

  stubSaveDialog(filePath: string) {
    return this.electron.evaluate(({ dialog }, filePath) => {
      dialog.showSaveDialog = async () => ({ canceled: false, filePath })
    }, filePath)
  }

  async resize(width: number, height: number) {
    const window = await this.electron.browserWindow(this.page)
    await window.evaluate((window, [width, height]) => window.setContentSize(width, height), [width, height])
  }

  /** Through the system's preference, which the app follows until the user picks a theme. */
  setTheme(colorScheme: 'light' | 'dark') {
    return this.page.emulateMedia({ colorScheme })
  }
}
