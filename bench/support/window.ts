import type { Locator, Page } from '@playwright/test'
import { createRequire } from 'node:module'
import { withTemporaryDirectory } from '../../src-main/formats/io/temporary.ts'
import startDisplay from '../../tests/window/support/display.ts'
import { AppDriver } from '../../tests/window/support/launch.ts'

/** A page that has not changed for this long has finished. */
const IDLE_MS = 500

/** The built app, not yet started, on a display and a workspace of its own. */
export function withApp<Result>(use: (app: AppDriver) => Promise<Result>): Promise<Result> {
  return withTemporaryDirectory(async (directory) => {
    const stopDisplay = await startDisplay()
    const app = new AppDriver(directory)
    // Otherwise Playwright holds the app back until it has attached.
    app.executablePath = createRequire(import.meta.url)('electron')
    try {
      return await use(app)
    } finally {
      await app.stop()
      stopDisplay()
    }
  })
}

/** Waits for an expression to hold in the page, whose security policy forbids Playwright's own way. */
export function waitForCondition(page: Page, condition: string): Promise<void> {
  return page.evaluate(`new Promise((resolve, reject) => {
    const check = () => (${condition} ? resolve() : setTimeout(check, 10))
    setTimeout(reject, 60_000, new Error(${JSON.stringify(`Never true: ${condition}`)}))
    check()
  })`)
}

/** Milliseconds from the input event of `act` to the last change painted, once `awaited` is visible and the DOM is idle. */
export async function measureSettleMs(
  page: Page,
  act: () => Promise<unknown>,
  awaited?: Locator,
): Promise<number> {
  // Given as text, because the TypeScript loader adds helpers to functions that the page lacks.
  await page.evaluate(`{
    const times = (window.times = {})
    for (const type of ['keydown', 'click']) addEventListener(type, (event) => (times.start ??= event.timeStamp), { capture: true, once: true })
    window.watcher?.disconnect()
    // An earlier step's notice may leave at any time.
    const counts = ({ target }) => !document.querySelector('[data-testid=notices]')?.contains(target)
    const stamp = () => (times.painted = performance.now())
    window.watcher = new MutationObserver((changes) => changes.some(counts) && requestAnimationFrame(() => setTimeout(stamp)))
    watcher.observe(document.body, { subtree: true, childList: true, characterData: true })
  }`)
  await act()
  await awaited?.first().waitFor({ timeout: 300_000 })
  await waitForCondition(page, `performance.now() - times.painted > ${IDLE_MS}`)
  return page.evaluate<number>('times.painted - times.start')
}

export const openScreen = (page: Page, name: string) =>
  page.getByRole('navigation').getByRole('button', { name }).click()

/** Gives a function that returns the longest time for which main has been blocked since, in milliseconds. */
export async function monitorMainEventLoop({ electron }: AppDriver): Promise<() => Promise<number>> {
  const delays = await electron.evaluateHandle(() => {
    const histogram = process.getBuiltinModule('node:perf_hooks').monitorEventLoopDelay({ resolution: 2 })
    histogram.enable()
    return histogram
  })
  return () => delays.evaluate(({ max }) => max / 1e6)
}

/** The sum of the peaks of Electron's own processes, which counts the pages that they share more than once. */
export function getPeakMegabytes({ electron }: AppDriver): Promise<number> {
  return electron.evaluate(({ app }) =>
    app.getAppMetrics().reduce((sum, { memory }) => sum + (memory.peakWorkingSetSize * 1024) / 1e6, 0),
  )
}
