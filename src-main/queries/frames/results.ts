import {
  VERDICTS,
  type Calibration,
  type Scores,
  type Verdict,
} from '../../../src-preload/contract/types/evaluation.ts'
import type { Scoring } from '../../../src-preload/contract/types/runs.ts'
import { InputError } from '../../common/errors.ts'
import type { FrameFile } from '../../common/frames.ts'
import { argMax } from '../../common/statistics.ts'
import { computeThresholds, computeVerdicts } from '../../evaluation/calibration.ts'
import { readModelInfo } from '../../methods/model/modelFile.ts'
import { readBurstFrames } from '../../store/bursts/burstScorings.ts'
import { readVerdictSummaries } from '../../store/bursts/verdicts.ts'
import { getVerifiedFilePath } from '../../store/files/storage.ts'
import { readFrameIndex, getDataset } from '../../store/library/datasets.ts'
import { getRun, getModelPath } from '../../store/runs/runs.ts'
import { getColumnHash, getScoring, readScores } from '../../store/runs/scorings.ts'
import type { Workspace } from '../../store/types.ts'
import { memoizeById } from '../memoize.ts'

export const NO_POSITION = -1

/**
 * A run's predictions on a set of items, held in memory. A "position" is an index into its columns, and `scores.frame`
 * gives its item. A burst has a position for each of its frames, and all of them hold the burst's verdict.
 */
export class ScoringResults {
  readonly scoring: Scoring
  readonly classes: string[]
  readonly calibration: Calibration
  readonly scores: Scores & { frame: Int32Array }
  /** For each item, the position that represents it, or NO_POSITION. */
  readonly positionByFrame: Int32Array
  readonly bursts?: { file: FrameFile; verdicts: Uint8Array; snr: Float32Array }
  private cachedVerdicts?: { acceptance: number; verdicts: Uint8Array }

  constructor(workspace: Workspace, scoringId: number) {
    this.scoring = getScoring(workspace, scoringId)
    const { classes, calibration } = readModelInfo(
      getModelPath(workspace, getRun(workspace, this.scoring.runId)),
    )
    this.classes = classes
    this.calibration = calibration
    this.scores = readScores(workspace, scoringId)
    const { datasetId, recordingId, runId } = this.scoring
    if (recordingId !== null) {
      const { file, numbers, acceptance } = readBurstFrames(workspace, scoringId)
      const summaries = readVerdictSummaries(workspace, recordingId, { id: runId, acceptance })
      const rows = Array.from(numbers, (number) => summaries.get(number))
      this.scores = {
        ...this.scores,
        frame: numbers,
        predicted: Int32Array.from(rows, (row) => (row ? classes.indexOf(row.label) : 0)),
        calibrated: Float32Array.from(rows, (row) => row?.score ?? 0),
      }
      this.bursts = {
        file,
        verdicts: Uint8Array.from(rows, (row) => VERDICTS.indexOf(row?.verdict ?? 'undecidable')),
        snr: Float32Array.from(rows, (row) => Math.round(row?.snrDb ?? NaN)),
      }
    }
    const { frame } = this.scores
    const itemCount =
      datasetId === null ? frame[argMax(frame)] + 1 : getDataset(workspace, datasetId).frameCount
    this.positionByFrame = new Int32Array(itemCount).fill(NO_POSITION)
    // A burst's frames are consecutive. The middle one represents it, as the others may hold a preamble or padding.
    for (let start = 0, end = 0; start < frame.length; start = end) {
      while (frame[end] === frame[start]) end++
      this.positionByFrame[frame[start]] = (start + end - 1) >> 1
    }
  }

  hasItem(item: number): boolean {
    return (this.positionByFrame[item] ?? NO_POSITION) !== NO_POSITION
  }

  isRepresentative(position: number): boolean {
    return this.positionByFrame[this.scores.frame[position]] === position
  }

  /** Indices into VERDICTS. */
  getVerdicts(acceptance: number): Uint8Array {
    if (this.bursts) return this.bursts.verdicts
    if (this.cachedVerdicts?.acceptance !== acceptance) {
      this.cachedVerdicts = {
        acceptance,
        verdicts: computeVerdicts(this.scores, computeThresholds(this.calibration, acceptance)),
      }
    }
    return this.cachedVerdicts.verdicts
  }

  findPositionsByVerdict(verdict: Verdict, acceptance: number): Int32Array {
    const verdicts = this.getVerdicts(acceptance)
    const verdictCode = VERDICTS.indexOf(verdict)
    return filterIndices(verdicts.length, (position) => verdicts[position] === verdictCode)
  }

  /** The items at `positions`, each once. */
  getFrameIndices(positions: Int32Array): Int32Array {
    const { frame } = this.scores
    const items = positions.map((position) => frame[position])
    return this.bursts ? Int32Array.from(new Set(items)) : items
  }
}

export const getScoringResults = memoizeById(
  8,
  (workspace, scoringId) => new ScoringResults(workspace, scoringId),
)
export const getCachedFrameIndex = memoizeById(4, readFrameIndex)

/** Jobs read the embeddings themselves, which keeps the widest column out of main. */
export const getEmbeddingPath = (workspace: Workspace, scoringId: number) =>
  getVerifiedFilePath(workspace, getColumnHash(workspace, scoringId, 'embedding'))

export function filterIndices(count: number, predicate: (position: number) => boolean): Int32Array {
  const matches = new Int32Array(count)
  let length = 0
  for (let position = 0; position < count; position++) if (predicate(position)) matches[length++] = position
  return matches.slice(0, length)
}

export function checkFrameIndices(frames: Iterable<number>, frameCount: number): void {
  for (const frame of frames) {
    if (frame < 0 || frame >= frameCount)
      throw new InputError(`The dataset has no frame ${frame}; it has ${frameCount} frames.`)
  }
}
