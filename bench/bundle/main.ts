// usage: ./run [--swiftshader] [--paper FRAMES]
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { deserialize } from 'node:v8'
import { activateDevice, getCurrentDevice } from '../../src-main/engine/backend.ts'
import { computeRelativeError } from '../../src-main/engine/devices/selfTestProcess.ts'
import { APP_DIRECTORY } from '../../src-main/engine/entryPoints.ts'
import { mapValues } from '../../src-main/engine/tf.ts'
import { computeCheckedValues, getTolerance, REFERENCE_FILE } from './checks.ts'
import { SIZES } from './sizes.ts'
import { timeWorkloads } from './timings.ts'
import { runPaperBudget, timeVerdicts } from './wholeJobs.ts'

const { values } = parseArgs({ options: { swiftshader: { type: 'boolean' }, paper: { type: 'string' } } })
if (values.paper !== undefined && !(Number(values.paper) >= 1000))
  throw new Error(`--paper must be a frame count of at least 1000; got "${values.paper}".`)
if (values.swiftshader) {
  const driver = join(APP_DIRECTORY, 'swiftshader', 'vk_swiftshader_icd.json')
  Object.assign(process.env, { VK_DRIVER_FILES: driver, VK_ICD_FILENAMES: driver })
}
await activateDevice('webgpu', 'Selected explicitly.')
const device = getCurrentDevice()
if (device.device.startsWith('Software') && !values.swiftshader)
  throw new Error(
    `WebGPU found only "${device.device}". Install the GPU's Vulkan driver, or pass --swiftshader.`,
  )

const mode = values.swiftshader ? 'swiftshader' : 'gpu'
const sizes = SIZES[mode]
console.error(`Checking ${device.device} against the CPU's values…`)
const reference: Record<string, Float32Array> = deserialize(
  readFileSync(join(APP_DIRECTORY, REFERENCE_FILE)),
)[mode]
const checks = mapValues(computeCheckedValues(sizes.checked), (actual, name) => {
  const relativeError = computeRelativeError(actual, reference[name])
  return { relativeError, passed: relativeError < getTolerance(name, device.precision) }
})
const passed = Object.values(checks).every((check) => check.passed)

console.error(`The checks ${passed ? 'passed' : 'FAILED'}. Timing…`)
const workloads = timeWorkloads(sizes)
const report = {
  device,
  sizes,
  passed,
  checks,
  framesPerSecond: mapValues(workloads, ({ framesPerSecond }) => Math.round(framesPerSecond)),
  verdictsPerSecond: values.swiftshader ? undefined : await timeVerdicts(),
  paper: values.paper ? await runPaperBudget(Number(values.paper)) : undefined,
  workloads,
}
process.stdout.write(`${JSON.stringify(report, null, 2)}\n`, () => process.exit(passed ? 0 : 1))
