// Fields, selections, dialogs and layout, at the smallest window size and on a workspace that already has results.
import type { Page } from '@playwright/test'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { generateBurstScene } from '../bursts/support.ts'
import { copyFixture } from '../store/support.ts'
import { callFromPage } from './support/calls.ts'
import { expect, test } from './support/fixture.ts'
import { dropFiles, getButton, getField } from './support/steps.ts'

const getTextbox = (page: Page, name: string) => getField(page, name).getByRole('textbox')

/** Controls that an ancestor cuts off, where no scrolling can bring them into view. */
function listClippedControls() {
  return [
    ...document.querySelectorAll<HTMLElement>(
      ':is(main, nav) :is(button, input, .n-base-selection, .n-checkbox)',
    ),
  ].flatMap((control) => {
    const box = control.getBoundingClientRect()
    if (!control.checkVisibility({ opacityProperty: true }) || box.width < 2) return []
    for (let ancestor = control.parentElement; ancestor; ancestor = ancestor.parentElement) {
      const { overflowX, overflowY } = getComputedStyle(ancestor)
      if (/auto|scroll/.test(overflowX + overflowY)) return []
      const { right, bottom } = ancestor.getBoundingClientRect()
      const clips = overflowX !== 'visible' || ancestor === document.body
      if (clips && (box.right > right + 1 || box.bottom > bottom + 1))
        return [control.ariaLabel ?? control.innerText]
    }
    return []
  })
}

