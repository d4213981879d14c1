import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { printStatus, SetupError, toolchainDirectory } from './process.js'

/**
 * Runs a step that the app can work without. A failure is kept in `.toolchain/NAME.failure`, where `doctor` reads it,
 * and stops the step from running again before every command.
 * @param {string} name @param {string} consequence @param {boolean} shouldRetry @param {() => void} step
 */
export function runOptionalStep(name, consequence, shouldRetry, step) {
  const failurePath = join(toolchainDirectory, `${name}.failure`)
  if (existsSync(failurePath) && !shouldRetry) return
  try {
    step()
    rmSync(failurePath, { force: true })
  } catch (error) {
    if (!(error instanceof SetupError)) throw error
    printStatus(`${error.message}\n${consequence} "npm run setup" tries again.`)
    mkdirSync(toolchainDirectory, { recursive: true })
    writeFileSync(failurePath, error.message)
  }
}
