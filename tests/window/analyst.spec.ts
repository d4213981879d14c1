import type { Locator, Page } from '@playwright/test'
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createCliRunner } from '../support/commandLine.ts'
import { expectAccessible, expectVisibleFocus } from './support/accessibility.ts'
import { expect, test } from './support/fixture.ts'

const SIGNALS = ['--classes', 'BPSK,QAM16,AM-DSB,4FSK,OFDM', '--frames', '3000']
const QUICK = ['--dataset', 'bench', '--method', 'softmax', '--budget', 'smoke', '--backbone', 'sigres10']

let trained: string
let runs: any[]

test.beforeAll(() => {
  trained = mkdtempSync(join(tmpdir(), 'wavesift-'))
  const cli = createCliRunner(trained)
  cli.json('generate', '--name', 'bench', ...SIGNALS)
  const train = (name: string, ...more: string[]) =>
    cli.json(
      'train',
      ...QUICK,
      '--set',
      'training.steps=80',
      '--unknown',
      '4FSK,OFDM',
      '--name',
      name,
      ...more,
    )
  runs = [train('Plain'), train('Distance', '--scorer', 'mahalanobis')]
})
test.beforeEach(({ app }) => cpSync(trained, app.workspace, { recursive: true }))
test.afterAll(() => rmSync(trained, { recursive: true }))

async function getPagePoint(locator: Locator, x: number, y: number): Promise<[number, number]> {
  const box = await locator.boundingBox()
  if (!box) throw new Error('The element is not shown.')
  return [box.x + x * box.width, box.y + y * box.height]
}

async function lassoAll(page: Page, map: Locator) {
  await page.mouse.move(...(await getPagePoint(map, 0.5, 0.5)))
  await page.mouse.down()
  for (const [x, y] of [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
    [0, 0],
  ])
    await page.mouse.move(...(await getPagePoint(map, x, y)))
  await page.mouse.up()
}

test('Compare: metrics follow the slider, and cells, rows and a lasso lead to their frames', async ({
  app,
}) => {
  const cli = createCliRunner(app.workspace)
  const page = await app.start()
  await app.resize(1280, 720)
  await app.navigateTo('Compare')
  const getCells = (name: string) =>
    page.getByRole('table', { name: 'Metrics' }).getByRole('row', { name }).getByRole('cell')
  const tnr = getCells('Distance').nth(4)
  await expect(tnr).toHaveText((100 * runs[1].metrics.tnr).toFixed(1))

  const selected = page.getByRole('region', { name: 'Selected frames' })
  const inspector = page.getByRole('region', { name: 'Inspector' })
  await page.mouse.click(
    ...(await getPagePoint(page.getByRole('img', { name: 'Confusion matrix of Distance' }), 0.85, 0.75)),
  )
  await expect(selected.getByRole('heading')).toHaveText('OFDM → Rejected · Distance')
  await expect(selected.getByRole('option').first()).toContainText(/OFDM.*Rejected/s)
  for (const name of ['I/Q waveform', 'Constellation', 'Spectrum', 'Envelope', 'Instantaneous frequency']) {
    await expect(inspector.getByRole('img', { name })).toBeVisible()
  }
  await inspector.getByText('Reasons').click()
  await expect(inspector.getByRole('region', { name: 'Verdict of Distance' })).toContainText(
    'Nearest known examples',
  )
  await expectAccessible(app, 'a comparison')
  await expectVisibleFocus(page)

  for (const tab of ['ROC and OSCR', 'By SNR', 'By class', 'Scores']) {
    await page.getByRole('tab', { selected: true }).press('ArrowRight')
    await expect(page.getByRole('tabpanel', { name: tab }).locator('canvas').nth(1)).toBeVisible()
  }
  await page.getByRole('tab', { name: 'Disagreements' }).click()
  const pattern = page.getByRole('table', { name: 'Disagreements' }).getByRole('row').nth(1)
  await pattern.click()
  await expect(selected).toContainText(`${await pattern.getByRole('cell').last().innerText()} frames`)
  await expectAccessible(app, 'disagreements')
  await page.getByRole('tab', { name: 'Map' }).click()
  await lassoAll(page, page.getByRole('img', { name: 'Embedding map' }).first())
  await expect(selected).toContainText(`${runs[0].counts.test.toLocaleString('en-US')} frames`)

  const tpr = getCells('Distance').nth(5)
  const before = Number(await tpr.innerText())
  await page.mouse.click(
    ...(await getPagePoint(page.getByRole('group', { name: 'Acceptance rate' }), 0.4, 0.5)),
  )
  await expect.poll(async () => Number(await tpr.innerText())).toBeLessThan(before - 10)
  const acceptance = Number((await page.locator('output').innerText()).replace('δ = ', ''))
  await page.getByRole('button', { name: 'Report…' }).click()
  await expect(page.getByRole('dialog')).toContainText(`Save δ = ${acceptance} for the report?`)
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel' }).click()
  await page.getByRole('button', { name: 'Save δ' }).click()
  await expect(page.getByRole('button', { name: 'Save δ' })).toBeDisabled()
  expect(cli.json('runs').runs.map((run: any) => run.acceptance)).toEqual([acceptance, acceptance])
})

