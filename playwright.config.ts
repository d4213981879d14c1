import { defineConfig } from '@playwright/test'
import { randomUUID } from 'node:crypto'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

// For the commands that tests run beside a window: the developer's own settings could send them to a lab's workers.
process.env.WAVESIFT_CONFIG = join(tmpdir(), `wavesift-settings-${randomUUID()}`)

export default defineConfig({
  testDir: 'tests/window',
  // Training already uses every core, but a window spends much of its time waiting.
  workers: 2,
  timeout: 300_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
})
