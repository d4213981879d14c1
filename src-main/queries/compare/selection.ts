import type { FrameFilter } from '../../../src-preload/contract/compare.ts'
import type { FrameSelection } from '../../../src-preload/contract/types/comparison.ts'
import { range } from '../../common/frames.ts'
import type { Workspace } from '../../store/types.ts'
import { findPositionsInLasso } from '../frames/embeddingMap.ts'
import { NO_POSITION, filterIndices } from '../frames/results.ts'
import { RunComparison } from './disagreements.ts'
import { getScoreBins } from './histogram.ts'
import { getTestSet, type TestSet } from './testSet.ts'

interface Query {
  runIds: number[]
  acceptance: number
  filter: FrameFilter
}

type PositionPredicate = (position: number) => boolean

function buildPredicates(
  workspace: Workspace,
  test: TestSet,
  { runIds, acceptance, filter }: Query,
): PositionPredicate[] {
  const { runId, side, row, column, snr, only, bar, frame, disagree } = filter
  const { rows, truth, bands, known } = test
  const { scores } = test.results
  const columns = test.getPredictedColumns(acceptance)
  const conditions: PositionPredicate[] = []
  if (frame !== undefined) conditions.push((position) => scores.frame[position] === frame)
  if (row !== undefined) conditions.push((position) => rows[position] === row)
  if (column !== undefined) conditions.push((position) => columns[position] === column)
  if (side) conditions.push((position) => truth[position] < 0 === (side === 'unknown'))
  if (snr !== undefined) conditions.push((position) => bands.centres[bands.bandIndices[position]] === snr)
  if (only === 'mistakes')
    conditions.push((position) => columns[position] !== test.getCorrectColumn(rows[position]))
  if (only === 'misnamed') conditions.push((position) => scores.predicted[position] !== truth[position])
  if (only === 'rejected') conditions.push((position) => columns[position] === known.length)
  if (bar) {
    const bins = getScoreBins(workspace, runId, bar.className)
    conditions.push((position) => bins?.binOf[position] === bar.bin)
  }
  if (disagree) {
    const tests = runIds.map((id) => getTestSet(workspace, id))
    const comparison = new RunComparison(test, tests, acceptance)
    conditions.push((position) => comparison.hasDisagreement(position))
    if (disagree !== true)
      conditions.push((position) =>
        comparison.getOutcomes(position).every((name, run) => name === disagree[run]),
      )
  }
  return conditions
}

function computeConfusion(
  test: TestSet,
  datasetId: number,
  frames: Int32Array,
  acceptance: number,
): number[][] {
  const matrix = test.createEmptyMatrix()
  const { scoring, positionByFrame: positionOf } = test.results
  if (scoring.datasetId !== datasetId) return matrix
  const columns = test.getPredictedColumns(acceptance)
  for (let row = 0; row < frames.length; row++) {
    const position = positionOf[frames[row]]
    if (position !== NO_POSITION) matrix[test.rows[position]][columns[position]]++
  }
  return matrix
}

export function selectFrames(workspace: Workspace, query: Query): FrameSelection {
  const { runIds, acceptance, filter } = query
  const test = getTestSet(workspace, filter.runId)
  const { id: scoringId, datasetId } = test.results.scoring
  if (datasetId === null) throw new Error(`Test scoring ${scoringId} has no dataset.`)
  const filterPositions = (positions: Int32Array, predicate: PositionPredicate) =>
    filterIndices(positions.length, (row) => predicate(positions[row])).map((row) => positions[row])
  const positions = buildPredicates(workspace, test, query).reduce(
    filterPositions,
    filter.outline ? findPositionsInLasso(workspace, scoringId, filter.outline) : range(test.rows.length),
  )

  const columns = test.getPredictedColumns(acceptance)
  const isCorrect: PositionPredicate = (position) =>
    columns[position] === test.getCorrectColumn(test.rows[position])
  const mistakes = filterPositions(positions, (position) => !isCorrect(position))
  const ordered = new Int32Array(positions.length)
  ordered.set(mistakes)
  ordered.set(filterPositions(positions, isCorrect), mistakes.length)

  const frames = test.results.getFrameIndices(ordered)
  const confusions = runIds.map((id) =>
    computeConfusion(getTestSet(workspace, id), datasetId, frames, acceptance),
  )
  return { datasetId, frames, confusions }
}
