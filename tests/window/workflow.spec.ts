import type { Locator } from '@playwright/test'
import { parse } from 'csv-parse/sync'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createFileFrameSource, range } from '../../src-main/common/frames.ts'
import { GENERATOR_DEFAULTS } from '../../src-main/dsp/simulation/generator.ts'
import { generateFile } from '../../src-main/formats/generateFile.ts'
import { writeNpz } from '../../src-main/formats/writeNpz.ts'
import { expectAccessible, expectVisibleFocus } from './support/accessibility.ts'
import { expect, test } from './support/fixture.ts'
import { watchNetwork } from './support/network.ts'
import {
  getButton,
  chooseMethod,
  clickConfusionCell,
  compareAllRuns,
  exportDocumentFile,
  getField,
  labelCluster,
  setSteps,
} from './support/steps.ts'

test.describe.configure({ mode: 'parallel' })

// Each must stay text. The braces are a template of ECharts.
const MARKUP = '<marquee>{a}'
const FORMULA = '=1+1'
const NEW_CLASS = `${MARKUP}Beacon`
const NOTES = `${FORMULA} Watch ${MARKUP} this band.`
const RENAMED: Record<string, string> = { BPSK: FORMULA, GFSK: MARKUP }

/** Moves the pointer about a chart until its tooltip, the only text in it, names the markup. */
async function expectMarkupInTooltip(chart: Locator) {
  let step = 0
  await expect(async () => {
    const { width, height } = await chart.evaluate((box) => box.getBoundingClientRect())
    // Steps of the plastic number's inverse powers cover a square evenly.
    const [xFraction, yFraction] = [(++step * 0.7549) % 1, (step * 0.5698) % 1]
    await chart.hover({ position: { x: xFraction * width, y: yFraction * height } })
    expect(await chart.textContent()).toContain(MARKUP)
  }).toPass({ intervals: [0], timeout: 60_000 })
}

async function writeDataset(directory: string): Promise<string> {
  const settings = {
    ...GENERATOR_DEFAULTS,
    classes: ['BPSK', 'GFSK', 'AM-DSB', 'OFDM', 'QAM16'],
    frames: 2500,
  }
  const { frames, index } = await generateFile(settings, join(directory, 'frames'), () => undefined)
  const path = join(directory, `${MARKUP}field.npz`)
  const labels = Array.from(index.label, (label) => RENAMED[index.classes[label]] ?? index.classes[label])
  await writeNpz(path, createFileFrameSource(frames), range(frames.count), {
    labels,
    snr: index.snr,
    group: index.group,
  })
  return path
}

