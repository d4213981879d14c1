// Compare and Review in the real window, on a million scored frames a run.
import type { Page } from '@playwright/test'
import type { AppDriver } from '../tests/window/support/launch.ts'
import { prepareLargeWorkspace } from './millionFrames.ts'
import { scaleCount, type Benchmarks } from './support/figures.ts'
import { openScreen, getPeakMegabytes, monitorMainEventLoop, withApp } from './support/window.ts'

const FRAMES = scaleCount(1_000_000)
const RUNS = 4
const PRESSES = 15
/** Lets what waits for a pause, such as the inspector, finish between presses. */
const PAUSE_MS = 600

const METRICS = '[aria-label=Metrics] thead'
const LAST_CHANGE = '[aria-label="Last change"]'

/** Milliseconds from the input event of `act` until the frame in which `selector` appears or changes is painted. */
async function measureResponseMs(page: Page, selector: string, act: () => Promise<void>): Promise<number> {
  // Given as text, because the TypeScript loader adds helpers to functions that the page lacks.
  await page.evaluate(`{
    const read = () => document.querySelector(${JSON.stringify(selector)})?.textContent
    const before = read()
    let start
    for (const type of ['keydown', 'click']) addEventListener(type, (event) => (start = event.timeStamp), { capture: true, once: true })
    window.answered = new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (read() === before) return
        observer.disconnect()
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)))
      })
      observer.observe(document.body, { subtree: true, childList: true, characterData: true })
    })
    undefined
  }`)
  await act()
  const milliseconds = await page.evaluate<number>('window.answered')
  await page.waitForTimeout(PAUSE_MS)
  return milliseconds
}

/** The median and the slowest of many presses of a key. After each, `restore` is pressed without being timed. */
async function measureKeyPresses(
  page: Page,
  name: string,
  selector: string,
  key: string,
  restore: string[] = [],
) {
  const times: number[] = []
  for (let press = 0; press < PRESSES; press++) {
    times.push(await measureResponseMs(page, selector, () => page.keyboard.press(key)))
    for (const other of restore) await page.keyboard.press(other, { delay: PAUSE_MS })
  }
  times.sort((a, b) => a - b)
  return { [`${name}MedianMs`]: times[PRESSES >> 1], [`${name}SlowestMs`]: times[PRESSES - 1] }
}

const measureOpenMs = (page: Page, screen: string, selector: string) =>
  measureResponseMs(page, selector, () => openScreen(page, screen))

async function measureSlider(page: Page, name: string) {
  await page.getByRole('slider').focus()
  return measureKeyPresses(page, name, METRICS, 'ArrowLeft')
}

/** The app starts anew for each view, so that each opens with nothing in memory. */
async function measureScreens(app: AppDriver, runIds: number[]) {
  let page = await app.start()
  const longestBlock = await monitorMainEventLoop(app)
  const twoRuns = {
    openCompareMs: await measureOpenMs(page, 'Compare', METRICS),
    openCompareMainBlockedMs: await longestBlock(),
    ...(await measureSlider(page, 'slider')),
  }
  await page.locator('main .n-select.runs').click()
  for (const id of runIds.slice(0, -2))
    await page.locator('.n-base-select-option', { hasText: `#${id} ` }).click()
  await page.keyboard.press('Escape')
  await page
    .getByRole('img', { name: 'Confusion matrix' })
    .nth(RUNS - 1)
    .waitFor()
  const fourRuns = {
    ...(await measureSlider(page, 'sliderFourRuns')),
    peakMegabytes: await getPeakMegabytes(app),
  }

  page = await app.restart()
  const openReviewMs = await measureOpenMs(page, 'Review', '[aria-label=Frames] [role=option]')
  await page.getByRole('img', { name: 'Embedding map' }).waitFor()
  const largestCluster = Number((await page.getByLabel('Selection').innerText()).replace(/\D/g, ''))
  const cluster = await measureKeyPresses(page, 'labelCluster', LAST_CHANGE, 'n', ['Control+z', 'k'])
  await page.keyboard.press('ArrowRight', { delay: PAUSE_MS })
  const frame = await measureKeyPresses(page, 'labelFrame', '[aria-label="Clusters and lists"]', 'u')
  return { ...twoRuns, ...fourRuns, openReviewMs, ...frame, clusterFrames: largestCluster, ...cluster }
}

const review = () =>
  withApp(async (app) => {
    const { runs, ...jobs } = await prepareLargeWorkspace(app.workspace, FRAMES, RUNS)
    const runIds = runs.map((run) => run.id)
    return { frames: FRAMES, ...jobs, ...(await measureScreens(app, runIds)) }
  })

export const benchmarks: Benchmarks = { review }
