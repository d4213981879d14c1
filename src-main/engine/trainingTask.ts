import type { Optimiser } from './optimiser.ts'
import type { HostArray, HostArrays, Tensor, Tensors } from './tf.ts'
import type { NetworkUpdate } from './trainingStep.ts'

export interface TrainingTask {
  steps: number
  seed: number
  /** For each network that is trained. */
  optimisers: Record<string, Optimiser>
  /** A step runs one routine; its last update gives the reported loss. */
  routines: NetworkUpdate[][]
  /** The first routine if absent. */
  getRoutineIndex?(step: number): number
  /** Must depend on the step alone, so that a resumed run sees what an uninterrupted one would. */
  getBatch(step: number): HostArrays
  /** Where a device can hold the frames, this takes the place of `getBatch`. */
  residentDataset?: ResidentDataset
  /** Parameters to start from. */
  initialParameters?: HostArrays
}

/** Frames that stay on the device, which selects and augments each batch. A step sends a few numbers for each row. */
export interface ResidentDataset {
  /** [frames, …]. */
  shape: number[]
  readFrames(): Float32Array
  /** A step's random choices. `rows` are the indices of its frames. */
  getDraws(step: number): HostArrays & { rows: HostArray }
  /** The batch, apart from draws that are already part of it. */
  assembleBatch(frames: Tensor, draws: Tensors): Tensors
}
