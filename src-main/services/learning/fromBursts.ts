import { join } from 'node:path'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { InputError } from '../../common/errors.ts'
import { range, UNLABELLED } from '../../common/frames.ts'
import { Random } from '../../common/random.ts'
import { listBurstsForFraming, listLabelledBursts } from '../../queries/bursts/labelled.ts'
import type { Context } from '../../queries/context.ts'
import { getRecordingFile } from '../../queries/library/recordingFile.ts'
import { getScan } from '../../store/bursts/scans.ts'
import { getRecording } from '../../store/library/recordings.ts'
import { listLabelledRecordingIds } from '../../store/review/labelLog.ts'
import { getModelPath } from '../../store/runs/runs.ts'
import type { TeachingSource } from './source.ts'

/** Each gives at least one frame, and teaching uses at most 500 of a class, beside those that it holds out. */
const MAX_BURSTS_PER_CLASS = 700
const MAX_UNLABELLED_BURSTS = 200

/** The frames of the bursts that have one of `classes` in any recording, and of unlabelled bursts of `recordingId`. */
export async function extractLabelledBursts(
  { workspace, jobs }: Context,
  parent: Run,
  { recordingId, classes, scratch }: { recordingId: number; classes: string[]; scratch: string },
): Promise<TeachingSource> {
  const random = new Random('labelled bursts')
  const sample = <Item>(items: Item[], limit: number) =>
    items.length > limit ? random.shuffle(items).slice(0, limit) : items
  const labelled = listLabelledRecordingIds(workspace).flatMap((id) =>
    listLabelledBursts(workspace, id).map((burst) => ({ id, burst })),
  )
  const examples = classes.flatMap((name) => {
    const own = labelled.filter(({ burst: { label } }) => label.kind === 'class' && label.name === name)
    if (own.length === 0) throw new InputError(`No burst is labelled "${name}".`)
    return sample(own, MAX_BURSTS_PER_CLASS)
  })
  const unlabelled = listBurstsForFraming(workspace, recordingId)
    .filter(
      ({ label, storedVerdict }) =>
        !label && (storedVerdict?.verdict === 'known' || storedVerdict?.verdict === 'unknown'),
    )
    .map((burst) => ({ id: recordingId, burst }))

  let groupOffset = 0
  const recordings = [
    ...Map.groupBy([...examples, ...sample(unlabelled, MAX_UNLABELLED_BURSTS)], ({ id }) => id),
  ].map(([id, own]) => {
    const { runId, lastNumber } = getScan(workspace, id)
    const bursts = own.map(({ burst }) => ({
      ...burst,
      // A verdict chooses the scale of a burst's frames, so only the parent's applies.
      storedVerdict: runId === parent.id ? burst.storedVerdict : null,
      group: groupOffset + burst.number,
    }))
    groupOffset += lastNumber
    return { file: getRecordingFile(workspace, id), bursts }
  })
  const exampleIds = [...new Set(examples.map(({ id }) => id))]
  const name = `the bursts of ${exampleIds.length > 1 ? `${exampleIds.length} recordings` : getRecording(workspace, exampleIds[0]).name}`
  const { frames, index } = await jobs.run(
    'writeBurstFrames',
    { modelPath: getModelPath(workspace, parent), recordings, framesPath: join(scratch, 'frames') },
    { title: `Preparing ${name}`, tag: `teaching ${parent.id}` },
  )
  const findFrames = (label: number) => range(frames.count).filter((frame) => index.label[frame] === label)
  return {
    ...{ name, frames, index },
    classes: new Map(classes.map((className) => [className, findFrames(index.classes.indexOf(className))])),
    unlabelled: [...findFrames(UNLABELLED)],
  }
}