test('the window reads what is typed, keeps it, and acts only on what it shows', async ({ app }, info) => {
  copyFixture(app.workspace)
  const page = await app.start()
  const window = await app.electron.browserWindow(page)
  await window.evaluate((window) => window.setSize(...(window.getMinimumSize() as [number, number])))
  const expectNothingClipped = async (name: string) => {
    await expect.soft
      .poll(() => page.evaluate(listClippedControls), { message: name, timeout: 5000 })
      .toEqual([])
    await page.screenshot({ path: info.outputPath(`${name}.png`) })
  }
  const leaveAndReturn = async (screen: string) => {
    await app.navigateTo('Settings')
    await app.navigateTo(screen)
  }

  await test.step('numbers', async () => {
    await app.navigateTo('Experiment')
    const acceptance = getTextbox(page, 'Acceptance δ')
    for (const [typed, shown] of [
      ['0.9', '90%'],
      ['97,5', '97.5%'],
    ]) {
      await acceptance.fill(typed)
      await acceptance.press('Enter')
      await expect(acceptance).toHaveValue(shown)
    }
    await acceptance.fill('most')
    await acceptance.press('Tab')
    await expect(getField(page, 'Acceptance δ').getByRole('alert')).toContainText('got "most"')
    await expect(getButton(page, 'Train')).toBeDisabled()
    await expectNothingClipped('experiment')
    await acceptance.fill('80 %')
    await page.getByRole('textbox', { name: 'Run name' }).fill('Second try')
    await leaveAndReturn('Experiment')
    await expect(acceptance).toHaveValue('80%')
    await expect(page.getByRole('textbox', { name: 'Run name' })).toHaveValue('Second try')
  })

  await test.step('runs and Compare', async () => {
    await app.navigateTo('Runs')
    const rows = page.getByRole('region', { name: 'Finished', exact: true }).locator('tr.pickable')
    await rows.first().click()
    await rows.last().click({ modifiers: ['Shift'] })
    await expect(rows.getByRole('checkbox', { checked: true })).toHaveCount(await rows.count())
    await expectNothingClipped('runs')
    await page.getByPlaceholder('Filter by name').fill('signals')
    await leaveAndReturn('Runs')
    await expect(page.getByPlaceholder('Filter by name')).toHaveValue('signals')
    await getButton(page, 'Compare ticked').click()
    await page.getByRole('slider').press('ArrowLeft')
    await page.getByRole('tab', { name: 'Confusion' }).waitFor()
    const header = page.locator('main header').first()
    const chosen = await header.innerText()
    await leaveAndReturn('Compare')
    await expect(header).toHaveText(chosen, { useInnerText: true })
    await page
      .getByRole('img', { name: /^Confusion matrix/ })
      .first()
      .waitFor()
    await expectNothingClipped('compare')
  })

  await test.step('studies', async () => {
    await app.navigateTo('Studies')
    await expect(getButton(page, 'Resume')).toBeInViewport({ ratio: 1 })
    await expectNothingClipped('cancelled study')
    await getButton(page, 'New study').click()
    await getTextbox(page, 'Seeds').fill('7')
    await leaveAndReturn('Studies')
    await expect(getTextbox(page, 'Seeds')).toHaveValue('7')
    await expectNothingClipped('new study')
    const proposed = await callFromPage(app, 'studies.propose', { kind: 'grid', datasetId: 1 })
    await callFromPage(app, 'studies.start', {
      request: { ...proposed, name: 'Long', methods: ['softmax'], seeds: [1, 2], budget: 'paper' },
    })
    await page.getByRole('region', { name: 'In this workspace' }).getByText('Long').click()
    const watch = page.getByTestId('study').getByRole('button', { name: /^Watch/ })
    await watch.click()
    await getButton(page, 'Cancel training').click()
    await expect(getButton(page, 'Delete study')).toBeVisible()
    await getButton(page, 'Resume study').click()
    await app.navigateTo('Studies')
    await watch.waitFor()
    await getButton(page, 'Cancel study').click()
    await getButton(page, 'Resume').waitFor()
    await getButton(page, 'Delete').click()
    await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click()
    await expect(page.getByRole('region', { name: 'Long' })).toBeHidden()
  })

  await test.step('bursts', async () => {
    const { samples, bursts } = generateBurstScene(4, ['OOK', 'BPSK'], 4)
    const path = join(app.directory, 'gqrx_20240101_120000_868000000_2000000_fc.raw')
    writeFileSync(path, samples.fill(0, 0, 1000))
    await dropFiles(page, [path])
    const rows = page.getByRole('listbox', { name: 'Burst list' }).getByRole('option')
    const selected = rows.and(page.locator('[aria-selected=true]'))
    await expect(rows.filter({ hasNotText: 'Waiting' })).toHaveCount(bursts.length, { timeout: 90_000 })
    await expect(page.getByRole('region', { name: 'Recording', exact: true })).toContainText(
      /12:00:00 UTC.*dead stretch/s,
    )
    await expectNothingClipped('recording')
    await rows.nth(0).click()
    await rows.nth(3).click({ modifiers: ['Shift'] })
    await expect(selected).toHaveCount(4)
    await rows.nth(1).click({ modifiers: ['Shift'] })
    await expect(selected).toHaveCount(2)
    await page.keyboard.press('n')
    await expect(rows.filter({ hasText: 'Noise' })).toHaveCount(2)
    await page.keyboard.press('Control+a')
    await expect(selected).toHaveCount(4)
    await expectNothingClipped('burst')
    await page.getByRole('region', { name: 'Bursts', exact: true }).locator('.n-base-selection').click()
    await page.locator('.n-base-select-option').getByText('Labelled Noise').click()
    await leaveAndReturn('Recordings')
    await expect(rows).toHaveCount(2)
    await page.getByRole('region', { name: 'Bursts', exact: true }).locator('.n-base-selection').click()
    await page.locator('.n-base-select-option').getByText('All bursts').click()
    await rows.nth(0).click()
    await rows.nth(3).click({ modifiers: ['Shift'] })
    await page.getByRole('region', { name: 'Bursts', exact: true }).locator('.n-base-selection').click()
    await page.locator('.n-base-select-option').getByText('Labelled Noise').click()
    await getButton(page, 'Delete').click()
    await expect
      .poll(async () =>
        (await callFromPage(app, 'bursts.list', { recordingId: 2 })).bursts.map(({ label }) => label),
      )
      .toEqual([null, null])

    await page.keyboard.press('Escape')
    await getButton(page, 'Rate, centre and more').click()
    await getTextbox(page, 'Sample rate (Hz)').fill('2,4 MS/s')
    await page.keyboard.press('Enter')
    await expect(page.getByText('2.4 MS/s')).toBeVisible()
    await expectNothingClipped('library')
  })

  await test.step('reports', async () => {
    await app.navigateTo('Reports')
    await getTextbox(page, 'Analyst').fill('Desk 4')
    await app.clickMenuItem('View', 'Settings')
    await page.getByRole('heading', { level: 1, name: 'Settings' }).waitFor()
    await expect(page.getByPlaceholder('Your name')).toHaveValue('Desk 4')
    await expectNothingClipped('settings')
    await app.navigateTo('Reports')
    await expect(getTextbox(page, 'Analyst')).toHaveValue('Desk 4')
    await page.getByTestId('preview').getByRole('heading').first().waitFor()
    await expectNothingClipped('reports')
    await app.navigateTo('Review')
    await getButton(page, 'Cluster the rejects').click()
    await page.getByRole('listbox', { name: 'Frames' }).getByRole('option').first().waitFor()
    await expectNothingClipped('review')
  })

  await test.step('a saved file gets its extension, and replaces another only with consent', async () => {
    const path = join(app.directory, 'verdicts 1.5')
    await app.stubSaveDialog(path)
    await callFromPage(app, 'runs.exportVerdicts', { id: 1 })
    expect([existsSync(path), existsSync(`${path}.csv`)]).toEqual([false, true])
    writeFileSync(`${path}.csv`, 'mine')
    const listPrompts = await app.stubMessageBox('Cancel')
    await callFromPage(app, 'runs.exportVerdicts', { id: 1 })
    expect([await listPrompts(), readFileSync(`${path}.csv`, 'utf8')]).toEqual([
      [expect.stringMatching(/already exists/)],
      'mine',
    ])
  })

  await test.step('a long note wraps within the width of a printed page', async () => {
    const note = `https://example.org/${'a'.repeat(600)}`
    const label = { kind: 'class', name: 'W'.repeat(200) } as const
    await callFromPage(app, 'labels.set', {
      datasetId: 2,
      frames: Int32Array.of(1),
      label,
      note,
      keepExisting: false,
    })
    await app.stubSaveDialog(join(app.directory, 'report'))
    await callFromPage(app, 'reports.export', {
      title: '',
      notes: note,
      runIds: [1, 2],
      recordingIds: [],
      format: 'html',
    })
    const html = readFileSync(join(app.directory, 'report.html'), 'utf8').replace(/<svg.*?<\/svg>/gs, '')
    const overflow = await app.electron.evaluate(async ({ BrowserWindow }, encoded) => {
      const window = new BrowserWindow({ show: false, width: 720, webPreferences: { partition: 'report' } })
      await window.loadURL(`data:text/html;base64,${encoded}`)
      const pixels = await window.webContents.executeJavaScript(
        'document.documentElement.scrollWidth - document.documentElement.clientWidth',
      )
      window.destroy()
      return pixels
    }, Buffer.from(html).toString('base64'))
    expect(html.split(note).length).toBeGreaterThan(2)
    expect(overflow).toBe(0)
  })
})