test('Review: label by keyboard, undo after a restart, teach, adopt, roll back, export and report', async ({
  app,
}) => {
  const cli = createCliRunner(app.workspace)
  let page = await app.start()
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key)
  }
  const getLastChange = () => page.getByRole('status', { name: 'Last change' })
  const getLabelOption = (name: string | RegExp) =>
    page.getByRole('group', { name: 'Labels' }).getByRole('option', { name })
  const dialog = (name: string) => page.getByRole('dialog', { name })

  await app.navigateTo('Review')
  await expect(page.getByRole('button', { name: 'Cluster the rejects' })).toBeFocused()
  await press('Enter')
  await expect(page.getByRole('group', { name: 'Edge members' })).toBeVisible()
  await expect(page.getByRole('region', { name: 'Inspector' })).toContainText('Rejected')
  await expect(page.getByRole('main')).not.toContainText(/4FSK|OFDM/)
  await expectAccessible(app, 'a review')
  for (const key of ['i', 'l']) {
    await press(key)
    await expect(page.getByRole('dialog')).toBeVisible()
    await expectAccessible(app, `the dialog of the key ${key}`)
    await press('Escape')
    await expect(page.getByRole('dialog')).toBeHidden()
  }

  await test.step('a lasso takes the rejects inside it', async () => {
    const rejects = (await getLabelOption('Unlabelled rejects').innerText()).replace(/\D/g, '')
    await lassoAll(page, page.getByRole('img', { name: 'Embedding map' }))
    await press('u')
    await expect(getLastChange()).toHaveText(
      `Labelled ${Number(rejects).toLocaleString('en-US')} frames as Unsure`,
    )
    await press('Control+z', 'Escape')
  })

  await test.step('an exception, then the rest of the cluster, typed without waiting', async () => {
    await press('End', 'u', 'Escape', 'End')
    const tiles = page.getByRole('listbox', { name: 'Frames' })
    await expect(tiles.getByRole('option', { selected: true })).toHaveText(['Unsure'])
    await press('Escape')
    await expect(tiles.getByRole('option', { selected: true }).filter({ hasText: 'Unsure' })).toHaveCount(0)
    await press('Delete', 'l')
    await page.keyboard.type('<marquee>First')
    await press('Tab')
    await page.keyboard.type('flat spectrum')
    await press('Enter', 'l')
    await page.keyboard.type('Second')
    await press('Enter')
    await expect(getLastChange()).toHaveText(/Labelled \d+ frames as Second/)
    await expect(getLabelOption('Unsure')).toHaveText(/^Unsure\s*1$/)
    await expect(getLabelOption('<marquee>First')).toBeVisible()
  })

  await test.step('similar frames, a range, quick keys, rename and merge', async () => {
    await press('s', 'Shift+ArrowRight', 'Shift+ArrowRight', 'n')
    await expect(getLastChange()).toHaveText('Labelled 3 frames as Noise')
    await press('2')
    await expect(getLastChange()).toHaveText('Labelled 1 frame as Second')
    await press('Control+z', 'Control+z', 'Escape', 'Escape', 'k')
    await expect(getLabelOption('Noise')).toHaveCount(0)
    await expect(page.getByRole('region', { name: 'Group summary' })).toContainText('Cluster 2')
    await press('r')
    await page.keyboard.type('=Other')
    await press('Enter')
    await expect(getLastChange()).toHaveText('Renamed Second to =Other')
    await press('r', 'Enter')
    await expect(getLastChange()).toHaveText('Merged =Other into <marquee>First')
    await press('?')
    await expect(dialog('Keyboard shortcuts')).toContainText('Find frames similar')
    await expectAccessible(app, 'the keys of a review')
    await expect(page.getByRole('region', { name: 'Group summary' })).not.toContainText('True')
    await press('Escape', 'x')
    await expect(page.getByRole('region', { name: 'Group summary' })).toContainText(/True \S+ \d+%/)
  })

  await test.step('the merge is undone in one step after a restart', async () => {
    page = await app.restart()
    await app.navigateTo('Review')
    await expect(getLabelOption('<marquee>First')).toBeVisible()
    await expect(getLabelOption('=Other')).toHaveCount(0)
    await press('Control+z')
    await expect(getLabelOption('=Other')).toBeVisible()
    await press('Control+Shift+z')
    await expect(getLabelOption('=Other')).toHaveCount(0)
    await press('h')
    await expect(dialog('Label log')).toContainText('flat spectrum')
    await expectAccessible(app, 'the label log')
    await press('Escape')
  })

  await test.step('teach, adopt and roll back', async () => {
    await press('t')
    await expect(dialog('Teach the model').getByRole('button', { name: 'Teach' })).toBeFocused()
    await expectAccessible(app, 'the choice of what to teach')
    await dialog('Teach the model').getByRole('button', { name: 'Teach' }).dblclick({ delay: 80 })
    await expect(page.getByRole('button', { name: 'Adopt' })).toBeFocused({ timeout: 90_000 })
    const recall = page.getByRole('row', { name: 'New class <marquee>First' }).getByRole('cell')
    await expect(recall.nth(2)).toHaveText('0.0')
    expect(Number(await recall.nth(3).innerText())).toBeGreaterThan(50)
    await expectAccessible(app, 'what was learned')
    await press('Enter')
    await expect(page.getByRole('group', { name: 'Accepted' })).toContainText('<marquee>First')

    await press('f')
    await expect(dialog('Lineage')).toContainText('Roll back')
    await expectAccessible(app, 'the lineage')
    await dialog('Lineage').getByRole('button', { name: 'Roll back' }).click()
    await expect(page.getByRole('group', { name: 'Accepted' })).not.toContainText('<marquee>First')
    expect(cli.json('lineage', '3').runs.map((run: any) => run.inUse)).toEqual([true, false])
  })

  await test.step('the exported labels serve the command line, and the report names the new classes', async () => {
    const labelled = join(app.directory, 'labelled.npz')
    await app.stubSaveDialog(labelled)
    await expect(getLabelOption('<marquee>First')).toBeVisible()
    await press('e')
    await expect(dialog('Export')).toBeVisible()
    await expectAccessible(app, 'the exports')
    await page.getByRole('button', { name: 'Labelled frames as .npz' }).click()
    await expect(page.getByText('Saved labelled.npz')).toBeVisible()
    const { frames } = cli.json('inspect', labelled)
    const { clusters } = cli.json('cluster', labelled, '--run', 'Distance')
    expect(new Set(clusters.flatMap((cluster: any) => cluster.members)).size).toBeGreaterThan(0.98 * frames)
    const { run, classes } = cli.json('learn', labelled, '--run', 'Distance', '--mode', 'instant')
    expect(classes).toEqual(expect.arrayContaining(['BPSK', '<marquee>First']))

    const { path } = cli.json('report', run, '--out', join(app.directory, 'report.html'))
    expect(readFileSync(path, 'utf8')).toContain('flat spectrum')
  })
})
