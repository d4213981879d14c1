import type { Annotation } from '../../../src-preload/contract/types/formats.ts'
import type { SigmfMetadata } from './sigmfMetadata.ts'

/** Reads the `wavesift` fields of an annotation, which say whether its label is a person's or a model's. */
export function parseExportFields({
  'core:label': label,
  'core:comment': note = '',
  'wavesift:labelled_by': author,
  'wavesift:verdict': verdict,
  'wavesift:nearest_class': nearestClass,
  'wavesift:lower_edge': lower,
  'wavesift:upper_edge': upper,
}: Partial<SigmfMetadata['annotations'][number]>): Partial<Annotation> {
  // A label that differs from the exported prediction was corrected in another program.
  const predictedLabel = verdict === 'known' ? (nearestClass ?? label) : verdict
  return {
    ...(lower !== undefined && upper !== undefined && { normalizedEdges: [lower, upper] }),
    ...(verdict !== undefined && label === predictedLabel && { isPrediction: true }),
    ...(author !== undefined && { analyst: { author, note } }),
  }
}
