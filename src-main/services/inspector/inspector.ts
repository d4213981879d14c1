import type { DemodulationOverrides } from '../../../src-preload/contract/types/demodulation.ts'
import type {
  BurstReference,
  InspectedBurst,
  InspectedSegment,
} from '../../../src-preload/contract/types/inspector.ts'
import { InputError } from '../../common/errors.ts'
import { createDemodulationRequest } from '../../queries/bursts/demodulation.ts'
import { getBurstDetail } from '../../queries/bursts/list.ts'
import type { Context } from '../../queries/context.ts'
import { getRecordingFile } from '../../queries/library/recordingFile.ts'
import { createBurstFinder } from '../../store/bursts/bursts.ts'
import {
  readDemodulationOverrides,
  writeDemodulationOverrides,
} from '../../store/bursts/demodulationOverrides.ts'
import { getRecording } from '../../store/library/recordings.ts'
import type { Workspace } from '../../store/types.ts'
import { runTransaction } from '../../store/workspace.ts'

/** A longer segment goes to another process, so that it never delays the traces. */
const MAX_VIEWING_SAMPLES = 2 ** 19

/** The file and the box, as the engine's jobs take them. */
export function locateBurst(workspace: Workspace, { recordingId, number }: BurstReference) {
  const burst = createBurstFinder(workspace, recordingId)(number)
  if (!burst) throw new InputError(`The recording has no burst ${number}.`)
  return { file: getRecordingFile(workspace, recordingId), box: burst.box }
}

export async function openBurst(
  { workspace, jobs }: Context,
  reference: BurstReference,
): Promise<InspectedBurst> {
  const { recordingId, number } = reference
  const { file, box } = locateBurst(workspace, reference)
  const measured = getBurstDetail(workspace, recordingId, number)?.decision?.measurements.centre
  return {
    ...reference,
    ...(await jobs.runViewing('burstOverview', { file, box })),
    recordingName: getRecording(workspace, recordingId).name,
    box,
    centre:
      measured !== undefined && measured > box.lower && measured < box.upper
        ? measured
        : (box.lower + box.upper) / 2,
  }
}

export async function demodulateStoredBurst(
  { workspace, jobs }: Context,
  { segment, ...reference }: BurstReference & { segment: number },
): Promise<InspectedSegment> {
  const { recordingId, number } = reference
  const { file, box } = locateBurst(workspace, reference)
  const overrides = readDemodulationOverrides(workspace, recordingId).get(number) ?? {}
  const detail = getBurstDetail(workspace, recordingId, number) ?? { box, overrides: {}, decision: null }
  const burst = createDemodulationRequest(detail, overrides)
  const run = box.sampleCount > MAX_VIEWING_SAMPLES ? 'runInteractive' : 'runViewing'
  return { ...(await jobs[run]('demodulateSegment', { file, burst, segment })), overrides }
}

/** Returns the previous overrides, which undo the change. */
export function setDemodulationOverrides(
  { workspace }: Context,
  { overrides, ...reference }: BurstReference & { overrides: DemodulationOverrides },
): DemodulationOverrides {
  return runTransaction(workspace, () => {
    locateBurst(workspace, reference)
    const previous = readDemodulationOverrides(workspace, reference.recordingId).get(reference.number) ?? {}
    writeDemodulationOverrides(workspace, reference, overrides)
    return previous
  })
}
