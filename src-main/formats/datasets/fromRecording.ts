import { InputError } from '../../common/errors.ts'
import { findFloorIndex } from '../io/search.ts'
import { checkLimit, formatGroupedInteger, LIMITS } from '../limits.ts'
import { deinterleaveFrame } from '../recordings/overview.ts'
import type { DatasetReader, RecordingReader } from '../types.ts'
import { createEmptyFrameIndex, encodeGroupId } from './indexBuilder.ts'
import { MIN_READABLE_FRAME_LENGTH } from './layout.ts'

/** Cuts a recording into frames, none across two captures, in `groupCount` contiguous groups. */
export function createDatasetFromRecording(
  recording: RecordingReader,
  { name, frameLength, groupCount }: { name: string; frameLength: number; groupCount: number },
): DatasetReader {
  const { captures, samples, format } = recording
  checkLimit(frameLength, LIMITS.frameLength, 'samples in a frame')
  if (frameLength < MIN_READABLE_FRAME_LENGTH)
    throw new InputError(
      `A frame needs at least ${MIN_READABLE_FRAME_LENGTH} samples; got --frame-length ${frameLength}.`,
    )
  if (!recording.complex) throw new InputError('It holds real samples, such as audio, not I/Q.')
  const firstFrames = [0]
  captures.forEach(({ sampleStart }, position) => {
    const length = (captures[position + 1]?.sampleStart ?? samples) - sampleStart
    firstFrames.push(firstFrames[position] + Math.floor(length / frameLength))
  })
  const count = firstFrames[captures.length]
  if (!count)
    throw new InputError(
      `Its ${formatGroupedInteger(samples)} samples are too short for a frame of ${frameLength}.`,
    )
  const index = createEmptyFrameIndex(count)
  for (let groupIndex = 0; groupIndex < groupCount; groupIndex++) {
    index.group.fill(encodeGroupId(`${name} ${groupIndex}`), Math.floor((groupIndex * count) / groupCount))
  }
  return {
    kind: 'dataset',
    format,
    frameLength,
    index,
    warnings: recording.warnings,
    read(start, requestedCount) {
      const width = 2 * frameLength
      const frames = new Float32Array(requestedCount * width)
      for (
        let position = start, capture = findFloorIndex(firstFrames, start);
        position < start + requestedCount;
        capture++
      ) {
        const frameCount = Math.min(start + requestedCount, firstFrames[capture + 1]) - position
        const first = captures[capture].sampleStart + (position - firstFrames[capture]) * frameLength
        const values = recording.read(first, frameCount * frameLength)
        for (let from = 0; from < values.length; from += width, position++) {
          frames.set(deinterleaveFrame(values.subarray(from, from + width)), (position - start) * width)
        }
      }
      return frames
    },
  }
}
