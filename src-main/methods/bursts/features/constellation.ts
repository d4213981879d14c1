// Constellation features: amplitude rings, rotational symmetries and level spacings.
import { concatFloat32 } from '../../../common/rows.ts'
import { argMax, mean } from '../../../common/statistics.ts'
import { computeEnvelope, computeKurtosis, computeLagProduct, type Signal } from '../../../dsp/signal.ts'
import { BlindDemodulator } from './demodulator.ts'
import {
  computeCombResponse,
  computeCombMagnitudes,
  computeSqrtHistogram,
  poolBlocks,
  computeFlooredLog,
  COMB_FREQUENCIES,
  standardiseSequence,
} from './summaryStatistics.ts'

const HARMONICS = [1, 2, 3, 4, 5, 6, 8, 12, 16]
/** Sparser grids than this lock well enough without decisions. */
const FIRST_DENSE = COMB_FREQUENCIES.findIndex((pitch) => pitch > 6)
/** Below this the symbols have no such symmetry to refine. */
const MIN_COHERENCE = 0.12

/** |mean of r·exp(j·m·θ)| over mean r, for each m in HARMONICS. */
function computeAngularHarmonics({ i, q }: Signal): number[] {
  const highest = HARMONICS[HARMONICS.length - 1]
  const sums = new Float64Array(2 * highest + 2)
  for (let index = 0; index < i.length; index++) {
    const radius = Math.sqrt(i[index] * i[index] + q[index] * q[index]) + 1e-12
    const [cos, sin] = [i[index] / radius, q[index] / radius]
    for (let order = 0, real = radius, imaginary = 0; order <= highest; order++) {
      sums[2 * order] += real
      sums[2 * order + 1] += imaginary
      const next = real * cos - imaginary * sin
      imaginary = real * sin + imaginary * cos
      real = next
    }
  }
  return HARMONICS.map((order) => Math.hypot(sums[2 * order], sums[2 * order + 1]) / (sums[0] || 1))
}

function findCombMinimum({ i, q }: Signal, axes: 1 | 2) {
  const response = computeCombResponse(axes === 1 ? i : concatFloat32([i, q]), 'cos')
  const pitch = FIRST_DENSE + argMax(response.slice(FIRST_DENSE).map((value) => -value))
  return { response, pitch, depth: -response[pitch] }
}

/** Fits evenly spaced levels along one axis or both. */
export function fitSymbolGrid(demodulator: BlindDemodulator, axes: 1 | 2) {
  // Constant-modulus equalisation removes multipath, but where there is none it only blurs a dense grid.
  const starts = [demodulator.unequalised, demodulator.equalised].map((source) => {
    const locked = demodulator.recoverCarrier(source, axes === 1 ? 2 : 4)
    return { locked, ...findCombMinimum(locked.symbols, axes) }
  })
  const { locked, pitch: first } = starts[argMax(starts.map(({ depth }) => depth))]
  const symbols =
    locked.coherence > MIN_COHERENCE
      ? demodulator.refineDecisionDirected(locked, Math.PI / COMB_FREQUENCIES[first], axes)
      : locked.symbols
  const { response, pitch } = findCombMinimum(symbols, axes)
  const profile = [
    ...poolBlocks(response.slice(24), 8, Math.min),
    ...poolBlocks(response.slice(32), 16, Math.max),
  ]
  return {
    symbols,
    coherence: locked.coherence,
    numbers: [locked.coherence, Math.log(COMB_FREQUENCIES[pitch]), response[pitch], ...profile],
  }
}

export function computeConstellationFeatures(signal: Signal): number[] {
  const demodulator = new BlindDemodulator(signal)
  const { unequalised: plain, equalised: steadied } = demodulator
  const [line, grid] = [fitSymbolGrid(demodulator, 1), fitSymbolGrid(demodulator, 2)]
  const ring = demodulator.recoverCarrier(steadied, 8)
  const radii = computeEnvelope(steadied)
  const along = standardiseSequence(line.symbols.i)
  return [
    computeFlooredLog(demodulator.clockDepth, 0.02),
    ...[plain, steadied].map((symbols) => computeFlooredLog(computeKurtosis(symbols) - 1)),
    ...computeSqrtHistogram(radii, 17, 0, 2),
    ...computeCombMagnitudes(radii, 64, 128, 8),
    ...computeAngularHarmonics(computeLagProduct(steadied, 1)),
    ...line.numbers,
    computeFlooredLog(mean(line.symbols.q.map((value) => value * value))),
    Math.abs(mean(line.symbols.i)),
    ...computeSqrtHistogram(along.scores, 15, -2.1, 2.1),
    ...grid.numbers,
    ...computeAngularHarmonics(grid.symbols),
    ...computeSqrtHistogram(concatFloat32([grid.symbols.i, grid.symbols.q]).map(Math.abs), 12, 0, 1.65),
    ring.coherence,
    ...computeAngularHarmonics(ring.symbols).slice(-3),
  ]
}
