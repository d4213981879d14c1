import { GUARD_GROUP } from '../../common/frames.ts'
import { MIN_EXAMPLES_PER_NEW_CLASS } from '../../methods/learning/teachingExamples.ts'

/** More examples add training time with little gain. */
const MAX_TRAINING_EXAMPLES = 500
const MAX_VALIDATION_EXAMPLES = 1000
export const HOLDOUT_FRACTION = 0.2
/** A group is held out only if the held-out frames stay within this fraction. */
const MAX_HOLDOUT_FRACTION = 0.4

/** Orders groups independently of which frames are labelled, so that a group stays in the same split. */
function hashGroupKey(key: number): number {
  const mixed = Math.imul(key + 1, 0x9e3779b1)
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 0
}

/**
 * Splits one class's labelled frames into training and validation frames, keeping each transmission in one split.
 * The fraction `holdoutFraction` is held out, as long as enough training examples remain.
 */
export function splitTrainingExamples(frames: Int32Array, groupOfFrame: Int32Array, holdoutFraction: number) {
  const byGroup = Map.groupBy(frames, (frame) => groupOfFrame[frame])
  const guardFrames = byGroup.get(GUARD_GROUP) ?? []
  byGroup.delete(GUARD_GROUP)
  const groups = [...byGroup]
    .sort(([a], [b]) => hashGroupKey(a) - hashGroupKey(b))
    .map(([, members]) => members)

  const total = frames.length - guardFrames.length
  const maxHoldoutCount = Math.min(MAX_HOLDOUT_FRACTION * total, total - MIN_EXAMPLES_PER_NEW_CLASS)
  const checked: number[][] = []
  const rest: number[][] = []
  let holdoutCount = 0
  for (const members of groups) {
    const isHeldOut =
      holdoutCount < holdoutFraction * total && holdoutCount + members.length <= maxHoldoutCount
    if (isHeldOut) holdoutCount += members.length
    ;(isHeldOut ? checked : rest).push(members)
  }
  rest.reverse()
  // Guard frames overlap both adjacent groups, so they are used only if nothing is held out.
  if (holdoutCount === 0) rest.push(guardFrames)
  // Ten frames of each group come before the rest of any, so that the training examples span many transmissions.
  const taught = [
    ...rest.flatMap((members) => members.slice(0, 10)),
    ...rest.flatMap((members) => members.slice(10)),
  ]
  return {
    taught: taught.slice(0, MAX_TRAINING_EXAMPLES),
    checked: checked.flat().slice(0, MAX_VALIDATION_EXAMPLES),
  }
}
