import type { Box } from '../../../src-preload/contract/types/bursts.ts'

export interface BurstAnnotation {
  box: Box
  label: string | null
  comment?: string
  /** A note replaces the fields of an annotation with the same UUID, so a second export adds no copies. */
  uuid?: string
  /** Written in the `wavesift` namespace. Unless `verdict` is `known` or absent, the label is not given as signal:detail. */
  details?: Record<string, string | number | boolean | null>
}

export interface ExportResult {
  paths: string[]
  warnings: string[]
}

export type SigmfFields = Record<string, unknown>

/** SigMF metadata with every field that it came with. */
export interface SigmfDocument extends SigmfFields {
  global: SigmfFields
  captures: SigmfFields[]
  annotations: SigmfFields[]
}
