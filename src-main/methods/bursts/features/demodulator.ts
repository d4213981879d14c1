// A blind receiver for a prepared burst. It assumes symmetries and even spacings, never a constellation.
import { argMax, mean } from '../../../common/statistics.ts'
import { nextPowerOfTwo, interpolatePeakFrequency, computePeriodogram } from '../../../dsp/fourier.ts'
import { SAMPLES_PER_SYMBOL } from '../../../dsp/measurement/burstFrames.ts'
import { createRrcPulse, evaluatePulse, type Pulse } from '../../../dsp/pulses.ts'
import { computeSquaredDifferences, computeMovingAverage } from '../../../dsp/sequences.ts'
import {
  applyGain,
  normalisePower,
  computeEnvelope,
  computeMeanPower,
  shiftFrequency,
  createZeroSignal,
  squareSignal,
  type Signal,
} from '../../../dsp/signal.ts'
import { addProjection, computeSymbolEnergy, projectToUnitModulus } from '../../frames/sift/symbols.ts'
import { measurePeriodicComponent } from './summaryStatistics.ts'

const ROLL_OFF = 0.4
const FILTER_HALF_LENGTH = 4 * SAMPLES_PER_SYMBOL
/** In half symbols. A short burst gets only the first few, or they would fit its noise. */
const EQUALISER_TAPS = [0, -1, 1, -2, 2, -4, 4, -6, 6]
const SYMBOLS_PER_TAP = 60
/** A tap whose orthogonal energy fraction is below this could only fit noise. */
const MIN_TAP_ENERGY = 0.004
const CMA_ITERATIONS = 3
const DECISION_ITERATIONS = 4
const DECISION_WINDOW = 41
let matched: Pulse | undefined

/** Through a matched filter, at every half symbol from `first`. */
function applyMatchedFilter({ i, q }: Signal, first: number): Signal {
  const pulse = (matched ??= createRrcPulse(ROLL_OFF))
  const whole = Math.floor(first)
  const taps = new Float32Array(2 * FILTER_HALF_LENGTH + 1).map((_, index) =>
    evaluatePulse(pulse, (index - FILTER_HALF_LENGTH - first + whole) / SAMPLES_PER_SYMBOL),
  )
  const output = createZeroSignal(Math.floor((2 * (i.length - first)) / SAMPLES_PER_SYMBOL))
  for (let index = 0; index < output.i.length; index++) {
    const start = whole + (index * SAMPLES_PER_SYMBOL) / 2 - FILTER_HALF_LENGTH
    const end = Math.min(taps.length, i.length - start)
    let real = 0
    let imaginary = 0
    for (let tap = Math.max(0, -start); tap < end; tap++) {
      real += taps[tap] * i[start + tap]
      imaginary += taps[tap] * q[start + tap]
    }
    output.i[index] = real
    output.q[index] = imaginary
  }
  return normalisePower(output)
}

/** Derotates each sample by its phase, or rotates it with `sign` 1. */
function rotateByPhases({ i, q }: Signal, phases: Float32Array, sign: 1 | -1): Signal {
  const result = createZeroSignal(i.length)
  for (let index = 0; index < i.length; index++) {
    const [cos, sin] = [Math.cos(phases[index]), sign * Math.sin(phases[index])]
    result.i[index] = i[index] * cos - q[index] * sin
    result.q[index] = i[index] * sin + q[index] * cos
  }
  return result
}

export interface CarrierLock {
  symbols: Signal
  /** Of the carrier at each symbol, in radians. */
  phases: Float32Array
}

export class BlindDemodulator {
  /** Depth of the symbol-rate component in the signal's sample differences. */
  readonly clockDepth: number
  /** The matched filter output, and the same after constant-modulus equalisation. */
  readonly unequalised: Signal
  readonly equalised: Signal
  /** An orthonormal basis of the equaliser's output space. */
  private readonly basis: Signal[] = []

