// Makes the pictures in docs/images by working through the built app: npm run compile && node scripts/screenshots.ts
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import startDisplay from '../tests/window/support/display.ts'
import { AppDriver } from '../tests/window/support/launch.ts'
import {
  getButton,
  chooseMethod,
  clickConfusionCell,
  getField,
  labelCluster,
  setSteps,
} from '../tests/window/support/steps.ts'

const IMAGES = join(import.meta.dirname, '..', 'docs', 'images')
const TRAINING_TIMEOUT_MS = 300_000
const RENDER_DELAY_MS = 1500

/** Waits until no job runs and the charts are drawn. */
async function captureScreenshot(app: AppDriver, name: string, theme: 'light' | 'dark' = 'light') {
  await app.page.getByRole('contentinfo', { name: 'Jobs' }).getByText('Idle').waitFor()
  await app.setTheme(theme)
  await app.page.mouse.move(0, 700)
  await app.page.waitForTimeout(RENDER_DELAY_MS)
  await app.page.screenshot({ path: join(IMAGES, `${name}.png`) })
}

async function surveyExample(app: AppDriver) {
  const { page } = app
  await app.navigateTo('Survey')
  await getButton(page, 'Try an example survey').click()
  await page.getByRole('table', { name: 'Parameters' }).waitFor()
  await captureScreenshot(app, 'survey', 'dark')
  await page.getByText('Signal library', { exact: true }).click()
  await captureScreenshot(app, 'signal-library', 'dark')
  await app.navigateTo('Library')
}

async function scanExample(app: AppDriver) {
  const { page } = app
  await getButton(page, 'Scan an example recording').click()
  await page.getByRole('region', { name: 'Known classes' }).waitFor()
  const bursts = page.getByRole('listbox', { name: 'Burst list' }).getByRole('option')
  await bursts.filter({ hasText: 'Waiting' }).first().waitFor({ state: 'hidden' })
  await bursts
    .filter({ hasText: /PSK|QAM/ })
    .first()
    .click()
  await page.getByRole('img', { name: 'Constellation' }).waitFor()
  await captureScreenshot(app, 'recordings', 'dark')
}

async function trainTwoMethods(app: AppDriver) {
  const { page } = app
  await app.navigateTo('Experiment')
  await getButton(page, 'Train an example').click()
  await page.getByTestId('run').getByText('example').first().waitFor()

  await getButton(page, 'More actions').click()
  await page.getByText('Set up another like it').click()
  await chooseMethod(page, 'SoftMax', 'Standard')
  await page.getByTestId('estimate').getByText('About').waitFor()
  await page.getByRole('region', { name: 'Method' }).getByText('Backbone', { exact: true }).click()
  await captureScreenshot(app, 'experiment')
  await setSteps(page, 600)
  await page.getByRole('textbox', { name: 'Run name' }).fill('SoftMax')
  await getButton(page, 'Train').click()
  await page.getByTestId('run').getByText('SoftMax').first().waitFor()
  await captureScreenshot(app, 'runs', 'dark')
  await app.navigateTo('Library')
  await captureScreenshot(app, 'library')
}

async function reviewAndReport(app: AppDriver) {
  const { page } = app
  await app.navigateTo('Compare')
  await clickConfusionCell(page, 0.93, 0.68)
  await captureScreenshot(app, 'compare')

  await app.navigateTo('Runs')
  await page.getByRole('row', { name: /Sift/ }).click()
  await getButton(page, 'Review rejects').click()
  await getButton(page, 'Cluster the rejects').click()
  await labelCluster(page, 'Candidate A', 'First seen in the example signals')
  await captureScreenshot(app, 'review', 'dark')

  await app.navigateTo('Reports')
  await page.getByRole('checkbox', { name: /Sift/ }).click()
  await getField(page, 'Analyst').getByRole('textbox').fill('Desk 1')
  await getField(page, 'Notes')
    .getByRole('textbox')
    .fill('Both methods had a short training on generated signals.')
  await captureScreenshot(app, 'reports')

  await app.navigateTo('Studies')
  await page.getByTestId('estimate').getByText('About').waitFor()
  await captureScreenshot(app, 'studies')
}

mkdirSync(IMAGES, { recursive: true })
const stopDisplay = await startDisplay()
const app = new AppDriver(mkdtempSync(join(tmpdir(), 'wavesift-')))
try {
  const page = await app.start()
  page.setDefaultTimeout(TRAINING_TIMEOUT_MS)
  await app.resize(1440, 860)
  await surveyExample(app)
  await scanExample(app)
  await trainTwoMethods(app)
  await reviewAndReport(app)
} finally {
  await app.stop()
  stopDisplay()
  rmSync(app.directory, { recursive: true })
}
