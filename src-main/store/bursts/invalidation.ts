import type { Box, Burst } from '../../../src-preload/contract/types/bursts.ts'
import type { Workspace } from '../types.ts'
import { listBursts, writeBursts } from './bursts.ts'
import { mirrorDemodulationOverrides } from './demodulationOverrides.ts'
import { updateScan } from './scans.ts'
import { deleteVerdicts } from './verdicts.ts'

function mirrorBurst({ box, found, overrides, ...burst }: Burst): Burst {
  const mirrorBox = (one: Box) => ({ ...one, lower: -one.upper, upper: -one.lower })
  const centre = overrides.centre && -overrides.centre
  return {
    ...burst,
    box: mirrorBox(box),
    found: found && mirrorBox(found),
    overrides: { ...overrides, centre },
  }
}

/**
 * Call this in the transaction that changes which samples a recording gives. It needs a new scan, and keeps the
 * analyst's work. Swapping I and Q mirrors the spectrum, and the boxes with it.
 */
export function invalidateScan(workspace: Workspace, recordingId: number, swapped: boolean): void {
  const bursts = listBursts(workspace, recordingId)
  writeBursts(workspace, recordingId, swapped ? bursts.map(mirrorBurst) : bursts)
  if (swapped) mirrorDemodulationOverrides(workspace, recordingId)
  deleteVerdicts(workspace, recordingId)
  updateScan(workspace, recordingId, { sensitivity: null })
}
