import type { Budget, Settings } from '../../../src-preload/contract/types/methods.ts'

type Overrides = Partial<Record<'backbone' | 'objective' | 'scorer' | 'training', Settings>>

export interface NamedMethod {
  id: string
  name: string
  description: string
  parts: { backbone: string; objective: string; scorer: string }
  /** Settings for every budget, then for each one. */
  settings: Partial<Record<Budget | 'always', Overrides>>
}

const SMOKE = { steps: 120, batchSize: 64 }
const PAPER_A = { epochs: 300, batchSize: 640, learningRate: 0.001, schedule: 'constant' }
/** The ARPL repository's defaults. */
const PAPER_ARPL = {
  epochs: 100,
  batchSize: 64,
  optimiser: 'sgd',
  learningRate: 0.1,
  weightDecay: 1e-4,
  schedule: 'step',
}
/** The second paper gives no training settings; these are a common choice for its dataset. */
const PAPER_B = {
  epochs: 100,
  batchSize: 128,
  learningRate: 0.001,
  schedule: 'constant',
  weightDecay: 1e-4,
  rotate: false,
}

const SMALL_DENOISER = {
  network: 'residual',
  learningRate: 0.012,
  aligned: true,
  unitVariance: true,
  highestNoise: 0.3,
  noiseLevel: 0.3,
  denoisingSteps: 1,
  antithetic: true,
  // After a short training ℓ varies far more among known frames than the denoising error does, and at 0.8 would hide it.
  encoderWeight: 0.05,
}
const DENOISER = {
  smoke: { ...SMALL_DENOISER, width: 8, steps: 20 },
  standard: { ...SMALL_DENOISER, width: 64, steps: 5000, mostPasses: 400 },
  paper: { epochs: 400, batchSize: 640, learningRate: 0.001 },
}
const GENERATOR = {
  smoke: { generatedFrames: 16, generatorSteps: 40, generatorWidth: 8, samplingSteps: 4 },
  standard: { generatedFrames: 2000 },
  paper: { generatedFrames: 2000, generatorEpochs: 400, generatorWidth: 32, samplingSteps: 50 },
}

function defineCpldiffPaperMethod(
  id: string,
  name: string,
  description: string,
  objective: string,
  scorer: string,
): NamedMethod {
  const generated = (budget: Budget) => (id.endsWith('-plus') ? GENERATOR[budget] : {})
  const scoring = (budget: Budget) => (scorer === 'denoising' ? DENOISER[budget] : {})
  const published = objective.startsWith('arpl') ? PAPER_ARPL : PAPER_A
  return {
    id,
    name,
    description,
    parts: { backbone: 'sigres34', objective, scorer },
    settings: {
      smoke: { training: { ...SMOKE, ...generated('smoke') }, scorer: scoring('smoke') },
      standard: { training: generated('standard'), scorer: scoring('standard') },
      paper: {
        training: { ...published, normalisation: 'pooled-deviation', ...generated('paper') },
        scorer: scoring('paper'),
      },
    },
  }
}

function defineOpendistancePaperMethod(id: string, name: string, description: string): NamedMethod {
  return {
    id,
    name,
    description,
    parts: { backbone: 'drsn', objective: 'centre', scorer: id },
    settings: {
      always: { backbone: { filters: 2 } },
      smoke: { training: SMOKE },
      standard: { training: { steps: 2000 } },
      paper: { training: PAPER_B },
    },
  }
}

export const NAMED_METHODS: NamedMethod[] = [
  {
    id: 'sift',
    name: 'Sift',
    description:
      'A blind receiver, a small network trained against distortions, and several kinds of evidence.',
    parts: { backbone: 'receiver', objective: 'outliers', scorer: 'evidence' },
    settings: {
      always: { training: { reverse: true, learningRate: 0.006, weightDecay: 0.05 } },
      smoke: { training: SMOKE },
      standard: { training: { steps: 5000, mostPasses: 30 } },
      paper: { training: { steps: 30_000 } },
    },
  },
  {
    id: 'burst',
    name: 'Burst',
    description:
      'The starter model’s design, for bursts cut from recordings and other long frames at any symbol rate.',
    parts: { backbone: 'statistics', objective: 'softmax', scorer: 'evidence' },
    settings: {
      always: { training: { learningRate: 0.005, weightDecay: 0.1 } },
      smoke: { training: SMOKE },
      standard: { training: { steps: 5000, mostPasses: 30 } },
      paper: { training: { steps: 30_000 } },
    },
  },
  defineCpldiffPaperMethod(
    'softmax',
    'SoftMax',
    'A plain classifier that rejects low-confidence predictions.',
    'softmax',
    'probability',
  ),
  defineCpldiffPaperMethod(
    'gcpl',
    'GCPL',
    'A baseline that learns a prototype for each class.',
    'gcpl',
    'probability',
  ),
  defineCpldiffPaperMethod('arpl', 'ARPL', 'A baseline that learns what each class is not.', 'arpl', 'logit'),
  defineCpldiffPaperMethod(
    'arpl-cs',
    'ARPL+CS',
    'ARPL with confusing samples from a GAN.',
    'arpl-cs',
    'logit',
  ),
  defineCpldiffPaperMethod('cpl', 'CPL', 'Circular prototype learning.', 'cpl', 'logit'),
  defineCpldiffPaperMethod(
    'cpldiff',
    'CPLDiff',
    'CPL fused with a diffusion denoiser for each class. Slow.',
    'cpl',
    'denoising',
  ),
  defineCpldiffPaperMethod(
    'cpl-plus',
    'CPL+',
    'CPL with generated training frames, for when real ones are few.',
    'cpl',
    'logit',
  ),
  defineCpldiffPaperMethod(
    'cpldiff-plus',
    'CPLDiff+',
    'CPLDiff with generated training frames. Slow.',
    'cpl',
    'denoising',
  ),
  defineOpendistancePaperMethod(
    'openmax',
    'OpenMax',
    'Self-learning filters, DRSN and centre loss, with Weibull tails on the logits.',
  ),
  defineOpendistancePaperMethod(
    'opendistance',
    'Opendistance',
    'The same network, with OpenMax and a range for every feature.',
  ),
]
