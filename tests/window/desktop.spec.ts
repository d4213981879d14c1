import { execFile } from 'node:child_process'
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { SCREEN_IDS, SCREEN_NAMES, getScreenShortcutKey } from '../../src-preload/contract/shell.ts'
import { copyFixture } from '../store/support.ts'
import { expectAccessible, expectVisibleFocus } from './support/accessibility.ts'
import { expect, test } from './support/fixture.ts'
import type { AppDriver } from './support/launch.ts'
import { getButton, getField } from './support/steps.ts'

const readLog = (app: AppDriver) => readFileSync(join(app.config, 'logs', 'wavesift.log'), 'utf8')
const getWindow = (app: AppDriver) => app.electron.browserWindow(app.page)
const getBounds = async (app: AppDriver) => (await getWindow(app)).evaluate((window) => window.getBounds())
const getAnalystInput = ({ page }: AppDriver) => getField(page, 'Analyst').getByRole('textbox')

/** Its name does not give its sample type, so the import dialog stays open to ask. */
function writeCapture(app: AppDriver, name: string) {
  writeFileSync(
    join(app.directory, name),
    Float32Array.from({ length: 8192 }, (_, index) => Math.sin(index * index)),
  )
  return join(app.directory, name)
}

test('a first launch: files from outside, empty screens, the keyboard, and a renderer crash', async ({
  app,
}) => {
  mkdirSync(app.config)
  const window = { x: 9000, y: -4000, width: 5000, height: 700, maximized: false }
  writeFileSync(join(app.config, 'settings.json'), JSON.stringify({ window, zoom: 'large' }))
  const page = await app.start({ plain: true, files: [writeCapture(app, 'first.bin')] })
  const cancel = (name: string) =>
    page.getByRole('dialog', { name }).getByRole('button', { name: 'Cancel', exact: true }).click()

  await test.step('a window left on a display that has gone comes back into view', async () => {
    const area = await app.electron.evaluate(({ screen }) => screen.getPrimaryDisplay().workArea)
    const { x, y, width, height } = await getBounds(app)
    expect([x, y, height]).toEqual([area.x, area.y, 700])
    expect(width).toBeLessThanOrEqual(area.width)
    await app.resize(1280, 720)
  })

  await test.step('files come from the launch, from a second launch and from the menu', async () => {
    await cancel('Open first.bin')
    const { args, env } = app.getLaunchCommand({ plain: true, files: [writeCapture(app, 'second.bin')] })
    await promisify(execFile)(createRequire(import.meta.url)('electron'), [...args, '--no-sandbox'], { env })
    await cancel('Open second.bin')
    await app.stubOpenDialog(writeCapture(app, '<marquee>.bin'))
    await app.clickMenuItem('File', 'Open Files…')
    await cancel('Open <marquee>.bin')
  })

  await test.step('every screen opens by its key, and offers a next step', async () => {
    for (const screen of SCREEN_IDS) {
      await page.keyboard.press(`Control+${getScreenShortcutKey(screen)}`)
      await expect(page.getByRole('heading', { level: 1 })).toHaveText(SCREEN_NAMES[screen])
      await expect(page.locator('main .body').getByRole('button').first()).toBeVisible()
      await expectAccessible(app, `an empty ${screen}`)
    }
    await expectVisibleFocus(page)
    await app.clickMenuItem('Help', 'Keyboard Shortcuts')
    await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText('Open files')
    await expectAccessible(app, 'the shortcuts')
  })

  await test.step('a crashed renderer is reloaded, and the crash is logged', async () => {
    const window = await getWindow(app)
    const prompts = await app.stubMessageBox('Load it again')
    const crash = () =>
      window.evaluate(async ({ webContents }) => {
        const loaded = new Promise<void>((resolve) => webContents.once('did-finish-load', () => resolve()))
        process.kill(webContents.getOSProcessId(), 'SIGKILL')
        await loaded
      })
    const text = () =>
      window.evaluate(({ webContents }) => webContents.executeJavaScript('document.body.innerText'))
    await crash()
    await expect.poll(text).toMatch(/Drop a directory of captures.*was loaded again/s)
    expect(await prompts()).toEqual([])
    await crash()
    expect(await prompts()).toEqual([expect.stringContaining('The window keeps failing')])
    expect(readLog(app)).toContain("[error] The page's process ended: killed")
  })
})

