import type { Overrides } from '../../../src-preload/contract/types/bursts.ts'
import type { Recording } from '../../../src-preload/contract/types/library.ts'
import type { Workspace } from '../types.ts'
import { listBursts, writeBursts } from './bursts.ts'

type Tuning = Pick<Recording, 'sampleRate' | 'centerFrequency'>

/**
 * Call this in the transaction that changes a recording's rate or centre. Stated values are stored per sample but were
 * typed in hertz, so they are converted to keep those hertz. A centre that would then leave its box stays on its
 * signal, and a bandwidth or symbol rate above the new sample rate is measured again.
 */
export function retuneOverrides(
  workspace: Workspace,
  recordingId: number,
  before: Tuning,
  after: Tuning,
): void {
  if (before.sampleRate === null || after.sampleRate === null) return
  const ratio = before.sampleRate / after.sampleRate
  const shift = ((after.centerFrequency ?? NaN) - (before.centerFrequency ?? NaN)) / after.sampleRate || 0
  if (ratio === 1 && shift === 0) return
  const stated = listBursts(workspace, recordingId).filter(
    ({ overrides }) => Object.keys(overrides).length > 0,
  )
  const rescale = (value?: number) => (value !== undefined && value * ratio <= 1 ? value * ratio : undefined)
  const retuned = stated.map((burst) => {
    const { box, overrides } = burst
    const centre = (overrides.centre ?? NaN) * ratio - shift
    const converted: Overrides = {
      ...overrides,
      centre: centre >= box.lower && centre <= box.upper ? centre : overrides.centre,
      bandwidth: rescale(overrides.bandwidth),
      symbolRate: rescale(overrides.symbolRate),
    }
    return { ...burst, overrides: converted }
  })
  writeBursts(workspace, recordingId, retuned)
}
