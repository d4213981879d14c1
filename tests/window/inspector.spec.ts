import type { Page } from '@playwright/test'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { getSharedDataPath, hasSharedData } from '../support/sharedData.ts'
import { expectAccessible } from './support/accessibility.ts'
import { expect, test } from './support/fixture.ts'
import { dropFiles, getButton, getField } from './support/steps.ts'

const getInspector = (page: Page) => page.getByRole('region', { name: 'Signal inspector' })

test('the inspector takes a real capture from its bursts to bits, overrides, audio and exports', async ({
  app,
}) => {
  test.skip(!hasSharedData, 'The public captures are absent.')
  const manifest = JSON.parse(readFileSync(getSharedDataPath('ism/manifest.json'), 'utf8'))
  const { path, bits } = manifest.find(({ signalType }) => signalType === 'Nexus-T')
  const page = await app.start()
  await dropFiles(page, [getSharedDataPath('ism', path)])
  const bursts = page.getByRole('listbox', { name: 'Burst list' }).getByRole('option')
  await bursts.filter({ hasText: 'OOK' }).first().click({ timeout: 90_000 })
  await expect(bursts.filter({ hasText: 'Waiting' })).toHaveCount(0, { timeout: 60_000 })
  const burstCount = await bursts.count()
  await page.keyboard.press('i')
  const inspector = getInspector(page)
  const packets = inspector.getByRole('region', { name: 'Packets' })
  const lineCode = inspector.getByRole('group', { name: 'Line code' })
  await expect(lineCode).toContainText('PPM (automatic)', { timeout: 30_000 })
  for (const name of ['Pulse widths', 'Eye diagram', 'Spectrum'])
    await expect(inspector.getByRole('img', { name })).toBeVisible()
  await expect(inspector.getByRole('img', { name: 'Constellation' })).toBeHidden()

  await page.keyboard.press('/')
  await page.keyboard.type(bits)
  await expect(packets).toContainText(/[1-9]\d* match/)
  await page.keyboard.press('Enter')
  await expect(packets).toContainText(`= ${BigInt(`0b${bits}`)}`)
  await page.keyboard.press('Escape')
  await page.keyboard.press('Control+c')
  await expect.poll(() => app.electron.evaluate(({ clipboard }) => clipboard.readText())).toBe(bits)
  await page.keyboard.press('n')
  await expect(packets).toContainText('0 match')
  await page.keyboard.press('n')
  // The keys of the screen underneath are inactive.
  await page.keyboard.press('Delete')

  const traces = inspector.getByRole('img', { name: /^Spectrogram, amplitude/ })
  await page.keyboard.press('z')
  await expect(traces).toHaveAttribute('aria-busy', 'false')
  const { x, y, width } = await traces.boundingBox()
  await page.keyboard.down('Shift')
  await page.mouse.move(x + 0.3 * width, y + 30)
  await page.mouse.down()
  await page.mouse.move(x + 0.5 * width, y + 30)
  await page.mouse.up()
  await page.keyboard.up('Shift')
  await expect(page.getByTestId('trace-readout')).toContainText(/Δt [\d.]+ ms/)
  await expectAccessible(app, 'the inspector')

  await lineCode.locator('.n-base-selection').click()
  await page.locator('.n-base-select-option').getByText('NRZ', { exact: true }).click()
  await expect(packets).toContainText('0 match')
  await page.keyboard.press('Control+z')
  await expect(lineCode).toContainText('PPM (automatic)')
  await page.keyboard.press('Control+y')
  await expect(lineCode).toHaveText(/NRZ$/)

  await getField(page, 'Threshold').getByRole('textbox').fill('50')
  await page.keyboard.press('Enter')
  await expect(packets.getByRole('status')).toContainText('No OOK symbols')
  await getButton(page, 'Undo the override').click()
  await expect(packets.getByTestId('packet').first()).toBeVisible()

  const wavPath = join(app.directory, 'burst.wav')
  await app.stubSaveDialog(wavPath)
  await getButton(page, 'Save WAV').click()
  await page.getByTestId('notices').getByText('Saved burst.wav').waitFor()
  expect(readFileSync(wavPath).toString('latin1', 8, 16)).toBe('WAVEfmt ')
  await getButton(page, 'Listen').click()
  await expect(getButton(page, 'Listen')).toBeVisible({ timeout: 30_000 })

  await getButton(page, 'Close the inspector').click()
  await expect(bursts).toHaveCount(burstCount)
  await page.reload()
  await app.navigateTo('Recordings')
  await bursts.filter({ hasText: 'OOK' }).first().click()
  await getButton(page, 'Inspect').click()
  await expect(lineCode).toHaveText(/NRZ$/)
})
