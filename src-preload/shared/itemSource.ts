import type { ItemSource } from '../contract/types/labels.ts'

export function resolveItemSource(ids: {
  datasetId?: number | null
  recordingId?: number | null
}): ItemSource {
  const { datasetId, recordingId } = ids
  if (datasetId && !recordingId) return { datasetId }
  if (recordingId && !datasetId) return { recordingId }
  throw new Error(`Expected either a datasetId or a recordingId; got ${datasetId} and ${recordingId}.`)
}
