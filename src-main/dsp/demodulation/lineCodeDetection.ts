// Identifies the line code from the statistics of pulse and gap widths.
import type { LineCode, PulseAnalysis } from '../../../src-preload/contract/types/demodulation.ts'
import type { Run } from './slicer.ts'
import { countSymbols, MAX_RUN_ERROR, measureRun, type SymbolGrid } from './symbolGrid.ts'
import { findCluster, selectLargestClusters } from './widthClusters.ts'

/** A pulse and the gap that follows it, with the gap that precedes it. */
interface Cell {
  pulse: number
  gap: number
  previousGap: number
}

/** The ratio by which a width may differ from the mean of its cluster. */
export const WIDTH_TOLERANCE = 1.25
/** The rest is sync pulses, preambles and the gaps between packets. */
const MIN_COVERAGE = 0.78
/** Equal cells beyond this many in a row are not counted, so that a preamble cannot decide the code. */
const MAX_STREAK = 3
const MAX_GRID_ERROR = 0.17
const MAX_BIAS = 0.65
const MAX_MANCHESTER_VIOLATIONS = 0.15

function listCells(trains: Run[][], { pulses, gaps }: PulseAnalysis): Cell[] {
  const cells: Cell[] = []
  for (const runs of trains) {
    let [previousKey, streak] = [-1, 0]
    for (let index = 0; index + 1 < runs.length; index++) {
      if (!runs[index].high) continue
      const [pulse, gap] = [runs[index].width, runs[index + 1].width]
      const key = findCluster(pulses, pulse) * gaps.length + findCluster(gaps, gap)
      streak = key === previousKey ? streak + 1 : 1
      previousKey = key
      if (streak <= MAX_STREAK) cells.push({ pulse, gap, previousGap: runs[index - 1]?.width ?? gap })
    }
  }
  return cells
}

/** Runs last one or two symbols, and single ones come in pairs between double ones. */
function isManchester(trains: Run[][], grid: SymbolGrid): boolean {
  let [runCount, fittingCount, streakCount, violationCount] = [0, 0, 0, 0]
  for (const runs of trains) {
    let singleCount = NaN
    for (const run of runs) {
      const symbols = countSymbols(grid, run)
      const fits = symbols <= 2 && Math.abs(measureRun(grid, run) - symbols) < MAX_RUN_ERROR + 0.1
      // A preamble of single symbols is no evidence for the code.
      if (!(fits && symbols === 1 && !(singleCount < 2 * MAX_STREAK))) {
        runCount++
        if (fits) fittingCount++
      }
      if (!fits) singleCount = NaN
      else if (symbols === 1) singleCount++
      else {
        if (singleCount >= 0) streakCount++
        if (singleCount % 2 === 1) violationCount++
        singleCount = 0
      }
    }
  }
  return (
    streakCount >= 3 &&
    violationCount <= MAX_MANCHESTER_VIOLATIONS * streakCount &&
    fittingCount >= MIN_COVERAGE * runCount
  )
}

/** The period of RZ: the shortest common time from one pulse to the next. */
export function findCellPeriod({ periods }: PulseAnalysis): number {
  const [largest] = selectLargestClusters(periods, 1)
  return (periods.find(({ count }) => count >= 0.25 * largest.count) ?? largest).width
}

/** A few random widths fit some grid by chance, and a bias of a whole symbol explains any impulse. */
export function fitsGrid(trains: Run[][], { error, bias, period }: SymbolGrid): boolean {
  const runCount = trains.reduce((count, runs) => count + runs.length, 0)
  return (
    error < Math.min(MAX_GRID_ERROR, 0.25 - 0.55 / Math.sqrt(runCount)) && Math.abs(bias) < MAX_BIAS * period
  )
}

/** Null if no code fits. Differential Manchester has the same waveform as Manchester, so it is never chosen. */
export function detectLineCode(trains: Run[][], analysis: PulseAnalysis, grid: SymbolGrid): LineCode | null {
  if (isManchester(trains, grid)) return 'Manchester'
  const cells = listCells(trains, analysis)
  const getShare = (predicate: (cell: Cell) => boolean) => cells.filter(predicate).length / cells.length
  const [pulses, gaps] = [analysis.pulses, analysis.gaps].map((all) => selectLargestClusters(all, 2))
  const classifyPulse = ({ pulse }: Cell) => findCluster(pulses, pulse, WIDTH_TOLERANCE)
  const classifyGap = (gap: number) => findCluster(gaps, gap, WIDTH_TOLERANCE)
  const getPairShare = (pulseClass: number, gapClass: number, side: 'gap' | 'previousGap' = 'gap') =>
    getShare((cell) => classifyPulse(cell) === pulseClass && classifyGap(cell[side]) === gapClass)
  const getCoverage = (zeros: number, ones: number) =>
    Math.min(zeros, ones) * cells.length >= 1.5 ? zeros + ones : 0

  const ppm = Math.max(...[0, 1].map((pulse) => getCoverage(getPairShare(pulse, 0), getPairShare(pulse, 1))))
  const pwm = Math.max(
    ...[0, 1].map((gap) => getCoverage(getPairShare(0, gap), getPairShare(1, gap))),
    // The gap on one side may depend on the pulse, but it carries no information of its own.
    ...(['gap', 'previousGap'] as const).flatMap((side) =>
      [0, 1].map((gap) => getCoverage(getPairShare(0, gap, side), getPairShare(1, 1 - gap, side))),
    ),
  )
  const cellPeriod = findCellPeriod(analysis)
  const [commonPulse] = selectLargestClusters(pulses, 1)
  const countCells = ({ pulse, gap }: Cell) => {
    const multiple = (pulse + gap) / cellPeriod
    const isPulse = findCluster([commonPulse], pulse, WIDTH_TOLERANCE) === 0
    return isPulse && Math.abs(multiple - Math.round(multiple)) < 0.2 ? Math.round(multiple) : 0
  }
  const rz = getShare((cell) => countCells(cell) > 0)
  // PPM has two periods and perhaps a sync gap; RZ also has the multiples between them.
  const multiples = new Set(cells.map(countCells).filter((count) => count > 0 && count <= 8))
  const hasEveryMultiple = [1, 2, 3].every((count) => multiples.has(count))
  if (rz >= 0.9 && hasEveryMultiple && (ppm < 0.88 || multiples.size > 3)) return 'RZ'
  if (Math.max(ppm, pwm) >= MIN_COVERAGE) return ppm > pwm ? 'PPM' : 'PWM'
  if (rz >= 0.9 && multiples.size > 2) return 'RZ'
  if (fitsGrid(trains, grid)) return 'NRZ'
  return Math.max(ppm, pwm) >= 0.65 ? (ppm > pwm ? 'PPM' : 'PWM') : null
}
