import { computed } from 'vue'
import type { FrameRow } from '../../src-preload/contract/types/frames.ts'
import type { ItemSource } from '../../src-preload/contract/types/labels.ts'
import { useLiveQuery } from './useLiveQuery.ts'

/** Whose verdicts go with the frames or bursts, and whether their true classes may be shown. */
export interface FrameScope {
  source: ItemSource
  runs: { runId: number; scoringId: number; name: string }[]
  acceptance: number
  reveal: boolean
}

const getSourceKey = ({ datasetId, recordingId }: { datasetId?: number; recordingId?: number }) =>
  `${datasetId} ${recordingId}`

/** The samples, label and verdicts of a few frames, by frame number. */
export function useFrameRows(scope: () => FrameScope, frames: () => Iterable<number>) {
  const { data, requested } = useLiveQuery(
    'frames.rows',
    () => {
      const { source, runs, acceptance, reveal } = scope()
      return {
        ...source,
        frames: [...frames()],
        scoringIds: runs.map((run) => run.scoringId),
        acceptance,
        reveal,
      }
    },
    ['labels'],
  )
  const shown = computed<{ key?: string; rows: Map<number, FrameRow> }>((before) => {
    const key = getSourceKey(requested.value ?? {})
    // A frame keeps its array of samples, so that nothing is drawn again when only a verdict or a label changes.
    const known = before?.key === key ? before?.rows : undefined
    const rows = data.value?.map((row) => ({
      ...row,
      samples: known?.get(row.frame)?.samples ?? row.samples,
    }))
    return { key, rows: new Map(rows?.map((row) => [row.frame, row])) }
  })
  return computed(() =>
    shown.value.key === getSourceKey(scope().source) ? shown.value.rows : new Map<number, FrameRow>(),
  )
}
