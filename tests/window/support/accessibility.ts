import { expect, type Page } from '@playwright/test'
import axe from 'axe-core'
import type { AppDriver } from './launch.ts'

const MAX_ATTEMPTS = 8

/** Fails the test, which goes on, if axe-core finds anything serious in what is on show, in either theme. */
export async function expectAccessible(app: AppDriver, what: string) {
  const { page } = app
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source)
  const found: string[] = []
  for (const theme of ['dark', 'light'] as const) {
    await app.setTheme(theme)
    await expect(page.locator('html')).toHaveCSS('color-scheme', theme)
    // A control that is still appearing has neither its name nor its full colour, so a finding must last.
    let lines: string[] = []
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      lines = await page.evaluate(findViolations, theme === 'dark')
      if (lines.length === 0) break
    }
    found.push(...lines.map((line) => `${theme}: ${line}`))
  }
  expect.soft(found, `Accessibility of ${what}`).toEqual([])
}

/** Runs in the page. The themes differ only in colour, so one of them needs only those rules. */
async function findViolations(coloursOnly: boolean) {
  const ending = document.getAnimations().filter(({ effect }) => effect?.getTiming().iterations !== Infinity)
  await Promise.allSettled(ending.map(({ finished }) => finished))
  await new Promise(requestAnimationFrame)
  const { violations } = await (window as unknown as { axe: typeof axe }).axe.run({
    resultTypes: ['violations'],
    preload: false,
    ...(coloursOnly && { runOnly: ['color-contrast'] }),
  })
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id} ${html} ${failureSummary}`))
}

/** Tabs once round the page. Each stop must show an outline, and the round must reach every enabled control. */
export async function expectVisibleFocus(page: Page) {
  const visited = await page.evaluateHandle(() => new Set<Element>())
  const unmarked: string[] = []
  for (;;) {
    await page.keyboard.press('Tab')
    const stop = await visited.evaluate((visited) => {
      const focused = document.activeElement as Element
      if (visited.has(focused)) return null
      visited.add(focused)
      const box = focused.closest('.n-input, .n-base-selection, .n-radio-button, .n-radio') ?? focused
      return box === document.body || getComputedStyle(box).outlineStyle === 'solid' ? '' : box.outerHTML
    })
    if (stop === null) break
    if (stop) unmarked.push(stop.slice(0, 200))
  }
  const unreached = await visited.evaluate((visited) =>
    [
      ...document.querySelectorAll(
        'button:enabled:not([tabindex="-1"]), summary, .n-input, .n-base-selection',
      ),
    ]
      .filter((control) => control.checkVisibility() && !control.matches('[class*="--disabled"]'))
      .filter((control) => ![...visited].some((stop) => control.contains(stop)))
      .map(({ outerHTML }) => outerHTML.slice(0, 200)),
  )
  expect.soft({ unmarked, unreached }).toEqual({ unmarked: [], unreached: [] })
}
