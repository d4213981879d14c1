// Steps of an analyst's day that both the tests and the screenshot script take.
import type { Page } from '@playwright/test'
import type { AppDriver } from './launch.ts'

export const getButton = (page: Page, name: string) => page.getByRole('button', { name, exact: true })

export const getField = (page: Page, name: string) => page.getByRole('group', { name, exact: true })

export async function dropFiles(page: Page, files: string[]) {
  const session = await page.context().newCDPSession(page)
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await session.send('Input.dispatchDragEvent', {
      type,
      x: 600,
      y: 400,
      data: { items: [], files, dragOperationsMask: 1 },
    })
  }
}

export async function chooseMethod(page: Page, name: string, budget: 'Smoke' | 'Standard') {
  await getField(page, 'Named method').locator('.n-base-selection').click()
  await page.locator('.n-base-select-option').getByText(name, { exact: true }).click()
  await page.getByPlaceholder(name, { exact: true }).waitFor()
  await getField(page, 'Budget').getByText(budget).click()
  await getField(page, 'Budget')
    .getByRole('radio', { name: budget, checked: true })
    .waitFor({ state: 'attached' })
}

export async function setSteps(page: Page, steps: number) {
  await page.getByRole('region', { name: 'Method' }).getByText('Training', { exact: true }).click()
  await getField(page, 'Steps').getByRole('textbox').fill(String(steps))
  await page.keyboard.press('Enter')
}

export async function compareAllRuns(app: AppDriver) {
  await app.navigateTo('Runs')
  await app.page.getByRole('region', { name: 'Finished', exact: true }).getByRole('checkbox').first().click()
  await getButton(app.page, 'Compare ticked').click()
}

/** `xFraction` and `yFraction` are fractions of the first matrix's box. */
export async function clickConfusionCell(page: Page, xFraction: number, yFraction: number) {
  await page.getByRole('tab', { name: 'Confusion' }).click()
  const matrix = page.getByRole('img', { name: /^Confusion matrix/ }).first()
  await matrix.locator('canvas').first().waitFor()
  const { width, height } = await matrix.evaluate((box) => box.getBoundingClientRect())
  await matrix.click({ position: { x: xFraction * width, y: yFraction * height } })
}

export async function labelCluster(page: Page, name: string, note: string) {
  await page.getByRole('listbox', { name: 'Frames' }).getByRole('option').first().waitFor()
  await page.keyboard.press('l')
  await page.getByRole('textbox', { name: 'Class name' }).fill(name)
  await page.getByRole('textbox', { name: 'Note' }).fill(note)
  await page.keyboard.press('Enter')
  await page.getByRole('listbox', { name: 'Clusters and lists' }).getByText(name).first().waitFor()
}

export async function exportDocumentFile(app: AppDriver, format: string, path: string) {
  await app.stubSaveDialog(path)
  await getButton(app.page, `Export ${format.toUpperCase()}`).click()
  await app.page
    .getByTestId('notices')
    .getByText(new RegExp(`^Saved .*\\.${format}$`))
    .waitFor()
}
