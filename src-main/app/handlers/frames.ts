import type { frameCalls } from '../../../src-preload/contract/frames.ts'
import { resolveItemSource } from '../../../src-preload/shared/itemSource.ts'
import { getItemFrames, readItemSamples } from '../../queries/frames/items.ts'
import { getFrameRows } from '../../queries/frames/rows.ts'
import { getFrameHistory } from '../../queries/labels/log.ts'
import { buildMapView } from '../../services/frames/map.ts'
import { getRun, getModelPath } from '../../store/runs/runs.ts'
import type { Handlers } from './context.ts'

export const frameHandlers: Handlers<typeof frameCalls> = {
  'frames.rows': ({ workspace }, { datasetId, recordingId, ...query }) =>
    getFrameRows(workspace, { ...query, ...resolveItemSource({ datasetId, recordingId }) }),
  'frames.explain': ({ workspace, jobs }, { frame, runId, acceptance, ...ids }) =>
    jobs.runInteractive('explain', {
      modelPath: getModelPath(workspace, getRun(workspace, runId)),
      frame: readItemSamples(getItemFrames(workspace, resolveItemSource(ids), runId), [frame])[0],
      acceptance,
    }),
  'frames.history': ({ workspace }, { frame, ...ids }) =>
    getFrameHistory(workspace, resolveItemSource(ids), frame),
  'frames.map': buildMapView,
}
