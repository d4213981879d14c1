import type { Device } from './devices.ts'
import type { Calibration, Metrics, Scores, Truth } from './evaluation.ts'

export interface Explanation {
  verdict: 'known' | 'unknown' | 'noise' | 'undecidable'
  label: string
  raw: number
  threshold: number
  calibrated: number
  /** One sentence for the analyst. */
  reason: string
  /** `typicality` is the share of the class's known frames that do no better on this evidence; lowest first. */
  evidence: { name: string; typicality: number }[]
  /** From the examples stored in the model, nearest first. */
  neighbours: { className: string; distance: number; frame: Float32Array }[]
  /** For denoising scorers: the frame as the model saw it, and after denoising. */
  denoised?: { original: Float32Array; restored: Float32Array }
}

export const BUDGETS = ['smoke', 'standard', 'paper'] as const

export type Budget = (typeof BUDGETS)[number]

export type Settings = Record<string, number | string | boolean>

/** A registered backbone, objective or scorer, with the settings that differ from its defaults. */
export interface PartChoice {
  id: string
  settings: Settings
}

/** Everything that decides how a model is trained. */
export interface Recipe {
  /** The named method that this recipe started from. */
  method: string
  budget: Budget
  backbone: PartChoice
  objective: PartChoice
  scorer: PartChoice
  /** Optimiser, batch, length of training, normalisation and augmentation. */
  training: Settings
}

export interface LearnRequest {
  /** The parent's model file. */
  modelPath: string
  childPath: string
  mode: 'instant' | 'replay'
  /** Frames with a class name each; a name that the parent does not know becomes a new class. */
  examples: { frames: Float32Array; labels: string[]; groups?: Int32Array }
  /** Old and new names of the parent's classes. */
  renames?: [string, string][]
  seed: number
}

/** How a model's training frames were sampled. Frequencies are in cycles per sample. */
export interface ChannelContract {
  /** Null where they share no symbol clock. */
  samplesPerSymbol: number | null
  /** Their noise power in the whole band, over their signal power. */
  noise: number
  /** For each class that the network was trained on, where nine tenths of its power lay. */
  bands: { centre: number; core: number }[]
}

/** A model file's metadata: its input contract, recipe and calibration. */
export interface ModelInfo {
  classes: string[]
  frameLength: number
  normalisation: string
  /** The SNR labels of its training frames, where they had any. */
  snrRange: [number, number] | null
  /** How to cut its frames from a recording; null for a model that reads every burst on the burst's own clock. */
  channel: ChannelContract | null
  recipe: Recipe
  acceptance: number
  calibration: Calibration
  parameters: number
}

export interface ScoredFrames extends Scores {
  /** Positions in the dataset. */
  frame: Int32Array
  /** N × EMBEDDING_SIZE, the directions of most variance first. */
  embedding: Float32Array
}

export interface TrainResult {
  model: ModelInfo
  test: ScoredFrames
  truth: Truth
  metrics: Metrics
  counts: { train: number; calibration: number; test: number }
  /** `train` counts the training time of every network, also of one taken from the cache. */
  seconds: { train: number; score: number }
  device: Device
  exhibits: Exhibit[]
}

/** Something that a method learned and an analyst can look at. Frames are laid out as in a FrameSource. */
export type Exhibit =
  | { kind: 'generated-frames'; className: string; generated: Float32Array; real: Float32Array }
  /** The mean response to one class's frames, a curve for each filter, from −0.5 to 0.5 cycles a sample. */
  | { kind: 'filter-response'; className: string; gainsDb: Float32Array[] }

export interface Progress {
  /** For people, such as "Training the encoder". */
  stage: string
  /** Of the whole job, from 0 to 1. */
  fraction: number
  secondsLeft?: number
  /** Device notices for the job so far, such as a reduced batch size. The engine adds it. */
  notice?: string
  /** One more point for the live curve named by `stage`. */
  point?: { step: number; loss: number; accuracy?: number }
}

/** The JSON Schema of a flat object. */
export interface SettingsSchema {
  properties?: Record<string, unknown>
}

interface CatalogueEntry {
  id: string
  name: string
  description: string
}

/** Every method and part that can be chosen, with a JSON Schema for each set of settings. */
export interface Catalogue extends Record<
  'backbones' | 'objectives' | 'scorers',
  (CatalogueEntry & { schema: SettingsSchema })[]
> {
  methods: CatalogueEntry[]
  training: SettingsSchema
}
