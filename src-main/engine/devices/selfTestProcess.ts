import { spawn } from 'node:child_process'
import { APP_DIRECTORY, getEntryArguments } from '../entryPoints.ts'
import { INITIAL_CUDA_VISIBLE_DEVICES } from './cuda.ts'
import type { SelfTestResult, SelfTestOutputs } from './types.ts'

export type SelfTestMessage = SelfTestResult | { error: string }

/** CUDA may compile its kernels for a GPU that is newer than the library, once, which takes minutes. */
const TIMEOUT_SECONDS = 240

/** Relative errors. Float32 summed in another order stays far inside both; TensorFloat-32 outputs do not. */
const TOLERANCE = { outputs: 1e-4, gradient: 2e-2 }

/** Runs the self-test in a child process, which a faulty driver may crash or hang. */
export function spawnSelfTest(
  id: string,
  args = getEntryArguments('deviceTrial'),
  timeoutSeconds = TIMEOUT_SECONDS,
) {
  const child = spawn(process.execPath, [...args, id], {
    cwd: APP_DIRECTORY,
    env: { ...process.env, CUDA_VISIBLE_DEVICES: INITIAL_CUDA_VISIBLE_DEVICES },
    serialization: 'advanced',
    stdio: ['pipe', 'ignore', 'pipe', 'ipc'],
    windowsHide: true,
  })
  let output = ''
  child.stderr?.on('data', (text) => (output = (output + text).slice(-300)))
  const { promise, resolve, reject } = Promise.withResolvers<SelfTestResult>()
  const fail = (message: string) => reject(new Error(message.trim()))
  const timer = setTimeout(
    () => fail(`The self-test timed out after ${timeoutSeconds} s.`),
    1000 * timeoutSeconds,
  )
  child
    .on('message', (message: SelfTestMessage) =>
      'error' in message ? fail(message.error) : resolve(message),
    )
    .on('error', reject)
    .on('close', (status, signal) =>
      fail(`The self-test crashed (${signal ?? `status ${status}`}). ${output}`),
    )
  return promise.finally(() => (clearTimeout(timer), child.kill('SIGKILL')))
}

export function computeRelativeError(values: Float32Array, reference: Float32Array): number {
  const error = reference.reduce((sum, expected, index) => sum + (values[index] - expected) ** 2, 0)
  return Math.sqrt(error / reference.reduce((sum, expected) => sum + expected ** 2, 0))
}

/** Throws unless a GPU's outputs and gradient match the CPU reference within TOLERANCE. */
export function assertMatchesReference(reference: SelfTestOutputs, actual: SelfTestOutputs): void {
  for (const part of ['outputs', 'gradient'] as const) {
    const error = computeRelativeError(actual[part], reference[part])
    if (!(error < TOLERANCE[part]))
      throw new Error(`It computed the wrong ${part}, with a relative error of ${error.toPrecision(2)}.`)
  }
}
