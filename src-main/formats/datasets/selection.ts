import type { Selection } from '../../../src-preload/contract/types/formats.ts'
import { InputError } from '../../common/errors.ts'
import { range, UNLABELLED, type FrameIndex } from '../../common/frames.ts'
import { findAliasSets } from '../audit/audit.ts'
import { getFramesPerBatch, type FrameRange } from '../audit/types.ts'
import { LabelEncoder } from './indexBuilder.ts'

/** The positions of the frames that a selection takes, ascending. */
export function selectFrameIndices(index: FrameIndex, { classes, snr, rename = [] }: Selection): Int32Array {
  const missing = [...(classes ?? []), ...rename.map(([name]) => name)].find(
    (name) => !index.classes.includes(name),
  )
  if (missing !== undefined) {
    throw new InputError(
      `There is no class "${missing}". The classes are: ${index.classes.join(', ') || 'none'}.`,
    )
  }
  const isSelected = index.classes.map((name) => classes?.includes(name))
  const [low, high] = (snr ?? []).map(Math.fround)
  const positions = range(index.label.length).filter(
    (position) =>
      (!classes || isSelected[index.label[position]]) &&
      (!snr || (index.snr[position] >= low && index.snr[position] <= high)),
  )
  if (!positions.length) throw new InputError('No frame has the chosen classes and SNRs.')
  return positions
}

/** The index of some frames, with classes renamed and empty ones dropped. */
export function subsetFrameIndex(index: FrameIndex, positions: Int32Array, selection: Selection): FrameIndex {
  const used = new Uint8Array(index.classes.length)
  for (const position of positions) used[index.label[position]] = 1
  const aliases = selection.mergeAliases ? findAliasSets(index.classes.filter((_, label) => used[label])) : []
  const merged = new Map(aliases.flatMap((names) => names.map((name) => [name, names[0]])))
  const renamed = new Map(selection.rename)
  const numbers = new LabelEncoder()
  const labels = index.classes.map((name, label) => {
    const first = merged.get(name) ?? name
    return used[label] ? numbers.encode(renamed.get(name) ?? renamed.get(first) ?? first) : UNLABELLED
  })
  const snr = new Float32Array(positions.length)
  positions.forEach((from, position) => (snr[position] = index.snr[from]))
  return {
    classes: numbers.classes,
    label: positions.map((position) => labels[index.label[position]] ?? UNLABELLED),
    snr,
    group: positions.map((position) => index.group[position]),
  }
}

/** A gap of fewer samples is cheaper to read than to seek over. */
const MAX_GAP_SAMPLES = 8192

/** The frames at ascending `positions`, in batches. The rest of the file is not read. */
export function* readSelectedFrames({ frameLength, read }: FrameRange, positions: Int32Array) {
  const width = 2 * frameLength
  for (let start = 0, end = 1; start < positions.length; start = end++) {
    const first = positions[start]
    const extendsBatch = (position: number) =>
      positions[position] - first < getFramesPerBatch(frameLength) &&
      (positions[position] - positions[position - 1] - 1) * frameLength < MAX_GAP_SAMPLES
    while (end < positions.length && extendsBatch(end)) end++
    const span = read(first, positions[end - 1] - first + 1)
    const batchPositions = positions.subarray(start, end)
    if (span.length === batchPositions.length * width) yield { positions: batchPositions, values: span }
    else {
      const values = new Float32Array(batchPositions.length * width)
      batchPositions.forEach((position, outputIndex) =>
        values.set(
          span.subarray((position - first) * width, (position - first + 1) * width),
          outputIndex * width,
        ),
      )
      yield { positions: batchPositions, values }
    }
  }
}
