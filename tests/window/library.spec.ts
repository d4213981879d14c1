import { existsSync, readdirSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { encodeNpyColumn } from '../../src-main/formats/writeNpz.ts'
import {
  toBuffer,
  encodeRiffChunk,
  encodeSamples,
  encodeNpy,
  encodeWav,
  encodeWavFormatChunk,
  encodeZip,
} from '../formats/writers.ts'
import { expectAccessible } from './support/accessibility.ts'
import { expect, test } from './support/fixture.ts'
import type { AppDriver } from './support/launch.ts'
import { dropFiles } from './support/steps.ts'

const generateSamples = (count: number) =>
  Float32Array.from({ length: count }, (_, index) => Math.round(100 * Math.sin(index * index)) / 128)

function writeTestFile(app: AppDriver, name: string, content: Buffer | string) {
  writeFileSync(join(app.directory, name), content)
  return join(app.directory, name)
}

async function openFiles(app: AppDriver, ...paths: string[]) {
  await app.stubOpenDialog(...paths)
  await app.page.getByRole('button', { name: 'Open files' }).click()
  return app.page.getByRole('dialog')
}

async function selectOption({ page }: AppDriver, question: string, choice: string | RegExp) {
  await page.getByRole('group', { name: question, exact: true }).locator('.n-select').click()
  await page.locator('.n-base-select-option').filter({ hasText: choice }).click()
}

async function clickMenuAction({ page }: AppDriver, action: string) {
  await page.getByRole('button', { name: 'More actions' }).click()
  await page.locator('.n-dropdown-option').filter({ hasText: action }).click()
}

test('dropped files are mapped, filtered and imported as one dataset', async ({ app }) => {
  const page = await app.start()
  const writeNpzPart = async (name: string, labels: string[], snr: number) =>
    writeTestFile(
      app,
      name,
      await encodeZip({
        'X.npy': encodeNpy('<f4', [4, 64], generateSamples(256)),
        'y.npy': encodeNpyColumn(labels),
        'snr.npy': encodeNpyColumn(Int32Array.of(snr)),
      }),
    )
  const files = [
    await writeNpzPart('a.npz', ['QAM16', 'QAM16', '<marquee>', 'FM'], 0),
    await writeNpzPart('b.npz', ['16QAM', 'FM', '<marquee>', '<marquee>'], 10),
  ]
  await dropFiles(page, files)
  const dialog = page.getByRole('dialog')
  await expect(dialog).toContainText('can be read as frames in several ways')
  await expect(dialog.getByRole('button', { name: 'Import' })).toBeDisabled()
  await selectOption(app, 'Layout', /row, I and Q alternating/)
  await expect(dialog).toContainText('8 of 8 frames, each of 32 samples')
  await expect(dialog.getByRole('list', { name: 'Findings' })).toContainText('Duplicates of other frames: 4')
  await expectAccessible(app, 'a dataset being imported')
  await dialog.getByRole('checkbox', { name: 'Merge QAM16 and 16QAM' }).click()
  await dialog.getByRole('checkbox', { name: 'All classes' }).click()
  await expect(dialog.getByRole('button', { name: 'Import' })).toBeDisabled()
  for (const name of ['All classes', 'Import FM']) await dialog.getByRole('checkbox', { name }).click()
  await dialog.getByRole('group', { name: 'Name' }).getByRole('textbox').fill('Mine')
  await dialog.getByRole('button', { name: 'Import' }).click()

  const detail = page.getByRole('region', { name: 'Mine' })
  await expect(detail).toContainText('6 frames of 32 samples · 2 classes')
  await detail.getByRole('button', { name: '<marquee>, 10 dB: 2 frames' }).click()
  await expect(
    page.getByRole('region', { name: '<marquee>, 10 dB' }).getByRole('img', { name: 'Constellation' }),
  ).toBeVisible()

  await clickMenuAction(app, 'Rename')
  await dialog.getByRole('textbox').fill('Ours')
  await expectAccessible(app, 'renaming')
  await dialog.getByRole('button', { name: 'Rename' }).click()
  await expect(page.getByRole('region', { name: 'Ours' })).toBeVisible()
  await expect(dialog).toBeHidden()
  await clickMenuAction(app, 'Delete')
  await dialog.getByRole('button', { name: 'Delete' }).click()
  await expect(page.getByText('The library is empty')).toBeVisible()
  expect(
    readdirSync(join(app.workspace, 'files'), { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    ),
  ).toEqual([])
})

test('a broken file gets one message, and the generator makes a dataset', async ({ app }) => {
  const page = await app.start()
  const dialog = await openFiles(app, writeTestFile(app, 'odd.pkl', 'cos\ngetcwd\n(tR.'))
  await expect(dialog.getByRole('alert')).toContainText('odd.pkl: The pickle names "os.getcwd"')
  await dialog.getByRole('button', { name: 'Cancel', exact: true }).click()
  await page.getByRole('button', { name: 'Generate' }).click()
  await dialog.getByRole('checkbox', { name: 'noise' }).click()
  await dialog.getByRole('group', { name: 'Total frames' }).getByRole('textbox').fill('1700')
  await expectAccessible(app, 'the generator')
  await dialog.getByRole('button', { name: 'Generate' }).click()
  const detail = page.getByRole('region', { name: 'Generated' })
  await expect(detail).toContainText('1,700 frames of 128 samples · 17 classes')
  await expect(detail.getByRole('list', { name: 'Findings' })).toHaveText(/^noise holds only noise/)
})

test('a recording opens in place, at the rate that the analyst picks, and is found again after a move', async ({
  app,
}) => {
  let page = await app.start()
  const path = writeTestFile(
    app,
    'tone_250kHz.wav',
    encodeWav([
      encodeWavFormatChunk('i2', 44100),
      encodeRiffChunk('data', encodeSamples(generateSamples(10_000), 'i2')),
    ]),
  )
  const dialog = await openFiles(app, path)
  await expect(dialog).toContainText('44100 Hz, but the name says 250000 Hz')
  await expect(dialog.getByRole('button', { name: 'Add recording' })).toBeDisabled()
  await selectOption(app, 'Sample rate', 'from the name')
  await dialog.getByRole('button', { name: 'Add recording' }).click()
  const detail = () => page.getByRole('region', { name: 'tone_250kHz' })
  await expect(detail().getByRole('group', { name: 'Duration' })).toContainText('20 ms')
  await expectAccessible(app, 'a recording in the library')
  await detail().getByRole('checkbox', { name: 'Swap I and Q' }).click()
  await expect(detail().getByRole('checkbox', { name: 'Swap I and Q' })).toBeChecked()

  const moved = join(app.directory, 'moved.wav')
  renameSync(path, moved)
  page = await app.restart()
  await app.stubOpenDialog(writeTestFile(app, 'other.cf32', toBuffer(generateSamples(10_000).reverse())))
  await page.getByRole('button', { name: 'Find the file' }).click()
  await expect(page.getByText(/other\.cf32 does not hold the samples/)).toBeVisible()
  await app.stubOpenDialog(moved)
  await page.getByRole('button', { name: 'Find the file' }).click()
  await expect(detail().getByRole('group', { name: 'Rate', exact: true })).toContainText('250 kS/s')
  await expect(detail().getByRole('checkbox', { name: 'Swap I and Q' })).toBeChecked()
  await clickMenuAction(app, 'Remove')
  await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click()
  await expect(page.getByText('The library is empty')).toBeVisible()
  expect(existsSync(moved)).toBe(true)
})
