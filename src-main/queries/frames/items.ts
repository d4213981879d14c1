// Review, labels and reports work on items: the frames of a dataset by index, or the bursts of a recording by number.
import type { ItemSource } from '../../../src-preload/contract/types/labels.ts'
import { InputError } from '../../common/errors.ts'
import { createFileFrameSource, type FrameFile, type FrameIndex } from '../../common/frames.ts'
import { listBurstScorings } from '../../store/bursts/burstScorings.ts'
import { getDataset, getFrameFile } from '../../store/library/datasets.ts'
import { getRecording } from '../../store/library/recordings.ts'
import type { Workspace } from '../../store/types.ts'
import { getCachedFrameIndex, getScoringResults, NO_POSITION } from './results.ts'

/** The samples of a source's items. A burst has several frames. */
export interface ItemFrames extends Pick<FrameIndex, 'snr' | 'group'> {
  name: string
  file: FrameFile
  getItem(frame: number): number
  /** The frame that shows an item; NO_POSITION if there is no such item. */
  findFrame(item: number): number
}

/** A burst's frames depend on the model: they are those of `runId`, or else of the recording's latest review. */
export function getItemFrames(workspace: Workspace, source: ItemSource, runId?: number): ItemFrames {
  if ('datasetId' in source) {
    const { snr, group } = getCachedFrameIndex(workspace, source.datasetId)
    return {
      name: getDataset(workspace, source.datasetId).name,
      file: getFrameFile(workspace, source.datasetId),
      ...{ snr, group },
      getItem: (frame) => frame,
      findFrame: (item) => (item >= 0 && item < group.length ? item : NO_POSITION),
    }
  }
  const { name } = getRecording(workspace, source.recordingId)
  const scoring = listBurstScorings(workspace).find(
    (candidate) =>
      candidate.recordingId === source.recordingId && candidate.runId === (runId ?? candidate.runId),
  )
  const results = scoring && getScoringResults(workspace, scoring.id)
  if (!results?.bursts) throw new InputError(`The bursts of ${name} are no longer under review.`)
  const { bursts, scores, positionByFrame } = results
  return {
    name: `the bursts of ${name}`,
    file: bursts.file,
    snr: bursts.snr,
    group: scores.frame,
    getItem: (frame) => scores.frame[frame],
    findFrame: (item) => positionByFrame[item] ?? NO_POSITION,
  }
}

export function readFrames(file: FrameFile, frames: number[]): Float32Array[] {
  const width = 2 * file.frameLength
  const values = createFileFrameSource(file).read(frames)
  return frames.map((_, position) => values.slice(position * width, (position + 1) * width))
}

/** One frame for each item. */
export function readItemSamples({ name, file, findFrame }: ItemFrames, items: number[]): Float32Array[] {
  const frames = items.map(findFrame)
  const missing = frames.indexOf(NO_POSITION)
  if (missing >= 0) throw new InputError(`There is no frame or burst ${items[missing]} in ${name}.`)
  return readFrames(file, frames)
}