  constructor(signal: Signal) {
    const imaginary = computeSquaredDifferences(signal.q, 1)
    const { depth, peak } = measurePeriodicComponent(
      computeSquaredDifferences(signal.i, 1).map((real, index) => real + imaginary[index]),
      SAMPLES_PER_SYMBOL,
    )
    this.clockDepth = depth
    const halves = applyMatchedFilter(signal, (peak + SAMPLES_PER_SYMBOL / 2) % SAMPLES_PER_SYMBOL)
    const count = halves.i.length >> 1
    const shifted = (tap: number): Signal => {
      const pick = (plane: Float32Array) =>
        new Float32Array(count).map((_, index) => plane[2 * index + tap] ?? 0)
      return { i: pick(halves.i), q: pick(halves.q) }
    }
    this.unequalised = normalisePower(shifted(0))
    for (const tap of EQUALISER_TAPS.slice(0, 1 + 2 * Math.ceil(count / (2 * SYMBOLS_PER_TAP)))) {
      const axis = shifted(tap)
      for (const earlier of this.basis) addProjection(axis, earlier, -1, axis)
      const energy = computeSymbolEnergy(axis)
      if (energy > MIN_TAP_ENERGY * count) this.basis.push(applyGain(axis, 1 / Math.sqrt(energy)))
    }
    this.equalised = this.unequalised
    const target = createZeroSignal(count)
    for (let round = 0; round < CMA_ITERATIONS; round++) {
      projectToUnitModulus(this.equalised, target)
      this.equalised = this.projectOntoBasis(target)
    }
  }

  private projectOntoBasis(target: Signal): Signal {
    const output = createZeroSignal(target.i.length)
    for (const axis of this.basis) addProjection(target, axis, 1, output)
    return normalisePower(output)
  }

  /** Recovers the carrier of a constellation with `order`-fold rotational symmetry. */
  recoverCarrier(source: Signal, order: 2 | 4 | 8): CarrierLock & { coherence: number } {
    let raised = squareSignal(source, order === 8)
    for (let reached = 2; reached < order; reached *= 2) raised = squareSignal(raised, order === 8)
    const { length } = source.i
    const power = computePeriodogram(raised, nextPowerOfTwo(2 * length))
    const frequency = interpolatePeakFrequency(power, argMax(power))
    const { i, q } = shiftFrequency(raised, -frequency)
    const signalShare =
      mean(computeEnvelope({ i: computeMovingAverage(i, 33), q: computeMovingAverage(q, 33) })) ** 2 /
      (computeMeanPower(raised) || 1)
    const window = 1 + 2 * Math.round(Math.max(12, 22 / Math.max(0.01, signalShare - 1 / 33)))
    const line = { i: computeMovingAverage(i, window), q: computeMovingAverage(q, window) }
    const phases = new Float32Array(length)
    for (let index = 0, phase = 0; index < length; index++) {
      // A square grid's fourth power has phase π.
      const angle = Math.atan2(line.q[index], line.i[index]) + (order === 4 ? Math.PI : 0)
      phase = angle + 2 * Math.PI * Math.round((phase - angle) / (2 * Math.PI))
      phases[index] = (phase + 2 * Math.PI * frequency * index) / order
    }
    return {
      symbols: rotateByPhases(source, phases, -1),
      phases,
      coherence: mean(computeEnvelope(line)) / (mean(computeEnvelope(raised)) || 1),
    }
  }

  /** Decision-directed refinement of the equaliser and carrier, for levels at odd multiples of `half`, on I alone or on both axes. */
  refineDecisionDirected({ symbols, phases }: CarrierLock, half: number, axes: 1 | 2): Signal {
    const { length } = phases
    const [decided, error] = [createZeroSignal(length), createZeroSignal(length)]
    for (let round = 0; round < DECISION_ITERATIONS; round++) {
      for (let index = 0; index < length; index++) {
        const [i, q] = [symbols.i[index], symbols.q[index]]
        decided.i[index] = half * (2 * Math.floor(i / (2 * half)) + 1)
        decided.q[index] = axes === 2 ? half * (2 * Math.floor(q / (2 * half)) + 1) : 0
        error.i[index] = i * decided.i[index] + q * decided.q[index]
        error.q[index] = q * decided.i[index] - i * decided.q[index]
      }
      const [along, across] = [
        computeMovingAverage(error.i, DECISION_WINDOW),
        computeMovingAverage(error.q, DECISION_WINDOW),
      ]
      phases = phases.map((phase, index) => phase + across[index] / (along[index] + 1e-3))
      symbols = rotateByPhases(this.projectOntoBasis(rotateByPhases(decided, phases, 1)), phases, -1)
      half *= mean(error.i) / computeMeanPower(decided)
    }
    return symbols
  }
}
