// A method is a backbone, an objective and a scorer. This file says what each must provide.
import type { z } from 'zod'
import type { Exhibit, Settings } from '../../../src-preload/contract/types/methods.ts'
import type { Random } from '../../common/random.ts'
import type { NamedRows } from '../../engine/inference.ts'
import type { Scope } from '../../engine/scope.ts'
import type { HostArray, HostArrays, Tensor, Tensors } from '../../engine/tf.ts'
import type { TrainingTask } from '../../engine/trainer.ts'
import type { Examples, FeatureExtractor } from '../data/examples.ts'
import type { TrainingContext } from '../training/context.ts'

/** A registered method component. `make` gets settings that `schema` has checked and filled in. */
export interface MethodPart<Made> {
  id: string
  name: string
  description: string
  schema: z.ZodObject
  make(settings: Settings): Made
}

export function createPartDefiner<Made>() {
  return <Schema extends z.ZodObject>(
    part: Omit<MethodPart<Made>, 'schema' | 'make'> & {
      schema: Schema
      make(settings: z.output<Schema>): Made
    },
  ): MethodPart<Made> => ({ ...part, make: (settings) => part.make(part.schema.parse(settings)) })
}

/** Turns normalised frames into a network's inputs. */
export interface FrontEnd {
  rowShapes: Record<string, number[]>
  prepare(frames: Float32Array): NamedRows
}

export interface BackboneOutputs {
  /** [frames, D]: what the objective classifies. */
  features: Tensor
  /** Each [frames, any]: summaries of the last few layers, for scorers that measure distances. */
  layers: Tensor[]
}

export interface Backbone {
  /**
   * Set where the network reads only a fixed feature vector for each frame, of an even size, whatever the frame's length.
   * Features are then extracted once, and examples are trained on and stored in that form.
   */
  featureExtractor?: FeatureExtractor
  /** The front end's `measurements` input, as named groups with their value counts. */
  families?: Record<string, number>
  /** Without a front end of its own, a backbone gets `iq` as [frames, 1, time, 2]. */
  frontEnd?: {
    /** What the front end must know of the training frames. */
    tune(train: Examples): HostArrays
    load(tuning: HostArrays, frameLength: number): FrontEnd
  }
  forward(scope: Scope, inputs: Tensors): BackboneOutputs
  exhibits?(parameters: HostArrays, train: Examples, classes: string[]): Exhibit[]
}

export interface LossInputs {
  scope: Scope
  features: Tensor
  logits: Tensor
  /** One-hot. */
  targets: Tensor
}

export interface Objective {
  /** [frames, classes]: the argmax is the predicted class. */
  logits(scope: Scope, features: Tensor, classCount: number): Tensor
  loss(inputs: LossInputs): Tensor
  /** Set where logits × temperature is a bounded similarity. */
  temperature?: number
  /** Classes beyond the known ones, which exist only in training: `corrupt` turns some frames of a batch into them. */
  outliers?: {
    classCount: number
    logits(scope: Scope, features: Tensor): Tensor
    corrupt(frames: Float32Array, labels: Int32Array, first: number, random: Random): void
  }
  /** For objectives that train further networks beside the encoder. */
  extend?(task: TrainingTask, encoder: EncoderInTraining): TrainingTask
}

export interface EncoderInTraining {
  frameLength: number
  stepsPerEpoch: number
  /** From the root scope. */
  features(scope: Scope, inputs: Tensors): Tensor
  head(scope: Scope): Scope
}

/** Encoder outputs, one row per frame. */
export interface EncoderOutputs {
  logits: HostArray
  features: HostArray
  /** The backbone's `layers`, each of unit length, side by side. */
  descriptor: HostArray
  /** The front end's `measurements` input, where it has one. */
  measurements?: HostArray
  /** Where the objective has outlier classes. */
  outlierLogits?: HostArray
}

export interface EncodedFrames extends EncoderOutputs {
  /** Normalised. */
  frames: HostArray
}

/** Without the frames, which for a whole training set would fill memory. */
export interface LabelledOutputs extends EncoderOutputs {
  labels: Int32Array
}

export interface ScorerContext {
  classCount: number
  frameLength: number
  temperature: number | undefined
  families?: Backbone['families']
}

export interface FitContext extends ScorerContext {
  train: Examples
  /** The training frames, or a sample of each class where there are very many. */
  encoded(): LabelledOutputs
  /** The calibration frames. */
  heldOut(): LabelledOutputs
  trainingContext: TrainingContext
  /** The parent's fitted state, when a model learns new classes. */
  inherited?: HostArrays
}

export interface ScorerOutput {
  /** Higher is more known. */
  raw: Float32Array
  /** The parts that `raw` is made from, by names that an analyst can read. Higher is more known. */
  evidence?: Record<string, Float32Array>
}

export interface FittedScorer extends Partial<Disposable> {
  /** Scores each frame as the class given for it. */
  score(encoded: EncodedFrames, classes: Int32Array): ScorerOutput
  denoise?(frame: Float32Array, classIndex: number): { original: Float32Array; restored: Float32Array }
}

export interface Scorer {
  fit?(context: FitContext): HostArrays
  load(state: HostArrays, context: ScorerContext): FittedScorer
  /** For scorers that train networks of their own: the task, how many there are, and the passes for each frame. */
  workload?(context: ScorerContext, train: Examples): { task: TrainingTask; repeats: number; passes: number }
}

export const defineBackbone = createPartDefiner<Backbone>()
export const defineObjective = createPartDefiner<Objective>()
export const defineScorer = createPartDefiner<Scorer>()
