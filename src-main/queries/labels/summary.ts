import type { Label, LogLine } from '../../../src-preload/contract/types/labels.ts'
import type { Dataset } from '../../../src-preload/contract/types/library.ts'
import { resolveItemSource } from '../../../src-preload/shared/itemSource.ts'
import { getDataset } from '../../store/library/datasets.ts'
import { listLabelledDatasetIds, listLabelledRecordingIds } from '../../store/review/labelLog.ts'
import { listScorings } from '../../store/runs/scorings.ts'
import type { Workspace } from '../../store/types.ts'
import { getItemFrames, readItemSamples } from '../frames/items.ts'
import { NO_POSITION } from '../frames/results.ts'
import { getAncestry } from '../runs/lineage.ts'
import { getItemLabelState, NO_LABEL } from './labelState.ts'
import { getLabelLog } from './log.ts'

export interface LabelledClass {
  label: Label
  /** A class that none of the runs was trained or imported with. */
  discovered: boolean
  frames: number
  notes: string[]
  examples: { frame: number; samples: Float32Array }[]
}

/** The analysts' labels on one dataset or recording. */
export interface LabelSummary {
  name: string
  /** Null for a recording, whose counts are of bursts. */
  dataset: Dataset | null
  classes: LabelledClass[]
  log: LogLine[]
}

const EXAMPLE_COUNT = 4

/** For each labelled dataset or recording that one of the runs, or an ancestor of one, was tested on or applied to. */
export function summarizeLabels(workspace: Workspace, runIds: number[]): LabelSummary[] {
  const runs = runIds.flatMap((runId) => getAncestry(workspace, runId))
  const known = new Set(runs.flatMap((run) => (run.origin === 'learned' ? [] : run.classes)))
  const scorings = listScorings(workspace).filter(({ runId }) => runs.some((run) => run.id === runId))
  const [datasetIds, recordingIds] = [listLabelledDatasetIds(workspace), listLabelledRecordingIds(workspace)]
  const labelled = [
    ...datasetIds.flatMap((id) => scorings.find(({ datasetId }) => datasetId === id) ?? []),
    ...recordingIds.flatMap((id) => scorings.find(({ recordingId }) => recordingId === id) ?? []),
  ]
  return labelled.map((scoring) => {
    const source = resolveItemSource(scoring)
    const itemFrames = getItemFrames(workspace, source, scoring.runId)
    const labelState = getItemLabelState(workspace, source)
    const notesByLabel = labelState.listNotesByLabel()
    const classes = labelState.listUsedLabels().flatMap(({ label }) => {
      const members = labelState
        .findFramesByLabel(label)
        .filter((item) => itemFrames.findFrame(item) !== NO_POSITION)
      if (members.length === 0) return []
      const spread = Array.from(
        { length: EXAMPLE_COUNT },
        (_, index) => members[Math.floor(((index + 0.5) * members.length) / EXAMPLE_COUNT)],
      )
      const shown = [...new Set(spread)]
      return {
        label,
        discovered: label.kind === 'class' && !known.has(label.name),
        frames: members.length,
        notes: notesByLabel[labelState.getCode(label) ?? NO_LABEL],
        examples: readItemSamples(itemFrames, shown).map((samples, index) => ({
          frame: shown[index],
          samples,
        })),
      }
    })
    return {
      name: itemFrames.name,
      dataset: 'datasetId' in source ? getDataset(workspace, source.datasetId) : null,
      classes,
      log: getLabelLog(workspace, source),
    }
  })
}
