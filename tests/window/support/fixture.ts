/* eslint-disable no-empty-pattern -- Playwright reads a fixture's needs from its pattern. */
import { expect, test as base } from '@playwright/test'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import startDisplay from './display.ts'
import { AppDriver } from './launch.ts'

/** `app` has an empty workspace and is not yet started. A test fails if its page logged an error. */
export const test = base.extend<{ app: AppDriver }, { display: undefined }>({
  // One for each worker, so that windows do not take each other's focus.
  display: [
    async ({}, use) => {
      const stop = await startDisplay()
      await use(undefined)
      stop()
    },
    { scope: 'worker', auto: true },
  ],
  app: async ({}, use, info) => {
    const app = new AppDriver(mkdtempSync(join(tmpdir(), 'wavesift-')))
    await use(app)
    if (info.status !== 'passed')
      await app.page?.screenshot({ path: info.outputPath('last.png') }).catch(() => undefined)
    await app.stop()
    rmSync(app.directory, { recursive: true, force: true })
    expect(app.errors).toEqual([])
  },
})

export { expect }