test('a whole session with no network: import, train, quit, resume, compare, label and export', async ({
  app,
}) => {
  const expectNoNetworkUse = watchNetwork(app)
  let page = await app.start()
  const jobBar = () => page.getByRole('contentinfo', { name: 'Jobs' })

  await test.step('the device is shown with its reason', async () => {
    await expect(page.getByTestId('device')).toContainText(/[CG]PU/)
    await page.getByTestId('device').click()
    const reason = page.getByText(/No GPU can be used|fastest in the self-test/)
    await expect(reason).toBeVisible()
    await expectAccessible(app, 'the choice of device')
    await page.keyboard.press('Escape')
    await expect(reason).toBeHidden()
  })

  await test.step('a truncated file is rejected, and a valid one imported', async () => {
    const validPath = await writeDataset(app.directory)
    const broken = join(app.directory, 'broken.npz')
    writeFileSync(broken, readFileSync(validPath).subarray(0, 5000))
    await app.stubOpenDialog(broken)
    await getButton(page, 'Open files').click()
    await expect(page.getByRole('dialog').getByRole('alert')).toBeVisible()
    await expectAccessible(app, 'a refused file')
    await page.getByRole('dialog').getByRole('button', { name: 'Cancel', exact: true }).click()
    await expect(page.getByText('The library is empty')).toBeVisible()

    await app.stubOpenDialog(validPath)
    await getButton(page, 'Open files').click()
    await getButton(page, 'Import').click()
    await expect(page.getByRole('region', { name: 'Datasets' })).toContainText(`${MARKUP}field`)
    await expectAccessible(app, 'the library')
  })

  await test.step('openness and the split follow the classes', async () => {
    await app.navigateTo('Experiment')
    await getButton(page, 'Opendistance paper').click()
    await expect(page.getByRole('region', { name: 'Unknown' })).toContainText('AM-DSB')
    await getButton(page, 'Reset').click()
    await getButton(page, 'Make OFDM unknown').click()
    await page.locator('[data-class="QAM16"]').dragTo(page.getByRole('region', { name: 'Left out' }))
    // 1/3, and 1 − √(6/7).
    await expect(page.getByTestId('openness-ratio')).toHaveText('0.333')
    await expect(page.getByTestId('openness-scheirer')).toHaveText('0.074')
    await expect(page.getByTestId('split')).toContainText('Unknown test 500')

    await getField(page, 'Test share').getByRole('textbox').fill('90')
    await expect(page.getByRole('alert')).toContainText('must each have a share')
    await expect(getButton(page, 'Train')).toBeDisabled()
    await getField(page, 'Test share').getByRole('textbox').fill('20')
    await getField(page, 'Acceptance δ').getByRole('textbox').fill('90')
    await page.locator('summary', { hasText: 'Scorer' }).press('Enter')
    await expectVisibleFocus(page)
    await page.getByRole('combobox', { name: 'Scorer' }).press('Enter')
    await expect(page.getByRole('listbox', { name: 'Choices' })).toBeVisible()
    await expectAccessible(app, 'an experiment, with a list of choices open')
    await page.keyboard.press('Escape')
  })

  await test.step('a long training shows its progress, survives a restart, and can be cancelled', async () => {
    await chooseMethod(page, 'SoftMax', 'Smoke')
    await getButton(page, 'Train').click()
    await expect(page.getByTestId('run')).toContainText('δ = 90.0%', { timeout: 120_000 })

    await app.navigateTo('Experiment')
    await chooseMethod(page, 'CPL', 'Smoke')
    await page.getByRole('textbox', { name: 'Run name' }).fill(`${MARKUP}CPL`)
    await getButton(page, 'Train').click()
    await expect(page.getByTestId('run')).toContainText('CPL', { timeout: 120_000 })

    await app.navigateTo('Experiment')
    await chooseMethod(page, 'GCPL', 'Standard')
    await expect(page.getByTestId('estimate')).toContainText(/About \d/, { timeout: 120_000 })
    await setSteps(page, 2345)
    await getButton(page, 'Train').click()
    await expect(page.getByRole('img', { name: /loss/ })).toBeVisible()
    await expect(jobBar()).toContainText(/\d (s|min) left/)

    const prompts = await app.stubMessageBox('Keep working')
    await app.clickMenuItem('File', 'Quit')
    await expect.poll(prompts).toEqual([expect.stringContaining('Training GCPL (edited)')])
    await expect(jobBar()).toContainText('Training GCPL (edited)')
    await app.stubMessageBox('Quit')
    const closed = app.electron.waitForEvent('close')
    await app.clickMenuItem('File', 'Quit')
    await closed
    page = await app.start()
    await expect(jobBar()).toContainText('Training GCPL (edited)')
    await jobBar()
      .getByRole('button', { name: /^Cancel/ })
      .click()
    await expect(jobBar()).toContainText('Idle')
    await app.navigateTo('Runs')
    await expect(page.getByTestId('training')).toContainText('Cancelled')
    await expectAccessible(app, 'a cancelled training')
    await getButton(page, 'Resume').click()
    await getButton(page, 'Cancel training').click()
    await getButton(page, 'Discard').dblclick()
    await page.getByRole('dialog').getByRole('button', { name: 'Discard' }).click()
    await expect(page.getByRole('region', { name: 'Not finished' })).toBeHidden()
  })

  await test.step('two runs are compared, and a cell leads to its frames', async () => {
    await compareAllRuns(app)
    await expect(page.getByRole('table', { name: 'Metrics' }).locator('tbody tr')).toHaveCount(2)
    await page.getByRole('tab', { name: 'ROC and OSCR' }).click()
    await expect(page.getByRole('img', { name: /ROC/ })).toBeVisible()
    for (const tab of ['By class', 'Confusion']) {
      await page.getByRole('tab', { name: tab }).click()
      await expectMarkupInTooltip(page.getByRole('tabpanel', { name: tab }).getByRole('img').last())
    }
    await clickConfusionCell(page, 0.32, 0.1)
    await expect(page.getByRole('region', { name: 'Selected frames' })).toContainText(/(\S+) → \1/)
    await expect(page.getByRole('img', { name: 'I/Q waveform' })).toBeVisible()
    await expect(page.getByRole('img', { name: 'Constellation' })).toBeVisible()
  })

  await test.step('a label on rejected frames survives a restart', async () => {
    await app.navigateTo('Review')
    await getButton(page, 'Cluster the rejects').click()
    await labelCluster(page, NEW_CLASS, `Seen ${MARKUP}`)
    await app.navigateTo('Reports')
    await getField(page, 'Notes').getByRole('textbox').fill(NOTES)
    await expect(page.getByTestId('preview')).toContainText(NOTES)
    page = await app.restart()
    await app.navigateTo('Review')
    await expect(page.getByRole('listbox', { name: 'Clusters and lists' })).toContainText(NEW_CLASS)
  })

  await test.step('the report holds results, labels and notes in every format', async () => {
    await app.navigateTo('Reports')
    await page.getByRole('checkbox', { name: /SoftMax/ }).click()
    await expect(page.getByTestId('preview')).toContainText('SoftMax (run 1)')
    await expectAccessible(app, 'a report')
    const exportReport = async (format: string) => {
      const path = join(app.directory, `report.${format}`)
      await exportDocumentFile(app, format, path)
      return readFileSync(path, 'utf8')
    }
    const { runs, notes, labels } = JSON.parse(await exportReport('json'))
    expect(runs).toMatchObject(
      ['SoftMax', `${MARKUP}CPL`].map((name) => ({ name, unknown: ['OFDM'], acceptance: 0.9 })),
    )
    expect(notes).toBe(NOTES)
    expect(labels[0].log).toMatchObject([{ to: { name: NEW_CLASS }, note: `Seen ${MARKUP}` }])
    const csv = await exportReport('csv')
    expect(csv).toContain(`SoftMax (run 1),AUROC,${runs[0].metrics.auroc}`)
    const cells: string[] = parse(csv, { bom: true }).flat()
    expect(cells).toContain(`'${FORMULA}`)
    expect(cells.filter((cell) => /^[=+@-]/.test(cell) && Number.isNaN(Number(cell)))).toEqual([])
    const html = await exportReport('html')
    expect(html).toContain('Discovered class: &lt;marquee&gt;{a}Beacon')
    expect(html).not.toContain('<marquee')
    // A PDF's outline holds its headings as plain strings.
    expect(await exportReport('pdf')).toMatch(/^%PDF-.*\/Title \(Discovered class: <marquee>\{a\}Beacon\)/s)
  })

  await app.stop()
  expectNoNetworkUse()
})

