import type { Page } from '@playwright/test'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { countCaptures } from '../../src-main/store/surveys/captures.ts'
import { closeWorkspace, openWorkspace } from '../../src-main/store/workspace.ts'
import { writeExampleDays } from '../surveys/support.ts'
import { expectAccessible } from './support/accessibility.ts'
import { callFromPage } from './support/calls.ts'
import { expect, test } from './support/fixture.ts'
import { dropFiles, getButton } from './support/steps.ts'

const MAX_ACTION_COUNT = 20
const SCAN = { timeout: 90_000 }

const getRows = (page: Page) =>
  page.getByRole('grid', { name: 'Signals' }).getByRole('rowgroup').getByRole('row')
const getRowsWithBadge = (page: Page, badge: string) =>
  getRows(page).filter({ has: page.getByText(badge, { exact: true }) })
const waitUntilIdle = (page: Page) =>
  expect(page.getByRole('contentinfo', { name: 'Jobs' })).toContainText('Idle', SCAN)

test('two dropped directories give named signals, one new type and a PDF within 20 actions', async ({
  app,
}) => {
  const captures = writeExampleDays(app.directory)
  const unstated = captures[0]
  writeFileSync(join(app.directory, 'day 2', 'unstated.bin'), unstated.bytes)
  writeFileSync(join(app.directory, 'day 2', 'truncated.wav'), 'RIFF\0\0\0\0WAVE')
  const page = await app.start({ screen: 'Survey' })
  let actionCount = 0
  const perform = (action: Promise<unknown>) => action.then(() => actionCount++)

  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Survey')
  await perform(dropFiles(page, [join(app.directory, 'day 1')]))
  await expect(getRowsWithBadge(page, 'New')).toHaveCount(3, SCAN)
  await waitUntilIdle(page)

  const names = ['Alpha', '=Bravo <marquee>', 'Charlie']
  for (const [index, name] of names.entries()) {
    await expect(page.getByTestId('signal')).toContainText('Name…')
    await perform(page.keyboard.press('n'))
    await page.getByRole('textbox', { name: 'Signal name' }).fill(name)
    await perform(page.keyboard.press('Enter'))
    await expect(getRowsWithBadge(page, 'Known')).toHaveCount(index + 1)
  }

  await perform(dropFiles(page, [join(app.directory, 'day 2')]))
  await expect(getRowsWithBadge(page, 'Appeared')).toHaveCount(1, SCAN)
  await waitUntilIdle(page)
  await expect(getRows(page)).toHaveCount(4)
  await expect(getRowsWithBadge(page, 'New')).toHaveCount(1)
  await expect(getRowsWithBadge(page, 'New')).toContainText('Appeared')
  for (const name of names)
    await expect(getRowsWithBadge(page, 'Known').filter({ hasText: name })).toHaveCount(1)
  await expect(page.getByRole('region', { name: 'Activity' })).toContainText('file name (12)')

  const reportPath = join(app.directory, 'report.pdf')
  await app.stubSaveDialog(reportPath)
  await perform(getButton(page, 'Report').click())
  await perform(page.getByText('PDF', { exact: true }).click())
  // The native save dialog is one more.
  actionCount++
  await page.getByTestId('notices').getByText('Saved report.pdf').waitFor()
  // The findings, two signals a page, and the appendix.
  expect(readFileSync(reportPath, 'latin1').match(/\/Type \/Page\b/g)).toHaveLength(4)
  expect(actionCount).toBeLessThanOrEqual(MAX_ACTION_COUNT)

  await test.step('a member moves out from the keyboard, and undo brings it back', async () => {
    await expectAccessible(app, 'a survey')
    await getRows(page).filter({ hasText: 'Alpha' }).click()
    await page.getByRole('table', { name: 'Parameters' }).waitFor()
    await page.keyboard.press('x')
    await expect(getRows(page)).toHaveCount(5)
    await page.keyboard.press('Control+z')
    await expect(getRows(page)).toHaveCount(4)
  })

  await test.step('unreadable files are listed, and a format is asked for', async () => {
    const question = page.getByRole('group', { name: 'Sample type of .bin files' })
    await question.locator('.n-base-selection').click()
    await page.getByText('cu8 (RTL-SDR)').click()
    await getButton(page, 'Apply to all').click()
    await page.getByRole('group', { name: 'Sample rate of .bin files' }).getByRole('textbox').fill('250k')
    await getButton(page, 'Apply to all').click()
    await expect(getButton(page, 'Apply to all')).toHaveCount(0, SCAN)
    await getButton(page, 'Show why').click()
    await expect(page.getByRole('row', { name: /truncated\.wav/ })).toContainText('truncated.wav:')
    await expectAccessible(app, "a survey's captures")
  })

  await test.step('the library lists sightings, and a burst opens in the inspector and in its recording', async () => {
    await page.getByText('Signal library', { exact: true }).click()
    const sightings = page.getByRole('table', { name: 'Sightings' })
    await expect(sightings.getByRole('button')).toHaveText(['day 1', 'day 2'])
    await expectAccessible(app, 'the signal library')
    await sightings.getByRole('button', { name: 'day 1' }).click()
    await getButton(page, 'Open in the inspector').click()
    await page
      .getByRole('region', { name: 'Signal inspector' })
      .getByRole('region', { name: 'Plots' })
      .waitFor()
    await page.keyboard.press('Escape')
    await getButton(page, 'Open in its recording').click()
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Recordings')
    await expect(page.getByRole('region', { name: 'Burst', exact: true })).toContainText('Measurements')
  })
})

test('after a hard kill, a name is kept and the scan resumes', async ({ app }) => {
  writeExampleDays(join(app.directory, 'few'), 1)
  const { length: addedCount } = writeExampleDays(join(app.directory, 'many'), 6)
  await dropFiles(await app.start({ screen: 'Survey' }), [join(app.directory, 'few', 'day 1')])
  await expect(getRows(app.page)).toHaveCount(3, SCAN)
  await callFromPage(app, 'signals.name', { surveyId: 1, number: 1, name: 'Kept' })
  await app.stubOpenDialog(join(app.directory, 'many'))
  const [{ token }] = await callFromPage(app, 'surveys.pick', { isDirectory: true })
  const main = app.electron.process()
  await callFromPage(app, 'surveys.add', { files: [token], surveyId: 1 })
  main.kill('SIGKILL')
  await once(main, 'exit')
  const workspace = openWorkspace(app.workspace)
  expect(countCaptures(workspace, 1).pending).toBeGreaterThan(0)
  closeWorkspace(workspace)

  const page = await app.start({ screen: 'Survey' })
  const readCounts = async () => (await callFromPage(app, 'surveys.overview', { surveyId: 1 })).captureCounts
  await expect.poll(readCounts, SCAN).toMatchObject({ pending: 0, scanned: 3 + addedCount })
  await waitUntilIdle(page)
  await expect(getRowsWithBadge(page, 'Known')).toHaveText([/Kept/])
})
