import type { Burst, BurstShape, StoredVerdict, VerdictSummary, Scan } from './bursts.ts'
import type { Label, LogLine } from './labels.ts'

export interface BurstDetail extends Burst {
  decision: StoredVerdict | null
  history: LogLine[]
}

export interface ListedBurst extends Omit<BurstShape, 'deleted'> {
  /** Null until the burst has been classified. */
  prediction: VerdictSummary | null
  /** The analyst's. */
  label: Label | null
  /** True if the samples have changed since `label` was given. */
  isLabelStale?: boolean
}

export interface BurstList extends Pick<Scan, 'runId' | 'sensitivity'> {
  starterRunId: number | null
  /** In order of time. */
  bursts: ListedBurst[]
}
