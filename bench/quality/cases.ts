// The experiments behind docs/results.md.
import { Random } from '../../src-main/common/random.ts'
import type { ExperimentSpec } from '../../src-preload/contract/types/evaluation.ts'
import type { PartChoice, Settings } from '../../src-preload/contract/types/methods.ts'

export interface QualityCase {
  table: string
  row: string
  data: 'gnuradio' | 'high-snr' | '04c' | 'generated'
  method: string
  experiment: Partial<ExperimentSpec>
  change?: { backbone?: PartChoice; objective?: PartChoice; scorer?: PartChoice; training?: Settings }
}

const FIRST_PAPER = ['softmax', 'gcpl', 'arpl', 'arpl-cs', 'cpl', 'cpldiff']
const FEW_SHOT = ['cpl', 'cpldiff', 'cpl-plus', 'cpldiff-plus']
const SECOND_PAPER = ['openmax', 'opendistance']
const RADIOML = [
  '8PSK',
  'AM-DSB',
  'AM-SSB',
  'BPSK',
  'CPFSK',
  'GFSK',
  'PAM4',
  'QAM16',
  'QAM64',
  'QPSK',
  'WBFM',
]
const ANALOGUE = ['AM-DSB', 'AM-SSB', 'WBFM']

const GNU: Partial<ExperimentSpec> = { unknown: ['8PSK', 'CPFSK'] }
const PAPER_A: Partial<ExperimentSpec> = { ...GNU, protocol: 'paper-a' }
const REAL: Partial<ExperimentSpec> = { unknown: ['8PSK'], snr: [12, 18] }
const FIVE_PERCENT = { trainingFraction: 0.05 }

function createTableCases(
  name: string,
  data: QualityCase['data'],
  experiment: QualityCase['experiment'],
  methods: string[],
  seeds = [1],
): QualityCase[] {
  return methods.flatMap((method) =>
    seeds.map((seed) => ({ table: name, row: method, data, method, experiment: { ...experiment, seed } })),
  )
}

/** Five pairs of other classes, drawn once from a fixed seed. */
function drawOtherPairs(): string[][] {
  const pairs = RADIOML.flatMap((first, index) => RADIOML.slice(index + 1).map((second) => [first, second]))
  return new Random('pairs').shuffle(pairs.filter((pair) => String(pair) !== String(GNU.unknown))).slice(0, 5)
}

const createChoice = (id: string): PartChoice => ({ id, settings: {} })
const ABLATIONS: Record<string, QualityCase['change']> = {
  'Mahalanobis alone': { scorer: createChoice('mahalanobis') },
  'nearest neighbour alone': { scorer: createChoice('neighbours') },
  'energy alone': { scorer: createChoice('energy') },
  'softmax probability alone': { scorer: createChoice('probability') },
  'no outliers': { objective: createChoice('softmax') },
  'no receiver (SigRes10)': { backbone: createChoice('sigres10') },
}

/** The generator whose fidelity is measured, and the model that judges its frames. */
export const [FIDELITY_CASE] = createTableCases('high-snr-5%', 'high-snr', { ...PAPER_A, ...FIVE_PERCENT }, [
  'cpl-plus',
])
export const [FIDELITY_REFERENCE_CASE] = createTableCases('high-snr', 'high-snr', PAPER_A, ['sift'])

export const CASES: QualityCase[] = [
  ...createTableCases('gnuradio', 'gnuradio', GNU, ['sift'], [1, 2, 3]),
  ...createTableCases('gnuradio', 'gnuradio', GNU, [...FIRST_PAPER, ...SECOND_PAPER]),
  ...createTableCases('high-snr', 'high-snr', PAPER_A, ['sift', ...FIRST_PAPER]),
  ...createTableCases('high-snr-5%', 'high-snr', { ...PAPER_A, ...FIVE_PERCENT }, FEW_SHOT),
  ...RADIOML.flatMap((name) => createTableCases('leave-one-out', 'gnuradio', { unknown: [name] }, ['sift'])),
  ...createTableCases('04c', '04c', REAL, ['sift'], [1, 2, 3]),
  ...createTableCases('04c', '04c', REAL, ['cpl', 'cpldiff']),
  ...createTableCases('04c-paper-a', '04c', { ...REAL, protocol: 'paper-a' }, FIRST_PAPER),
  ...createTableCases(
    '04c-paper-b',
    '04c',
    { ...REAL, unknown: ANALOGUE, protocol: 'paper-b' },
    SECOND_PAPER,
  ),
  ...createTableCases(
    'gnuradio-paper-b',
    'gnuradio',
    { unknown: ANALOGUE, protocol: 'paper-b' },
    SECOND_PAPER,
  ),
  ...createTableCases('gnuradio-5%', 'gnuradio', { ...GNU, ...FIVE_PERCENT }, ['sift', ...FEW_SHOT]),
  ...createTableCases('04c-paper-a-5%', '04c', { ...REAL, ...FIVE_PERCENT, protocol: 'paper-a' }, FEW_SHOT),
  ...[0, -8].flatMap((label) =>
    createTableCases(`04c-label${label}`, '04c', { ...REAL, snr: [label, label] }, [
      'sift',
      ...FIRST_PAPER,
      ...SECOND_PAPER,
    ]),
  ),
  ...drawOtherPairs().flatMap((unknown) =>
    createTableCases('pairs', 'gnuradio', { unknown }, ['sift', ...FIRST_PAPER, ...SECOND_PAPER]),
  ),
  ...createTableCases(
    'families',
    'generated',
    { known: RADIOML, unknown: ['OOK', '4FSK', 'OQPSK', '16APSK', 'OFDM'] },
    ['sift'],
  ),
  ...Object.entries(ABLATIONS).map(([row, change]) => ({
    ...createTableCases('ablation', 'gnuradio', GNU, ['sift'])[0],
    row,
    change,
  })),
]
