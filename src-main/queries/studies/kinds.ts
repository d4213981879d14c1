import type { Block } from '../../../src-preload/contract/documents.ts'
import type { StudyRequest } from '../../../src-preload/contract/studies.ts'
import { InputError } from '../../common/errors.ts'
import type { FrameIndex } from '../../common/frames.ts'
import { Random } from '../../common/random.ts'
import { createPaperExperiment } from '../../evaluation/protocols.ts'
import { DEFAULT_METHOD } from '../../methods/recipes/catalogue.ts'
import { catchInputError, listSnrSteps } from '../experiments/options.ts'
import { ABLATION_ARMS } from './arms.ts'
import * as figures from './figureBlocks.ts'
import * as tables from './tableBlocks.ts'
import type { Trial } from './trials.ts'

type View = (trials: Trial[]) => Block | Block[]

interface StudyKind {
  id: string
  name: string
  source: string
  description: string
  needsUnknown: boolean
  propose(index: FrameIndex): Pick<StudyRequest, 'methods' | 'unknownSets'> & Partial<StudyRequest>
  /** The factor that its views plot on an axis. Each combination of the other factors gets its own section. */
  across?: 'snr' | 'unknown'
  views: View[]
}

const [FIRST_PAPER, SECOND_PAPER] = ['CPLDiff paper', 'Opendistance paper']
const BASELINES = ['softmax', 'gcpl', 'arpl', 'arpl-cs']
const DISTANCE_METHODS = ['openmax', 'opendistance']
const FEW_SHOT_FRACTION = 0.05
const LABELS_PER_BAND = 4
const MAX_BANDS = 5

/** A paper's unknown classes and SNR range, as far as the dataset has them. */
function getPaperSetup(paper: 'paper-a' | 'paper-b', index: FrameIndex) {
  const { value } = catchInputError(() => createPaperExperiment(paper, index))
  return { unknownSets: [value?.unknown ?? []], snrBands: [value?.snr ?? null] }
}

/** Counted from the top, which gives the paper's five bands of four labels on RadioML 2016. */
function proposeSnrBands(index: FrameIndex): StudyRequest['snrBands'] {
  const steps = listSnrSteps(index)
  const width =
    steps.length <= LABELS_PER_BAND ? 1 : Math.max(LABELS_PER_BAND, Math.ceil(steps.length / MAX_BANDS))
  const bands: [number, number][] = []
  for (let end = steps.length; end > 0; end -= width)
    bands.unshift([steps[Math.max(0, end - width)], steps[end - 1]])
  return bands.length > 0 ? bands : [null]
}

/** Nested unknown sets of increasing size: the analogue classes first, the rest in a seeded order. */
function buildNestedUnknownSets(index: FrameIndex): string[][] {
  const [analogue] = getPaperSetup('paper-b', index).unknownSets
  const others = new Random('openness').shuffle(
    index.classes.filter((name) => !analogue.includes(name)).sort(),
  )
  const order = [...analogue, ...others]
  const counts = [0.1, 0.27, 0.45, 0.64].map((fraction) =>
    Math.min(Math.max(1, Math.round(fraction * order.length)), order.length - 2),
  )
  return [...new Set(counts)].map((count) => order.slice(0, count))
}

