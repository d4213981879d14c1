import type { Page } from '@playwright/test'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { CENTRE_FREQUENCY, SAMPLE_RATE, saveSigmf, generateBurstScene } from '../bursts/support.ts'
import { expectAccessible, expectVisibleFocus } from './support/accessibility.ts'
import { expect, test } from './support/fixture.ts'
import { watchNetwork } from './support/network.ts'
import { getButton, dropFiles, getField } from './support/steps.ts'

const LABEL = '=Door <marquee>sensor'

const getBurstRows = (page: Page) => page.getByRole('listbox', { name: 'Burst list' }).getByRole('option')

/** `from` and `to` are fractions of the canvas size. */
async function dragOnSpectrogram(page: Page, from: [number, number], to: [number, number]) {
  const { x, y, width, height } = await page
    .getByRole('img', { name: 'Spectrogram' })
    .evaluate((canvas) => canvas.getBoundingClientRect())
  await page.mouse.move(x + from[0] * width, y + from[1] * height)
  await page.mouse.down()
  await page.mouse.move(x + to[0] * width, y + to[1] * height, { steps: 2 })
  await page.mouse.up()
}

test('a dropped capture gets verdicts, and its bursts can be edited, labelled, exported and reviewed', async ({
  app,
}) => {
  const { samples, bursts } = generateBurstScene(4, ['OOK', 'BPSK', '8FSK'], 3)
  const path = saveSigmf(app.directory, '<marquee>capture', samples)
  const expectNoNetworkUse = watchNetwork(app)
  const page = await app.start()
  await app.navigateTo('Runs')
  await dropFiles(page, [path, path.replace(/meta$/, 'data')])
  const rows = getBurstRows(page)
  const waitForVerdicts = () =>
    expect(rows.filter({ hasText: 'Waiting' })).toHaveCount(0, { timeout: 60_000 })
  await expect(rows).toHaveCount(bursts.length, { timeout: 60_000 })
  await waitForVerdicts()

  const panel = page.getByRole('region', { name: 'Burst', exact: true })
  await rows.nth(bursts.findIndex(({ className }) => className === 'OOK')).click()
  await expect(panel.getByRole('region', { name: 'Votes' })).toContainText('OOK')
  await expect(panel.getByRole('img', { name: 'Constellation' })).toBeVisible()
  const centre = Number(await getField(page, 'Centre').getByRole('textbox').inputValue())
  const truth = bursts.find(({ className }) => className === 'OOK') ?? bursts[0]
  expect(centre).toBeCloseTo((CENTRE_FREQUENCY + (SAMPLE_RATE * (truth.lower + truth.upper)) / 2) / 1e6, 1)
  await expectAccessible(app, 'a recording')

  await getField(page, 'Symbol rate').getByRole('textbox').fill('50')
  await page.keyboard.press('Enter')
  await getButton(page, 'Measure the Symbol rate again').click()
  await expect(getButton(page, 'Measure the Symbol rate again')).toBeHidden()

  await getButton(page, 'Draw a box').click()
  await dragOnSpectrogram(page, [0.3, 0.04], [0.5, 0.07])
  await expect(rows).toHaveCount(bursts.length + 1)
  await expect(panel).toContainText('Drawn')
  const length = page.getByRole('option', { selected: true }).locator('span').nth(2)
  const drawn = parseFloat(await length.innerText())
  await page.keyboard.press('v')
  await expect(getButton(page, 'Select and pan')).toHaveAttribute('aria-pressed', 'true')
  await dragOnSpectrogram(page, [0.5, 0.055], [0.7, 0.055])
  await expect.poll(async () => parseFloat(await length.innerText()) / drawn).toBeCloseTo(2, 1)
  await page.keyboard.press('Control+z')
  await expect.poll(async () => parseFloat(await length.innerText())).toBe(drawn)

  await page.keyboard.press('Control+a')
  await page.keyboard.press('m')
  await expect(rows).toHaveCount(1)
  await page.keyboard.press('Delete')
  await expect(rows).toHaveCount(0)
  for (let step = 0; step < 3; step++) await page.keyboard.press('Control+z')
  await expect(rows).toHaveCount(bursts.length)

  await getButton(page, 'Cursors').click()
  await dragOnSpectrogram(page, [0.3, 0.3], [0.5, 0.6])
  const readings = await getField(page, 'Cursor readings').innerText()
  expect(Number(/Δt ([\d.]+) ms/.exec(readings)?.[1])).toBeCloseTo(drawn, 0)

  await rows.first().click()
  await page.keyboard.press('l')
  await page.getByRole('textbox', { name: 'Class name' }).fill(LABEL)
  await page.keyboard.press('Enter')
  await expect(rows.first()).toContainText(LABEL)

  await app.stubSaveDialog(join(app.directory, 'bursts.csv'))
  await getButton(page, 'Export').click()
  await page.getByText('The burst table as CSV').click()
  await page.getByText('Saved bursts.csv').waitFor()
  expect(readFileSync(join(app.directory, 'bursts.csv'), 'utf8')).toContain(`'${LABEL}`)

  await getButton(page, 'Export').click()
  await expectAccessible(app, 'the exports of a recording')
  await page.getByText('A training dataset of labelled bursts').click()
  await expect(page.getByRole('dialog')).toBeVisible()
  await expectAccessible(app, 'a dataset being made of bursts')
  await page.keyboard.press('Escape')
  await expectVisibleFocus(page)

  await getButton(page, 'Review rejects').click()
  await page.getByRole('group', { name: 'Labels' }).getByText(LABEL).click()
  await expect(page.getByRole('region', { name: 'Group summary' })).toContainText(LABEL)
  await page.getByRole('listbox', { name: 'Frames' }).getByRole('option').first().click()
  await page.keyboard.press('n')
  await getButton(page, 'Burst 1').click()
  await expect(rows.first()).toContainText('Noise')
  await expect(panel.getByRole('region', { name: 'Label history' })).toContainText(`${LABEL} → Noise`)

  await app.navigateTo('Library')
  await dropFiles(page, [path.replace(/meta$/, 'data')])
  await expect(rows.first()).toContainText('Noise')
  await app.stop()
  expectNoNetworkUse()
})

test('the example recording is one click away, and has a report', async ({ app }) => {
  const page = await app.start()
  await getButton(page, 'Scan an example recording').click()
  await page.getByRole('region', { name: 'Known classes' }).getByText('OOK').waitFor()
  await expectAccessible(app, 'the summary of a recording')
  await getButton(page, 'Export').click()
  await page.getByText('A report', { exact: true }).click()
  const preview = page.getByTestId('preview')
  await expect(preview).toContainText(/Example recording holds \d+ burst/, { timeout: 60_000 })
  await preview.getByRole('region', { name: 'Spectrogram' }).scrollIntoViewIfNeeded()
  await expect(preview.getByRole('img', { name: /^Max-hold/ })).toBeVisible()
})
