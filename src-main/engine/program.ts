import type { Precision } from '../../src-preload/contract/types/devices.ts'
import { mapValues, tf, createTensors, type HostArrays, type Tensors } from './tf.ts'

export interface StepResult {
  outputs: Tensors
  /** New values for some of the state. */
  state?: Tensors
}

/** A pure function of float32 tensors of fixed shapes. Randomness and counters must be inputs or state. */
export type Step = (inputs: Tensors, state: Tensors) => StepResult

/** A step with its state, ready to be run many times. */
export interface Program extends Disposable {
  run(inputs: HostArrays): HostArrays
  /** Where this exists, it runs consecutive steps without waiting for each. */
  runSteps?(stepCount: number, getInputs: (step: number) => HostArrays): HostArrays[]
  /** Only WebGPU reads and writes less than the whole state. */
  readState(keys?: string[]): HostArrays
  writeState(state: HostArrays): void
}

/**
 * Only WebGPU takes `replicaCount`. Replicas are independent copies of the step that share its dispatches. Every host
 * array then has the shape of one replica, and the values of all in turn.
 */
export type Compiler = (
  step: Step,
  example: HostArrays,
  initial: HostArrays,
  precision: Precision,
  replicaCount?: number,
) => Program

export function runSteps(
  program: Program,
  stepCount: number,
  getInputs: (step: number) => HostArrays,
): HostArrays[] {
  return (
    program.runSteps?.(stepCount, getInputs) ??
    Array.from({ length: stepCount }, (_, step) => program.run(getInputs(step)))
  )
}

/** Runs a step op by op in float32: the reference that a compiled step must match, and the only way without libtensorflow or a GPU. */
export const interpretStep: Compiler = (step, _example, initial) => {
  let state = initial
  const read = (tensors: Tensors = {}) =>
    mapValues(tensors, (tensor) => ({ shape: tensor.shape, values: tensor.dataSync<'float32'>() }))
  return {
    run(inputs) {
      let outputs: HostArrays = {}
      tf.tidy(() => {
        const result = step(createTensors(inputs), createTensors(state))
        outputs = read(result.outputs)
        state = { ...state, ...read(result.state) }
      })
      return outputs
    },
    readState: () => state,
    writeState: (next) => void (state = next),
    [Symbol.dispose]() {},
  }
}
