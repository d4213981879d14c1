import { writeLog } from '../../common/log.ts'
import { Random } from '../../common/random.ts'
import { computeRelativeError } from '../devices/selfTestProcess.ts'
import { convolveWithKernel } from '../layers.ts'
import type { Compiler, Step } from '../program.ts'
import { countElements, mapValues } from '../tf.ts'
import { GpuConnection } from './connection.ts'
import { GpuProgram } from './gpuProgram.ts'
import type { Adapter } from './protocol.ts'

/** Relative. Rounding the operands to float16 stays far inside it. */
const MATRIX_UNIT_TOLERANCE = 1e-2

/** Subgroup matrices are an experimental extension of WebGPU, so a driver must first get a convolution right. */
function checkMatrixUnits(gpu: GpuConnection, adapter: Adapter): boolean {
  const random = new Random('matrix units')
  const inputs = mapValues({ x: [3, 1, 100, 24], kernel: [1, 3, 24, 96] }, (shape) => ({
    shape,
    values: random.normals(countElements(shape)),
  }))
  const step: Step = ({ x, kernel }) => ({ outputs: { y: convolveWithKernel(x, kernel) } })
  const convolve = (isHalfPrecision: boolean) => {
    using program = new GpuProgram(gpu, step, inputs, {}, { ...adapter, isHalfPrecision, replicaCount: 1 })
    return program.run(inputs).y.values
  }
  try {
    const error = computeRelativeError(convolve(true), convolve(false))
    if (!(error < MATRIX_UNIT_TOLERANCE)) throw new Error(`A convolution has a relative error of ${error}.`)
    return true
  } catch (error) {
    writeLog('warn', `The matrix units of ${adapter.name} are not used.`, error)
    return false
  }
}

/** Compiles steps for an open GPU. Their state stays on it between calls. */
export function createWebgpuCompiler(opened: GpuConnection, adapter: Adapter): Compiler {
  let gpu = opened
  let hasMatrixUnits: boolean | undefined = adapter.hasMatrixUnits ? undefined : false
  const getConnection = () => {
    // Some drivers answer a lack of memory by dropping the device, and the smaller batch then needs a new one.
    if (gpu.isLost && !(gpu = new GpuConnection()).open())
      throw new Error('The GPU was lost, and WebGPU now finds none.')
    return gpu
  }
  return (step, example, initial, precision, replicaCount = 1) => {
    const isHalfPrecision = precision === 'float16'
    if (isHalfPrecision) hasMatrixUnits ??= checkMatrixUnits(getConnection(), adapter)
    const options = { ...adapter, hasMatrixUnits: hasMatrixUnits === true, isHalfPrecision, replicaCount }
    return new GpuProgram(getConnection(), step, example, initial, options)
  }
}
