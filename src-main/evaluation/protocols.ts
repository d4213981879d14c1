import type { Calibration, ExperimentSpec, Protocol } from '../../src-preload/contract/types/evaluation.ts'
import { InputError } from '../common/errors.ts'
import type { FrameIndex } from '../common/frames.ts'

interface ProtocolInfo {
  name: string
  description: string
  calibrationShare: number
  testShare: number
  keepsGroups: boolean
  rule: Calibration['rule']
}

export const PROTOCOL_INFO: Record<Protocol, ProtocolInfo> = {
  'held-out': {
    name: 'Held out',
    description:
      'Related frames stay on one side of the split, and thresholds come from held-out known frames.',
    calibrationShare: 0.15,
    testShare: 0.2,
    keepsGroups: true,
    rule: 'conformal',
  },
  'paper-a': {
    name: 'CPLDiff paper',
    description:
      'A random 70/30 split with thresholds from the training frames. Related frames can leak, and fewer than δ of fresh known frames tend to be accepted.',
    calibrationShare: 0,
    testShare: 0.3,
    keepsGroups: false,
    rule: 'quantile',
  },
  'paper-b': {
    name: 'Opendistance paper',
    description: 'A random 60/10/30 split with thresholds from the middle part. Related frames can leak.',
    calibrationShare: 0.1,
    testShare: 0.3,
    keepsGroups: false,
    rule: 'conformal',
  },
}

/** Every class that is not named as unknown is known. */
export function createDefaultExperiment(
  classes: string[],
  overrides: Partial<ExperimentSpec> = {},
): ExperimentSpec {
  const { protocol = 'held-out', unknown = [] } = overrides
  return {
    known: overrides.known ?? classes.filter((name) => !unknown.includes(name)),
    unknown,
    snr: overrides.snr ?? null,
    protocol,
    calibrationShare: overrides.calibrationShare ?? PROTOCOL_INFO[protocol].calibrationShare,
    testShare: overrides.testShare ?? PROTOCOL_INFO[protocol].testShare,
    trainingFraction: overrides.trainingFraction ?? null,
    acceptance: overrides.acceptance ?? 0.95,
    seed: overrides.seed ?? 1,
  }
}

const PAPER_UNKNOWNS = {
  'paper-a': { pattern: /^(8PSK|CPFSK)$/i, wording: '8PSK or CPFSK' },
  'paper-b': { pattern: /^(AM|[WN]?B?FM|SSB|DSB)(\b|_)/i, wording: 'an analogue class (AM or FM)' },
}
const PAPER_A_SNR: [number, number] = [12, 18]

/** A paper's set-up, as far as the dataset has its classes and SNR labels. */
export function createPaperExperiment(protocol: 'paper-a' | 'paper-b', index: FrameIndex): ExperimentSpec {
  const { pattern, wording: description } = PAPER_UNKNOWNS[protocol]
  const unknown = index.classes.filter((name) => pattern.test(name))
  if (unknown.length === 0) {
    throw new InputError(
      `Protocol ${protocol} holds out ${description}, which the dataset lacks. Choose the unknown classes.`,
    )
  }
  const [low, high] = PAPER_A_SNR
  const banded = protocol === 'paper-a' && index.snr.some((snr) => snr >= low && snr <= high)
  return createDefaultExperiment(index.classes, { protocol, unknown, snr: banded ? [low, high] : null })
}

/** The second paper's ratio U/C, and Scheirer's 1 − √(2C / (2C + U)). */
export function computeOpenness(known: number, unknown: number): { ratio: number; scheirer: number } {
  if (known === 0) return { ratio: 0, scheirer: 0 }
  return { ratio: unknown / known, scheirer: 1 - Math.sqrt((2 * known) / (2 * known + unknown)) }
}
