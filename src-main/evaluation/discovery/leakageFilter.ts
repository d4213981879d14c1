import { hash } from 'node:crypto'
import { GUARD_GROUP, type FrameSource } from '../../common/frames.ts'
import { splitRows } from '../../common/rows.ts'

const FRAMES_PER_READ = 4096

const hashFrames = (frames: Float32Array, frameLength: number) =>
  splitRows(frames, 2 * frameLength).map((frame) => hash('sha1', frame, 'base64'))

/**
 * Creates a filter that drops the frames in `trainingFrames` and, given groups, all frames of the same
 * transmissions. It compares content hashes, because the same frames may come from another file.
 */
export function createLeakageFilter(trainingFrames: Float32Array, frameLength: number) {
  const trainingHashes = new Set(hashFrames(trainingFrames, frameLength))
  return (source: FrameSource, indices: Int32Array, groupOfFrame?: Int32Array): Int32Array => {
    const duplicates = new Set<number>()
    for (let index = 0; index < indices.length;) {
      for (const frameHash of hashFrames(
        source.read(indices.subarray(index, index + FRAMES_PER_READ)),
        frameLength,
      )) {
        if (trainingHashes.has(frameHash)) duplicates.add(indices[index])
        index++
      }
    }
    const getGroup = (frame: number) => groupOfFrame?.[frame] ?? GUARD_GROUP
    const leakedGroups = new Set([...duplicates].map(getGroup).filter((group) => group !== GUARD_GROUP))
    return indices.filter((frame) => !duplicates.has(frame) && !leakedGroups.has(getGroup(frame)))
  }
}