test('workspaces are made, switched, backed up and restored, and the window is remembered', async ({
  app,
}) => {
  const [home, other, copy] = ['Wavesift', 'R&D <marquee>', 'copy'].map((name) => join(app.directory, name))
  copyFixture(home)
  let page = await app.start({ plain: true })
  const backup = join(app.directory, 'saved.wavesift-backup')
  const notices = () => page.getByTestId('notices')
  const bounds = { x: 130, y: 70, width: 1310, height: 810 }

  await test.step('a non-empty directory is rejected as a workspace', async () => {
    await app.stubOpenDialog(app.directory)
    await app.clickMenuItem('File', 'New Workspace…')
    await expect(notices()).toContainText('is not empty')
    await app.clickMenuItem('File', 'Open Workspace…')
    await expect(notices()).toContainText('is not a workspace')
    await expectAccessible(app, 'error notices')
  })

  await test.step('each workspace keeps its own analyst', async () => {
    await app.clickMenuItem('View', 'Settings')
    await getAnalystInput(app).fill('Desk 1')
    await getAnalystInput(app).press('Enter')
    await app.stubSaveDialog(backup)
    await getButton(page, 'Back up…').click()
    await expect(notices()).toContainText('Saved saved.wavesift-backup')
    await app.stubOpenDialog(other)
    page = await app.switchWorkspace(() => app.clickMenuItem('File', 'New Workspace…'))
    expect(await (await getWindow(app)).evaluate((window) => window.getTitle())).toBe(
      'R&D <marquee> – Wavesift',
    )
    await expect(page.getByText('The library is empty')).toBeVisible()
    await app.navigateTo('Settings')
    await expect(getAnalystInput(app)).not.toHaveValue('Desk 1')
    await expect(page.getByRole('region', { name: 'Recent workspaces' })).toContainText(home)
  })

  await test.step('theme, zoom and bounds persist after a quit; a missing workspace is not recreated', async () => {
    await app.clickMenuItem('View', 'Theme', 'Dark')
    await expect(getField(page, 'Theme').getByRole('radio', { name: 'Dark' })).toBeChecked()
    await app.clickMenuItem('View', 'Zoom In')
    await expect(getField(page, 'Zoom')).toContainText('110%')
    await (await getWindow(app)).evaluate((window, bounds) => window.setBounds(bounds), bounds)
    await expect.poll(() => getBounds(app)).toEqual(bounds)
    await app.stop()
    renameSync(other, `${other} moved`)
    page = await app.start({ plain: true })
    await expect(page.getByRole('alert')).toContainText(`The workspace ${other} is not there`)
    await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark')
    expect(await page.evaluate('devicePixelRatio')).toBeCloseTo(1.1)
    expect(await getBounds(app)).toEqual(bounds)
    expect(readLog(app)).toContain('is not there')
    await app.clickMenuItem('View', 'Theme', 'System')
    await expectAccessible(app, 'a workspace that cannot be opened')
  })

  await test.step('from there, a backup is restored and a recent workspace opened', async () => {
    await app.electron.evaluate(
      ({ dialog }, answers) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: answers.splice(0, 1) })
      },
      [backup, copy],
    )
    page = await app.switchWorkspace(() => getButton(page, 'Restore a backup…').click())
    await expect(page.getByRole('region', { name: 'Datasets' })).toBeVisible()
    await app.navigateTo('Settings')
    await expect(getField(page, 'Directory')).toContainText(copy)
    await expect(getAnalystInput(app)).toHaveValue('Desk 1')
    renameSync(`${other} moved`, other)
    page = await app.switchWorkspace(() =>
      app.clickMenuItem('File', 'Recent Workspaces', other.replace('&', '&&')),
    )
    await expect(page.getByRole('contentinfo', { name: 'Jobs' })).toContainText('R&D <marquee>')
  })

  await test.step('a dialog that is left open does not block a quit', async () => {
    await app.electron.evaluate(
      ({ dialog }) => void (dialog.showOpenDialog = () => new Promise(() => undefined)),
    )
    await app.clickMenuItem('File', 'Open Workspace…')
    const child = app.electron.process()
    await app.stop()
    expect(child.exitCode).toBe(0)
  })
})
