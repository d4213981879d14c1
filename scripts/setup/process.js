import { spawn, spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isatty } from 'node:tty'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('../..', import.meta.url))
export const toolchainDirectory = join(root, '.toolchain')
export const modulesDirectory = join(root, 'node_modules')

/** An error that the user must resolve; printed without a stack trace. */
export class SetupError extends Error {}

/** Writes to stderr, because scripts parse the command's stdout as JSON. @param {string} message */
export function printStatus(message) {
  process.stderr.write(`${message}\n`)
}

/**
 * Runs a set-up step with its output on standard error.
 * @param {string} command @param {string[]} args @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function runStep(command, args, options = {}) {
  return spawnSync(command, args, { cwd: root, stdio: ['ignore', 2, 2], ...options }).status === 0
}

/** A command's output, or undefined if it is missing or fails. @param {string} command @param {string[]} args */
export function captureOutput(command, args) {
  const { status, stdout } = spawnSync(command, args, { encoding: 'utf8', maxBuffer: 1 << 28 })
  return status === 0 ? stdout : undefined
}

/**
 * Runs a command with inherited stdio and resolves to its exit status.
 * @param {string} command @param {string[]} args @param {import('node:child_process').SpawnOptions} options
 * @returns {Promise<number>}
 */
export function runInForeground(command, args, options) {
  const child = spawn(command, args, { stdio: 'inherit', ...options })
  // A terminal has already sent Ctrl+C to the child, and a second one would interrupt its cleanup.
  process.on('SIGINT', () => isatty(0) || child.kill('SIGINT'))
  process.on('SIGTERM', () => child.kill('SIGTERM'))
  return new Promise((resolve, reject) => child.on('error', reject).on('exit', (code) => resolve(code ?? 1)))
}

/**
 * Runs `step` unless the file `stampPath` records that it completed for `fingerprint`. An interrupted step runs again.
 * @param {string} stampPath @param {string} fingerprint @param {() => void} step
 */
export function runOnce(stampPath, fingerprint, step) {
  if (existsSync(stampPath) && readFileSync(stampPath, 'utf8') === fingerprint) return
  step()
  mkdirSync(dirname(stampPath), { recursive: true })
  writeFileSync(stampPath, fingerprint)
}

/** Exits with the status that `step` resolves to. @param {() => Promise<number>} step */
export async function runMain(step) {
  try {
    process.exit(await step())
  } catch (error) {
    if (!(error instanceof SetupError)) throw error
    printStatus(`Set-up stopped. ${error.message}`)
    process.exit(1)
  }
}
