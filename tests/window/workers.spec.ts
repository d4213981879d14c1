import { TestCluster, PASSWORD } from '../workers/testCluster.ts'
import { expectAccessible } from './support/accessibility.ts'
import { expect, test } from './support/fixture.ts'
import { getButton } from './support/steps.ts'

let lab: TestCluster
test.afterEach(() => lab.close())

test('workers are turned on in Settings, and a training from the window runs on one', async ({ app }) => {
  lab = new TestCluster(app.directory)
  await lab.startServer()
  const page = await app.start()
  await app.navigateTo('Settings')
  const panel = page.getByRole('region', { name: 'Workers' })
  await expect(getButton(page, 'Turn on')).toBeDisabled()

  await panel.getByRole('textbox', { name: 'Server' }).fill(lab.url)
  await app.stubOpenDialog(lab.sharedDirectory)
  await panel.getByRole('button', { name: 'Choose…' }).click()
  await getButton(page, 'Turn on').click()
  await expect(panel.getByRole('alert')).toContainText('it asks for a password')
  await panel.getByRole('textbox', { name: 'Password' }).fill(PASSWORD)
  await getButton(page, 'Turn on').click()
  await expect(panel).toContainText('No worker is connected')

  const worker = await lab.startWorker('<b>bench</b>')
  await expect(panel.getByRole('row', { name: '<b>bench</b>' })).toContainText('Idle')
  await page.evaluate(() => window.wavesift.call('runs.example', {}))
  const jobBar = page.getByRole('contentinfo', { name: 'Jobs' })
  await expect(jobBar).toContainText('on <b>bench</b>', { timeout: 120_000 })
  await jobBar.getByRole('button', { name: /^Cancel/ }).click()
  await worker.waitForOutput('Cancelled.')
  await expectAccessible(app, 'the list of workers')

  await getButton(page, 'Turn off').click()
  await expect(panel.getByPlaceholder('As saved')).toHaveValue('')
})
