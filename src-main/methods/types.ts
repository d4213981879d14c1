import type { Device } from '../../src-preload/contract/types/devices.ts'
import type { ExperimentSpec } from '../../src-preload/contract/types/evaluation.ts'
import type { LearnRequest, ModelInfo, Recipe } from '../../src-preload/contract/types/methods.ts'
import type { FrameFile, FrameIndex } from '../common/frames.ts'

/** In samples. */
export const FRAME_LENGTHS = { shortest: 64, longest: 4096 }

/** Dimensions of the frame embedding, in which Euclidean distance measures similarity. */
export const EMBEDDING_SIZE = 32

export interface TrainRequest {
  frames: FrameFile
  index: FrameIndex
  experiment: ExperimentSpec
  recipe: Recipe
  /** Where the model file is written. */
  modelPath: string
  /** Checkpoints and finished networks, by content: a repeated request resumes, and methods share encoders. */
  cacheDirectory: string
}

export interface ClassifyRequest {
  modelPath: string
  frames: FrameFile
  /** Every frame if absent. */
  indices?: Int32Array
}

export interface ExplainRequest {
  modelPath: string
  frame: Float32Array
  acceptance: number
}

export interface LearnResult {
  /** The parent's classes keep their positions, and the new ones follow. */
  model: ModelInfo
  /** `instant` whatever was requested, if the parent was exported without samples. */
  mode: LearnRequest['mode']
  /** The classes that such a parent has no examples of, and whose labelled frames were not used. */
  skippedClasses: string[]
  /** For each taught class, the fraction of its held-out examples that is accepted and correctly classified. */
  heldOutRecall: Record<string, number>
  seconds: number
  device: Device
}
