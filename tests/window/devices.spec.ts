import { expectAccessible } from './support/accessibility.ts'
import { expect, test } from './support/fixture.ts'

test('the analyst can override the device, and the choice lasts', async ({ app }) => {
  let page = await app.start()
  const chooser = () => page.getByRole('dialog', { name: 'Device' })
  await expect(page.getByTestId('device')).toContainText(/[CG]PU/)
  await page.getByTestId('device').click()
  await expect(chooser().getByRole('radio', { name: /^Automatic/ })).toBeChecked()
  await expectAccessible(app, 'the device chooser')

  await chooser().getByRole('radiogroup').getByText(/^CPU/).click()
  await expect(chooser()).toContainText('Selected explicitly.')

  page = await app.restart()
  await app.navigateTo('Settings')
  await expect(
    page.getByRole('region', { name: 'Device' }).getByRole('radio', { name: /^CPU/ }),
  ).toBeChecked()
})
