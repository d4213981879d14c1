// The full analyst workflow in the real window, each step from its click to the last change painted.
import type { Page } from '@playwright/test'
import { join } from 'node:path'
import { SCREEN_NAMES } from '../src-preload/contract/shell.ts'
import type { GeneratorSettings } from '../src-preload/contract/types/generator.ts'
import type { AppDriver } from '../tests/window/support/launch.ts'
import { getButton, chooseMethod, exportDocumentFile, labelCluster } from '../tests/window/support/steps.ts'
import { flattenFigures, type Benchmarks, type Figures } from './support/figures.ts'
import { SIZES, UNKNOWN, writeDataset } from './support/inputs.ts'
import {
  openScreen,
  getPeakMegabytes,
  measureSettleMs,
  monitorMainEventLoop,
  withApp,
} from './support/window.ts'

async function measureJobs(app: AppDriver, page: Page, path: string): Promise<Figures> {
  const press = (name: string) => () => getButton(page, name).click()
  await app.navigateTo('Library')
  await app.stubOpenDialog(path)
  await getButton(page, 'Open files').click()
  const importMs = await measureSettleMs(
    page,
    press('Import'),
    page.getByRole('region', { name: 'Datasets' }),
  )

  await app.navigateTo('Experiment')
  for (const name of UNKNOWN) await getButton(page, `Make ${name} unknown`).click()
  await chooseMethod(page, 'Sift', 'Smoke')
  const trainMs = await measureSettleMs(page, press('Train'), page.getByTestId('run'))

  await app.navigateTo('Review')
  const frames = page.getByRole('listbox', { name: 'Frames' }).getByRole('option')
  const clusterMs = await measureSettleMs(page, press('Cluster the rejects'), frames)
  await labelCluster(page, 'New', '')
  await page.keyboard.press('t')
  const teach = page.getByRole('dialog').getByRole('button', { name: 'Teach' })
  const teachMs = await measureSettleMs(page, () => teach.click(), getButton(page, 'Adopt'))
  return { importMs, trainMs, clusterMs, teachMs }
}

/** Each screen's first showing after a launch, and each tab of Compare. */
async function measureViews(page: Page): Promise<Figures> {
  const times: Figures = {}
  for (const [screen, name] of Object.entries(SCREEN_NAMES).toReversed()) {
    times[`${screen}Ms`] = await measureSettleMs(page, () => openScreen(page, name))
    if (screen !== 'compare') continue
    for (const tab of (await page.getByRole('tab').all()).slice(1)) {
      const key = (await tab.innerText()).replace(/\W/g, '')
      times[`compare.${key}Ms`] = await measureSettleMs(page, () => tab.click())
    }
  }
  return times
}

async function measureExports(app: AppDriver): Promise<Figures> {
  await measureSettleMs(app.page, () => openScreen(app.page, 'Reports'))
  const times: Figures = {}
  for (const format of ['html', 'pdf', 'csv', 'json']) {
    const started = performance.now()
    await exportDocumentFile(app, format, join(app.directory, `report.${format}`))
    times[`${format}Ms`] = performance.now() - started
  }
  return times
}

const benchmarkWorkflow = (size: GeneratorSettings) => () =>
  withApp(async (app) => {
    const path = join(app.directory, 'data.npz')
    await writeDataset(path, size)
    const measureSection = async (work: (page: Page) => Promise<Figures>) => {
      const longestBlock = await monitorMainEventLoop(app)
      const times = await work(app.page)
      return { ...times, mainBlockedMs: await longestBlock(), peakMegabytes: await getPeakMegabytes(app) }
    }
    await app.start()
    const jobs = await measureSection((page) => measureJobs(app, page, path))
    await app.restart()
    return flattenFigures({
      jobs,
      views: await measureSection(measureViews),
      reports: await measureSection(() => measureExports(app)),
    })
  })

export const benchmarks: Benchmarks = {
  'window.small': benchmarkWorkflow(SIZES.small),
  'window.large': benchmarkWorkflow(SIZES.large),
}
