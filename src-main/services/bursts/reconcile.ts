import type { Box, Burst } from '../../../src-preload/contract/types/bursts.ts'
import { isMatchingBox, isMostlyInside, computeBoxArea } from '../../../src-preload/shared/boxOverlap.ts'
import { getBoxEnd } from '../../../src-preload/shared/tuning.ts'
import { findFloorIndex } from '../../formats/io/search.ts'
import { isSameBox } from '../../store/bursts/bursts.ts'

/** A box drawn around one burst has margins. A much larger one covers other bursts. */
const MAX_DRAWN_AREA_RATIO = 5

const isUntouched = ({ found, box, overrides, deleted }: Burst) =>
  found !== null && isSameBox(found, box) && !deleted && Object.keys(overrides).length === 0

/**
 * Merges the `detected` boxes with the stored bursts. A burst that the analyst drew, changed, deleted or `labelled`
 * is kept and suppresses its duplicate detection. Any other burst keeps its number if it is detected again, also
 * within such a box.
 */
export function reconcileDetections(storedBursts: Burst[], labelled: Set<number>, detected: Box[]) {
  const [edited, automatic] = [true, false].map((expected) =>
    storedBursts.filter((burst) => (labelled.has(burst.number) || !isUntouched(burst)) === expected),
  )
  const editedBoxes = edited.filter(({ deleted }) => !deleted).map(({ box }) => box)
  const originalDetections = edited.flatMap(({ found }) => found ?? [])
  const isDuplicate = (box: Box) => {
    if (originalDetections.some((found) => isMatchingBox(found, box))) return true
    const outerBoxes = editedBoxes.filter((other) => isMostlyInside(box, other))
    // Another sensitivity may find only a fragment of a detection that the analyst has kept.
    const isFragment = outerBoxes.length > 0 && originalDetections.some((found) => isMostlyInside(box, found))
    return (
      isFragment ||
      outerBoxes.some((other) => computeBoxArea(other) < MAX_DRAWN_AREA_RATIO * computeBoxArea(box))
    )
  }

  const unmatchedNumbers = new Set(automatic.map(({ number }) => number))
  const byStart = automatic.toSorted((a, b) => a.box.sampleStart - b.box.sampleStart)
  const starts = byStart.map(({ box }) => box.sampleStart)
  function matchBurstNumber(box: Box): number | undefined {
    // A matching box starts less than `box.sampleCount` samples earlier.
    const first = Math.max(0, findFloorIndex(starts, box.sampleStart - box.sampleCount - 1))
    for (let index = first; starts[index] < getBoxEnd(box); index++) {
      if (isMatchingBox(byStart[index].box, box) && unmatchedNumbers.delete(byStart[index].number))
        return byStart[index].number
    }
  }

  const bursts = detected
    .map((box) => ({ number: matchBurstNumber(box), box, found: box, overrides: {}, deleted: false }))
    .filter(({ number, box }) => number !== undefined || !isDuplicate(box))
  return { bursts, dropped: [...unmatchedNumbers] }
}
