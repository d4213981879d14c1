import { InputError } from '../../common/errors.ts'
import { UNLABELLED } from '../../common/frames.ts'
import { findFloorIndex } from '../io/search.ts'
import type { DatasetReader } from '../types.ts'
import { createEmptyFrameIndex, LabelEncoder, NO_GROUP } from './indexBuilder.ts'

/**
 * Several readers as one, in their order. A group with the same name and class in two parts may be one
 * transmission, so it stays one group, unless it is the whole of its part.
 */
export function concatenateDatasets(parts: { name: string; reader: DatasetReader }[]): DatasetReader {
  const [first] = parts
  if (parts.length === 1) return first.reader
  const { frameLength } = first.reader
  const mismatched = parts.find(({ reader }) => reader.frameLength !== frameLength)
  if (mismatched) {
    throw new InputError(
      `${mismatched.name} has frames of ${mismatched.reader.frameLength} samples, but ${first.name} has frames of ` +
        `${frameLength}. A dataset has one frame length.`,
    )
  }
  const starts = [0]
  for (const { reader } of parts) starts.push(starts[starts.length - 1] + reader.index.label.length)
  const numbers = new LabelEncoder()
  const index = { ...createEmptyFrameIndex(starts[parts.length]), classes: numbers.classes }
  const shared = new Map<string, number>()
  parts.forEach(({ reader: { index: partIndex } }, part) => {
    const renumbered = partIndex.classes.map((name) => numbers.encode(name))
    index.label.set(
      partIndex.label.map((label) => renumbered[label] ?? UNLABELLED),
      starts[part],
    )
    index.snr.set(partIndex.snr, starts[part])
    const severalGroups = partIndex.group.some((group) => group !== partIndex.group[0])
    const local = new Map([[NO_GROUP, NO_GROUP]])
    const assignGroupId = (group: number, frame: number) => {
      const key = severalGroups ? `${index.label[starts[part] + frame]} ${group}` : `file ${part}`
      const number = shared.get(key) ?? shared.size
      shared.set(key, number)
      local.set(group, number)
      return number
    }
    index.group.set(
      partIndex.group.map((group, frame) => local.get(group) ?? assignGroupId(group, frame)),
      starts[part],
    )
  })
  return {
    kind: 'dataset',
    format: [...new Set(parts.map(({ reader }) => reader.format))].join(', '),
    warnings: [...new Set(parts.flatMap(({ reader }) => reader.warnings))],
    frameLength,
    index,
    read(start, count) {
      const frames = new Float32Array(count * 2 * frameLength)
      for (let part = findFloorIndex(starts, start), frameIndex = start; frameIndex < start + count; part++) {
        const frameCount = Math.min(start + count, starts[part + 1]) - frameIndex
        if (frameCount)
          frames.set(
            parts[part].reader.read(frameIndex - starts[part], frameCount),
            (frameIndex - start) * 2 * frameLength,
          )
        frameIndex += frameCount
      }
      return frames
    },
  }
}

/** Gives a reader's frames one class and SNR, where they have none of their own. */
export function applyDefaultLabel(
  reader: DatasetReader,
  named: { label: string; snr: number } | undefined,
): DatasetReader {
  if (!named) return reader
  const index = { ...reader.index }
  if (!index.classes.length) {
    const numbers = new LabelEncoder()
    index.label = new Int32Array(index.label.length).fill(numbers.encode(named.label))
    index.classes = numbers.classes
  }
  if (index.snr.every(Number.isNaN)) index.snr = new Float32Array(index.snr.length).fill(named.snr)
  return { ...reader, index }
}