test('one button gives a first-time user a trained example, and a study can be run on its data', async ({
  app,
}) => {
  const page = await app.start()
  await getButton(page, 'Train an example').click()
  await expect(page.getByTestId('run')).toContainText('example', { timeout: 280_000 })
  const readPercent = async (name: string) =>
    parseFloat(await getField(page, name).locator('.value').innerText())
  expect(await readPercent('Accuracy')).toBeGreaterThan(80)
  expect(await readPercent('AUROC')).toBeGreaterThan(75)
  await getButton(page, 'More actions').click()
  await expectAccessible(app, 'a run, with its menu open')
  await page.getByRole('menuitem', { name: 'Delete' }).click()
  await expect(page.getByRole('dialog')).toBeVisible()
  await expectAccessible(app, 'the question before deleting')
  await getButton(page, 'Keep').click()

  await app.navigateTo('Studies')
  await page.getByRole('button', { name: /^Cost/ }).click()
  await getField(page, 'Methods').getByText('OpenMax').waitFor()
  await getField(page, 'Budget').getByText('Smoke').click()
  await expectAccessible(app, 'a new study')
  await expectVisibleFocus(page)
  await getButton(page, 'Start study').click()
  await expect(page.getByTestId('study')).toContainText(/Held out protocol.*2 of 2 trainings/, {
    timeout: 120_000,
  })
  await expect(
    page.getByRole('region', { name: 'Cost' }).getByRole('row', { name: /^Opendistance/ }),
  ).toBeVisible()
  await expectAccessible(app, 'a finished study')
})
