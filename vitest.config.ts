import { randomUUID } from 'node:crypto'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { defineConfig } from 'vitest/config'
import { getTensorflowEnvironment } from './src-main/engine/native/environment.ts'

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    // The developer's own settings could send the tests' trainings to a lab's workers.
    env: {
      ...getTensorflowEnvironment(),
      WAVESIFT_CONFIG: join(tmpdir(), `wavesift-settings-${randomUUID()}`),
    },
    // TensorFlow's binding holds one backend for each process, and already uses every core.
    pool: 'forks',
    maxWorkers: 2,
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
})
