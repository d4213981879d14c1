import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { getStoredFilePath } from '../../../src-main/store/files/layout.ts'
import { copyFixture, FIXTURE, flipByte } from '../../store/support.ts'
import { CLI, createCliRunner } from '../../support/commandLine.ts'
import { expectAccessible } from '../support/accessibility.ts'
import { callFromPage } from '../support/calls.ts'
import { expect, test } from '../support/fixture.ts'
import { AppDriver } from '../support/launch.ts'
import { getButton } from '../support/steps.ts'

async function chooseAction({ page }: AppDriver, action: string) {
  await page.getByRole('button', { name: 'More actions' }).click()
  await page.locator('.n-dropdown-option').filter({ hasText: action }).click()
  return page.getByRole('dialog')
}

const setLabel = (app: AppDriver, note: string) =>
  callFromPage(app, 'labels.set', {
    datasetId: 1,
    frames: Int32Array.of(1),
    label: { kind: 'noise', name: '' },
    note,
    keepExisting: false,
  })

const listNotes = async (app: AppDriver) =>
  (await callFromPage(app, 'labels.log', { datasetId: 1 })).map(({ note }) => note)

test('two windows and the command line share a workspace, and deleting asks first', async ({ app }) => {
  copyFixture(app.workspace)
  const page = await app.start()
  const second = new AppDriver(join(app.directory, 'second'))
  mkdirSync(second.directory)
  Object.defineProperty(second, 'workspace', { value: app.workspace })

  await test.step("a command's training shows, and is not taken up by a window that opens meanwhile", async () => {
    await app.navigateTo('Runs')
    const command = spawn(
      process.execPath,
      [
        ...[CLI, 'train', '--dataset', 'signals', '--name', 'From a terminal', '--workspace', app.workspace],
        ...[
          '--method',
          'softmax',
          '--backbone',
          'lstm',
          '--set',
          'backbone.units=8',
          '--set',
          'training.steps=9999999',
        ],
        ...['--set', 'training.mostPasses=0'],
      ],
      { stdio: 'ignore' },
    )
    const exited = once(command, 'exit')
    try {
      await expect(page.getByTestId('training')).toContainText('Another window or command')
      await second.start()
      expect(await callFromPage(second, 'jobs.list', {})).toEqual([])
    } finally {
      command.kill('SIGKILL')
      await exited
    }
    await expect(page.getByTestId('training')).toContainText('Interrupted')
    await getButton(page, 'Discard').click()
    await page.getByRole('dialog').getByRole('button', { name: 'Discard' }).click()
    await expect(page.getByTestId('training')).toBeHidden()
  })

  try {
    await test.step("each window keeps and shows the other's work", async () => {
      const notes = Array.from({ length: 20 }, (_, index) => `note ${index}`)
      await Promise.all(notes.map((note, index) => setLabel(index % 2 ? app : second, note)))
      for (const instance of [app, second])
        expect((await listNotes(instance)).sort()).toEqual(notes.toSorted())
      await callFromPage(second, 'runs.rename', { id: 1, name: 'Renamed next door' })
      await expect(page.getByRole('region', { name: 'Finished' })).toContainText('Renamed next door')
    })
  } finally {
    await second.stop()
  }

  await test.step('a run that another was taught from stays', async () => {
    await page.getByRole('region', { name: 'Finished' }).getByText('Renamed next door').click()
    await page.getByRole('region', { name: 'Renamed next door' }).waitFor()
    const dialog = await chooseAction(app, 'Delete')
    await expect(dialog).toContainText(/Run 2, .*which was taught from it/)
    await expect(dialog.getByRole('button', { name: 'Delete' })).toBeHidden()
    await dialog.getByRole('button', { name: 'Keep' }).click()
    await expect(dialog).toBeHidden()
  })

  await test.step('labels are deleted only after a separate confirmation', async () => {
    await app.navigateTo('Library')
    const dialog = await chooseAction(app, 'Delete')
    await expect(dialog).toContainText('Run 1, "Renamed next door", loses its verdicts')
    await expect(dialog.getByRole('button', { name: 'Delete' })).toBeDisabled()
    await expectAccessible(app, 'the question before deleting')
    await dialog.getByRole('checkbox', { name: /labels of 50 frames/ }).click()
    await dialog.getByRole('button', { name: 'Delete' }).click()
    await expect(dialog).toBeHidden()
    expect(createCliRunner(app.workspace).json('datasets').datasets).toMatchObject([{ name: 'signals' }])
  })

  await test.step('damaged weights are named, and the run can still be deleted', async () => {
    const child: any = (await callFromPage(app, 'runs.list', {})).find(({ id }) => id === 2)
    flipByte(getStoredFilePath(app.workspace, child.modelHash))
    await app.navigateTo('Runs')
    await page.getByRole('region', { name: 'Finished' }).getByText(child.name).click()
    await page.getByRole('region', { name: child.name }).waitFor()
    await app.stubSaveDialog(join(app.directory, 'model.wavesift'))
    await chooseAction(app, 'Export the model')
    await expect(page.getByTestId('notices')).toContainText(/weights file of run 2, .* is damaged/)
    await (await chooseAction(app, 'Delete')).getByRole('button', { name: 'Delete' }).click()
    await expect(page.getByRole('region', { name: 'Finished' })).not.toContainText(child.name)
  })
})

