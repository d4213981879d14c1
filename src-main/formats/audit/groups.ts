import { GUARD_GROUP, type FrameIndex } from '../../common/frames.ts'
import type { ClassSnrGrid } from '../datasets/classSnrGrid.ts'
import { NO_GROUP } from '../datasets/indexBuilder.ts'
import { OffsetUnionFind } from './offsetUnionFind.ts'

/** Each class and SNR needs this many groups for a proportional split. */
const MIN_GROUPS_PER_CELL = 12
const SEGMENT_FRAMES = { min: 6, max: 36 }

export interface Grouping {
  group: Int32Array
  /** Frames that repeat an earlier one, and those of them that carry another label. */
  duplicates: number
  conflicts: number
  overlapping: number
  guards: number
}

/**
 * Joins the file's own groups with the chains of frames that share samples. A chain that holds much of its
 * class and SNR is divided into segments, with guard frames between them, so that it can still be split.
 */
export function groupFrames(
  index: FrameIndex,
  cells: ClassSnrGrid,
  overlaps: OffsetUnionFind,
  frameLength: number,
): Grouping {
  const count = index.label.length
  const joined = new OffsetUnionFind(count)
  const isGuard = new Uint8Array(count)
  const counts = { duplicates: 0, conflicts: 0, overlapping: 0, guards: 0 }
  const firstFrames = new Map<string | number, number>()
  const joinByKey = (key: string | number, frame: number) => {
    const first = firstFrames.get(key)
    if (first === undefined) firstFrames.set(key, frame)
    else joined.union(first, frame)
  }
  const chainCounts = new Map<string, number>()

  for (const members of overlaps.listSets()) {
    const chain = members
      .map((frame) => ({ frame, start: overlaps.getStartOffset(frame) }))
      .sort((a, b) => a.start - b.start)
    const [first] = chain
    const cell = cells.cell[first.frame]
    const targetSize = Math.floor(cells.counts[cell] / MIN_GROUPS_PER_CELL)
    const shouldSplit = chain.length > 1.5 * Math.max(targetSize, SEGMENT_FRAMES.min)
    const span = chain[chain.length - 1].start - first.start
    const guardFrames = Math.ceil((frameLength * (chain.length - 1)) / Math.max(span, 1)) - 1
    const size = Math.max(
      SEGMENT_FRAMES.min,
      Math.min(targetSize, Math.max(SEGMENT_FRAMES.max, 8 * guardFrames)),
    )
    if (span > 0) counts.overlapping += chain.length

    // Generators replay one source at every SNR, so equal-length chains of a class share their segments' groups.
    const chainOrdinal = chainCounts.get(`${cell} ${chain.length}`) ?? 0
    if (shouldSplit) chainCounts.set(`${cell} ${chain.length}`, chainOrdinal + 1)
    let last = first
    let [segment, segmentLength, closed] = [0, 0, false]
    chain.forEach((link, position) => {
      const { frame, start } = link
      if (position > 0 && start === chain[position - 1].start) {
        counts.duplicates++
        if (index.label[frame] !== index.label[chain[position - 1].frame]) counts.conflicts++
      }
      const sourceGroupEnds =
        index.group[frame] === NO_GROUP || index.group[frame] !== index.group[last.frame]
      closed ||=
        shouldSplit &&
        segmentLength >= size &&
        sourceGroupEnds &&
        start > last.start &&
        chain.length - position > size / 2 + guardFrames
      if (closed && start < last.start + frameLength) {
        isGuard[frame] = 1
        counts.guards++
        return
      }
      if (closed) [segment, segmentLength, closed] = [segment + 1, 0, false]
      if (segmentLength > 0) joined.union(last.frame, frame)
      else if (shouldSplit && index.group[frame] === NO_GROUP)
        joinByKey(`${index.label[first.frame]} ${chain.length} ${chainOrdinal} ${segment}`, frame)
      segmentLength++
      last = link
    })
  }
  index.group.forEach(
    (sourceGroup, frame) => sourceGroup !== NO_GROUP && !isGuard[frame] && joinByKey(sourceGroup, frame),
  )

  const numbers = new Int32Array(count).fill(-1)
  let groups = 0
  const group = numbers.map((_, frame) => {
    if (isGuard[frame]) return GUARD_GROUP
    const root = joined.findRoot(frame)
    if (numbers[root] < 0) numbers[root] = groups++
    return numbers[root]
  })
  return { group, ...counts }
}
