import type { BurstEdit } from '../../../src-preload/contract/bursts.ts'
import type { BurstShape } from '../../../src-preload/contract/types/bursts.ts'
import { getBoxEnd } from '../../../src-preload/shared/tuning.ts'
import { InputError } from '../../common/errors.ts'
import type { Context } from '../../queries/context.ts'
import { createBurstFinder, writeBursts } from '../../store/bursts/bursts.ts'
import { getRecording } from '../../store/library/recordings.ts'
import { runTransaction } from '../../store/workspace.ts'

/** Creates, changes and deletes boxes in one transaction. Returns the inverse edits. */
export function editBursts(
  { workspace, changed }: Context,
  recordingId: number,
  edits: BurstEdit[],
): BurstShape[] {
  const inverse = runTransaction(workspace, () => {
    const { samples } = getRecording(workspace, recordingId)
    const findBurst = createBurstFinder(workspace, recordingId)
    const previousBursts = edits.map(({ number, box, deleted }) => {
      if (!deleted && getBoxEnd(box) > samples)
        throw new InputError(
          `A box ends at sample ${getBoxEnd(box)}, past the end of the recording (${samples} samples).`,
        )
      const burst = number === undefined ? undefined : findBurst(number)
      if (number !== undefined && !burst) throw new InputError(`The recording has no burst ${number}.`)
      return burst
    })
    const bursts = edits.map((edit, index) => ({ ...edit, found: previousBursts[index]?.found ?? null }))
    return writeBursts(workspace, recordingId, bursts).map((number, index) => {
      const { box, overrides, deleted } = previousBursts[index] ?? { ...edits[index], deleted: true }
      return { number, box, overrides, deleted }
    })
  })
  changed('bursts')
  return inverse
}
