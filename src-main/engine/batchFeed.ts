// Where a trainer's batches come from: the host, or frames that stay on the device.
import { concatFloat32 } from '../common/rows.ts'
import { isWebgpuActive } from './backend.ts'
import type { Step } from './program.ts'
import { countElements, tf, type HostArrays } from './tf.ts'
import type { TrainingTask } from './trainingTask.ts'

/** 256 MB. Larger datasets are read batch by batch. */
const MAX_RESIDENT_VALUES = 2 ** 26

export interface BatchFeed {
  getInputs(taskIndex: number, step: number): HostArrays
  /** Turns a step that takes a batch into one that takes these inputs. */
  adaptStep(step: Step): Step
}

export const createHostFeed = (tasks: TrainingTask[]): BatchFeed => ({
  getInputs: (taskIndex, step) => tasks[taskIndex].getBatch(step),
  adaptStep: (step) => step,
})

/** Undefined unless the device can hold the frames of all tasks, and training reads most of them anyway. */
export function createResidentFeed(tasks: TrainingTask[]): BatchFeed | undefined {
  const datasets = tasks.flatMap(({ residentDataset }) => residentDataset ?? [])
  if (!isWebgpuActive() || datasets.length < tasks.length) return undefined
  let frameCount = 0
  const firstRows = datasets.map(({ shape }) => (frameCount += shape[0]) - shape[0])
  const [{ shape, getDraws, assembleBatch }] = datasets
  const tableShape = shape.with(0, frameCount)
  const readCount = tasks.length * tasks[0].steps * getDraws(0).rows.values.length
  if (countElements(tableShape) > MAX_RESIDENT_VALUES || 2 * readCount < frameCount) return undefined
  return {
    getInputs(taskIndex, step) {
      const { rows, ...draws } = datasets[taskIndex].getDraws(step)
      return { ...draws, rows: { ...rows, values: rows.values.map((row) => row + firstRows[taskIndex]) } }
    },
    adaptStep: (step) => (inputs, state) => {
      const table = tf.tensor(concatFloat32(datasets.map((dataset) => dataset.readFrames())), tableShape)
      return step({ ...inputs, ...assembleBatch(tf.gather(table, inputs.rows.toInt()), inputs) }, state)
    },
  }
}
