import type { Finding } from '../../../src-preload/contract/types/formats.ts'
import type { Dataset } from '../../../src-preload/contract/types/library.ts'
import { InputError } from '../../common/errors.ts'
import { getStarterModelPath } from '../../methods/bursts/starterModel.ts'
import { listLabelledBursts } from '../../queries/bursts/labelled.ts'
import type { Context } from '../../queries/context.ts'
import { getRecordingFile } from '../../queries/library/recordingFile.ts'
import { makeDataset } from '../../store/library/createDataset.ts'
import { getRecording } from '../../store/library/recordings.ts'
import { synchronizeScannedSamples } from './sampleChanges.ts'

const FROM_BURSTS: Finding = {
  kind: 'bursts',
  className: null,
  message:
    'The frames were cut from bursts, and those of a short burst end in zeros. The Burst method is made for them.',
}

/** A dataset of the library, with a group for each burst. It is prepared as for the starter model, which takes any signal. */
export async function createBurstDataset(
  context: Context,
  name: string,
  requestedIds: number[],
): Promise<Dataset> {
  const { workspace, jobs } = context
  const recordingIds = [...new Set(requestedIds)]
  const names = recordingIds.map((id) => getRecording(workspace, id).name).join(', ')
  for (const id of recordingIds) await synchronizeScannedSamples(context, id)
  let groupCount = 0
  const recordings = recordingIds.map((id) => ({
    file: getRecordingFile(workspace, id),
    bursts: listLabelledBursts(workspace, id).map((burst) => ({ ...burst, group: groupCount++ })),
  }))
  if (groupCount === 0) throw new InputError(`No burst of ${names} is labelled with a class or as noise.`)

  const origin = `${groupCount} labelled burst(s) of ${names}`
  return makeDataset(context, { name, origin }, async (framesPath) => {
    const result = await jobs.run(
      'writeBurstFrames',
      { modelPath: getStarterModelPath(), recordings, framesPath, audit: true },
      { title: `Making ${name}` },
    )
    return { ...result, findings: [FROM_BURSTS, ...result.findings] }
  })
}
