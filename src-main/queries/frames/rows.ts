import { VERDICTS } from '../../../src-preload/contract/types/evaluation.ts'
import type { FrameRow } from '../../../src-preload/contract/types/frames.ts'
import type { ItemSource } from '../../../src-preload/contract/types/labels.ts'
import { prepareDisplayFrame } from '../../dsp/measurement/display.ts'
import type { Workspace } from '../../store/types.ts'
import { getItemLabelState } from '../labels/labelState.ts'
import { getItemFrames, readItemSamples } from './items.ts'
import { NO_POSITION, getCachedFrameIndex, getScoringResults } from './results.ts'

export function getFrameRows(
  workspace: Workspace,
  query: ItemSource & { frames: number[]; scoringIds: number[]; acceptance: number; reveal: boolean },
): FrameRow[] {
  const { frames, acceptance, reveal } = query
  const datasetId = 'datasetId' in query ? query.datasetId : null
  const recordingId = 'recordingId' in query ? query.recordingId : null
  const truth = reveal && datasetId !== null ? getCachedFrameIndex(workspace, datasetId) : undefined
  const labelState = getItemLabelState(workspace, query)
  const scorings = query.scoringIds.map((id) => getScoringResults(workspace, id))
  const itemFrames = getItemFrames(workspace, query, scorings[0]?.scoring.runId)
  return readItemSamples(itemFrames, frames).map((samples, row) => {
    const frame = frames[row]
    const answers = scorings.map((results) => {
      const { scoring, positionByFrame } = results
      const isCovered = scoring.datasetId === datasetId && scoring.recordingId === recordingId
      const position = isCovered ? positionByFrame[frame] : NO_POSITION
      if (position === NO_POSITION) return null
      return {
        verdict: VERDICTS[results.getVerdicts(acceptance)[position]],
        nearest: results.classes[results.scores.predicted[position]],
        score: results.scores.calibrated[position],
      }
    })
    const snr = itemFrames.snr[itemFrames.findFrame(frame)]
    return {
      frame,
      samples: recordingId === null ? samples : prepareDisplayFrame(samples),
      burst: recordingId === null ? null : { recordingId, number: frame },
      snr: Number.isNaN(snr) ? null : snr,
      trueClass: truth?.classes[truth.label[frame]] ?? null,
      label: labelState.labels[labelState.codes[frame]],
      answers,
    }
  })
}
