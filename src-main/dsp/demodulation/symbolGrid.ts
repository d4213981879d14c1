// Fits run widths to whole numbers of channel symbols.
import type { WidthCluster } from '../../../src-preload/contract/types/demodulation.ts'
import type { Run } from './slicer.ts'

/** A pulse of n symbols lasts n × `period` + `bias`, and a gap n × `period` − `bias`. */
export interface SymbolGrid {
  period: number
  bias: number
  /** The RMS timing error in symbols. Random widths give 0.29. */
  error: number
}

/** Of the shortest pulse and the shortest gap together. */
const MAX_SYMBOLS_PER_PAIR = 16
/** Longer runs are pauses, or too sensitive to the period to check it. */
const MAX_FITTED_SYMBOLS = 12
const MAX_FITTED_RUNS = 600
/** A finer grid or a larger bias fits anything, so each costs this much timing error. */
const [SUBDIVISION_COST, BIAS_COST] = [0.02, 0.12]
/** Of the most populous cluster. */
const MIN_COMMON_SHARE = 0.12

export const measureRun = ({ period, bias }: SymbolGrid, { width, high }: Run) =>
  (width - (high ? bias : -bias)) / period

export const countSymbols = (grid: SymbolGrid, run: Run) => Math.max(1, Math.round(measureRun(grid, run)))

/** Decision-directed least squares, first on the short runs, whose symbol counts are the most certain. */
function refineGrid(runs: Run[], period: number, bias: number, maxSymbols: number, isPeriodFixed: boolean) {
  const grid = { period, bias, error: 0 }
  for (const limit of [maxSymbols / 4, maxSymbols / 2, maxSymbols]) {
    let [squareSum, crossSum, count, countWidthSum, signWidthSum] = [0, 0, 0, 0, 0]
    for (const run of runs) {
      const symbols = countSymbols(grid, run)
      if (symbols > limit || Math.abs(measureRun(grid, run) - symbols) > 0.35) continue
      const sign = run.high ? 1 : -1
      squareSum += symbols * symbols
      crossSum += symbols * sign
      countWidthSum += symbols * run.width
      signWidthSum += sign * run.width
      count++
    }
    const determinant = squareSum * count - crossSum ** 2
    if (determinant <= 0) continue
    if (!isPeriodFixed) grid.period = (countWidthSum * count - signWidthSum * crossSum) / determinant
    grid.bias = (signWidthSum - crossSum * grid.period) / count
  }
  const errors = runs
    .filter((run) => measureRun(grid, run) < maxSymbols)
    .map((run) => Math.min(0.5, Math.abs(measureRun(grid, run) - countSymbols(grid, run))) ** 2)
  grid.error = errors.length ? Math.sqrt(errors.reduce((total, error) => total + error) / errors.length) : 0.5
  return grid
}

function findShortestCommonWidth(clusters: WidthCluster[]): number {
  const largestCount = Math.max(...clusters.map(({ count }) => count))
  return clusters.filter(({ count }) => count >= MIN_COMMON_SHARE * largestCount)[0].width
}

/** The coarsest grid that fits, or the best bias for `givenPeriod`. */
export function fitSymbolGrid(
  allRuns: Run[],
  pulses: WidthCluster[],
  gaps: WidthCluster[],
  givenPeriod?: number,
): SymbolGrid {
  const runs = allRuns.slice(0, MAX_FITTED_RUNS)
  const pulse = findShortestCommonWidth(pulses)
  const pair = pulse + findShortestCommonWidth(gaps)
  const fitSubdivision = (subdivision: number) => {
    const period = givenPeriod ?? pair / subdivision
    const pulseSymbols = Math.max(1, Math.min(subdivision - 1, Math.round(pulse / period)))
    const bias = pulse - (pulseSymbols * pair) / subdivision
    return refineGrid(runs, period, bias, (MAX_FITTED_SYMBOLS * subdivision) / 2, givenPeriod !== undefined)
  }
  if (givenPeriod) return fitSubdivision(Math.max(2, Math.round(pair / givenPeriod)))
  let [best, bestCost] = [{ period: pair / 2, bias: 0, error: 0.5 }, Infinity]
  for (let subdivision = 2; subdivision <= MAX_SYMBOLS_PER_PAIR; subdivision++) {
    if (SUBDIVISION_COST * subdivision >= bestCost) break
    const grid = fitSubdivision(subdivision)
    const cost = grid.error + SUBDIVISION_COST * subdivision + (BIAS_COST * Math.abs(grid.bias)) / grid.period
    if (cost < bestCost) [best, bestCost] = [grid, cost]
  }
  return best
}

/** Of the period's error at each run. Cheap oscillators drift within a packet. */
const TRACKING_GAIN = 0.03
/** In symbols: a run that is further from a whole number is unreliable. */
export const MAX_RUN_ERROR = 0.3

/** The channel bits of consecutive runs, their boundaries, and the fraction of the runs that fit the grid. */
export function quantiseRuns(runs: Run[], initial: SymbolGrid) {
  const grid = { ...initial }
  const edges: number[] = []
  let [channelBits, fittingCount] = ['', 0]
  for (const run of runs) {
    const symbols = countSymbols(grid, run)
    const error = measureRun(grid, run) - symbols
    if (Math.abs(error) < MAX_RUN_ERROR) {
      fittingCount++
      grid.period *= 1 + (TRACKING_GAIN * error) / symbols
    }
    channelBits += (run.high ? '1' : '0').repeat(symbols)
    for (let index = 0; index < symbols; index++) edges.push(run.start + (index * run.width) / symbols)
  }
  const last = runs[runs.length - 1]
  edges.push(last.start + last.width)
  return { channelBits, edges, quality: fittingCount / runs.length }
}