test('on a disk that fills up, work fails with a message and resumes once space is freed', async ({
  app,
}) => {
  // The small disk exists only for the app's own processes, and goes with them.
  const onSmallDisk = `unshare -Urm sh -c 'mount -t tmpfs -o size=8m none "$0" && cp -R "$1/." "$0" && shift && exec "$@"' "${app.workspace}" "${FIXTURE}"`
  mkdirSync(app.workspace)
  test.skip(
    spawnSync(`${onSmallDisk} true`, { shell: true }).status !== 0,
    'This system gives no private mounts.',
  )
  const electron = createRequire(import.meta.url)('electron')
  app.executablePath = join(app.directory, 'electron.sh')
  writeFileSync(app.executablePath, `#!/bin/sh\nexec ${onSmallDisk} "${electron}" "$@"\n`, { mode: 0o755 })
  const page = await app.start()
  const setFull = (isFull: boolean) =>
    app.electron.evaluate(
      (_, [path, isFull]) => {
        const { rmSync, writeFileSync } = process.getBuiltinModule('node:fs')
        try {
          if (isFull) writeFileSync(path, Buffer.alloc(9 << 20))
          else rmSync(path)
        } catch {
          // That is the disk filling up.
        }
      },
      [join(app.workspace, 'ballast'), isFull] as const,
    )

  await setLabel(app, 'before')
  const { experiment, recipe }: any = (await callFromPage(app, 'runs.list', {})).find(({ id }) => id === 1)
  const runs = await callFromPage(app, 'runs.list', {})
  // An endless training blocks this one until the disk is full.
  const endless = { ...recipe, training: { ...recipe.training, steps: 1e7, mostPasses: 0 } }
  await callFromPage(app, 'trainings.start', { experiment, recipe: endless })
  await expect.poll(() => callFromPage(app, 'jobs.list', {})).toHaveLength(1)
  const id = await callFromPage(app, 'trainings.start', { name: 'Crowded out', experiment, recipe })
  await expect.poll(() => callFromPage(app, 'jobs.list', {})).toHaveLength(2)
  await setFull(true)
  await callFromPage(app, 'jobs.cancel', { id: (await callFromPage(app, 'jobs.list', {}))[0].id })
  await expect(setLabel(app, 'refused')).rejects.toThrow(/The disk is full/)
  await expect(page.getByTestId('notices')).toContainText('The disk is full', { timeout: 120_000 })
  await expect(callFromPage(app, 'library.generate', { name: 'more', frames: 200 })).rejects.toThrow(
    /The disk is full/,
  )
  expect(await callFromPage(app, 'runs.list', {})).toEqual(runs)

  await setFull(false)
  await setLabel(app, 'after')
  expect(await listNotes(app)).toEqual(['before', 'after'])
  await app.navigateTo('Runs')
  await page.getByRole('region', { name: 'Not finished' }).getByText('Crowded out').click()
  await expect(page.getByTestId('training')).toContainText('The disk is full')
  await getButton(page, 'Resume').click()
  await expect
    .poll(async () => (await callFromPage(app, 'trainings.get', { id })).state, { timeout: 120_000 })
    .toBe('finished')
})