export const STUDY_KINDS: StudyKind[] = [
  {
    id: 'grid',
    name: 'Custom grid',
    source: 'Your own',
    description: 'Any methods, unknown sets, SNR bands, training fractions and seeds, as mean ± spread.',
    needsUnknown: false,
    propose: (index) => ({
      unknownSets: getPaperSetup('paper-a', index).unknownSets,
      methods: [DEFAULT_METHOD, 'softmax'],
      seeds: [1, 2, 3],
    }),
    views: [],
  },
  {
    id: 'methods',
    name: 'Method comparison',
    source: FIRST_PAPER,
    description:
      'The method table with class-wise AUROC, ROC and OSCR curves, confusion matrices and score distributions by class.',
    needsUnknown: true,
    propose: (index) => ({ ...getPaperSetup('paper-a', index), methods: [...BASELINES, 'cpldiff'] }),
    views: [
      tables.buildMethodTable,
      figures.plotRocAndOscr,
      figures.plotConfusionMatrices,
      figures.plotScoreDistributions,
    ],
  },
  {
    id: 'snr-bands',
    name: 'Metrics by SNR band',
    source: FIRST_PAPER,
    description: 'AUROC, OSCR and TNR, with every method trained again on each band.',
    needsUnknown: true,
    propose: (index) => ({
      ...getPaperSetup('paper-a', index),
      snrBands: proposeSnrBands(index),
      methods: [...BASELINES, 'cpldiff'],
    }),
    across: 'snr',
    views: [figures.plotMetricsByBand],
  },
  {
    id: 'denoising',
    name: 'CPL against CPLDiff',
    source: FIRST_PAPER,
    description: 'What the denoising score adds to one and the same encoder.',
    needsUnknown: true,
    propose: (index) => ({ ...getPaperSetup('paper-a', index), methods: ['cpl', 'cpldiff'] }),
    views: [tables.buildMethodTable, figures.plotRocAndOscr, figures.plotScoreDistributions],
  },
  {
    id: 'few-shot',
    name: 'Few-shot tables',
    source: FIRST_PAPER,
    description: 'Closed-set and open-set results from 5% of each class, with and without generated frames.',
    needsUnknown: true,
    propose: (index) => ({
      ...getPaperSetup('paper-a', index),
      methods: [...BASELINES, 'cpl', 'cpl-plus', 'cpldiff', 'cpldiff-plus'],
      trainingFractions: [FEW_SHOT_FRACTION],
    }),
    views: [tables.buildClosedSetTable, tables.buildOpenSetTable, figures.plotDiagnostics],
  },
  {
    id: 'closed-set',
    name: 'Closed-set accuracy',
    source: SECOND_PAPER,
    description:
      'Accuracy by SNR for each backbone, then with the self-learning filter and centre loss. Every class is known.',
    needsUnknown: false,
    propose: () => ({ unknownSets: [[]], methods: ABLATION_ARMS.map(({ id }) => id) }),
    views: [
      figures.plotClosedSetBySnr,
      tables.buildSnrAccuracyTable,
      figures.plotClosedSetConfusionBySnr,
      figures.plotDiagnostics,
    ],
  },
  {
    id: 'open-set',
    name: 'OpenMax against Opendistance',
    source: SECOND_PAPER,
    description:
      'Open-set accuracy and F1 by SNR, and confusion below and from 0 dB. The analogue classes are unknown.',
    needsUnknown: true,
    propose: (index) => ({ ...getPaperSetup('paper-b', index), methods: DISTANCE_METHODS }),
    views: [tables.buildOpenSetTable, figures.plotOpenSetBySnr, figures.plotOpenSetConfusionBySnr],
  },
  {
    id: 'openness',
    name: 'F1 by openness',
    source: SECOND_PAPER,
    description: 'Mean F1 and open-set accuracy as ever more classes become unknown.',
    needsUnknown: true,
    propose: (index) => ({ unknownSets: buildNestedUnknownSets(index), methods: DISTANCE_METHODS }),
    across: 'unknown',
    views: [figures.plotMetricsByOpenness, tables.buildOpennessTable],
  },
  {
    id: 'cost',
    name: 'Cost',
    source: SECOND_PAPER,
    description: 'Parameters, training time and scoring speed, with the resulting metrics.',
    needsUnknown: false,
    propose: (index) => ({ ...getPaperSetup('paper-b', index), methods: DISTANCE_METHODS }),
    views: [],
  },
]

export function getStudyKind(id: string): StudyKind {
  const kind = STUDY_KINDS.find((other) => other.id === id)
  if (kind) return kind
  throw new InputError(
    `There is no study "${id}". Choose from: ${STUDY_KINDS.map((other) => other.id).join(', ')}.`,
  )
}
