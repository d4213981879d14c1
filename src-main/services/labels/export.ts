import { createWriteStream } from 'node:fs'
import { pipeline } from 'node:stream/promises'
import { setImmediate as breathe } from 'node:timers/promises'
import type { ItemSource } from '../../../src-preload/contract/types/labels.ts'
import { formatLabel } from '../../../src-preload/shared/labelText.ts'
import { writeFileAtomic } from '../../common/atomicWrite.ts'
import { InputError } from '../../common/errors.ts'
import { BYTE_ORDER_MARK, formatCsv } from '../../formats/documents/csv.ts'
import { assertReplaceable } from '../../formats/export/outputPath.ts'
import type { Context } from '../../queries/context.ts'
import { filterIndices } from '../../queries/frames/results.ts'
import { getItemFrames, readFrames, type ItemFrames } from '../../queries/frames/items.ts'
import { getItemLabelState, type LabelState } from '../../queries/labels/labelState.ts'

export const LABEL_FORMATS = ['npz', 'csv'] as const

/** Samples formatted between yields to the event loop. */
const SAMPLES_PER_BATCH = 16_384

async function* generateCsvLines(
  { done, codes }: LabelState,
  { file, snr, group, getItem }: ItemFrames,
  frames: Int32Array,
  names: string[],
) {
  const labellings = done.filter((entry) => entry.action === 'label')
  const lastLabelling = new Int32Array(codes.length)
  labellings.forEach(({ changes }, position) => {
    for (const change of changes) for (const frame of change.frames) lastLabelling[frame] = position
  })
  const { frameLength } = file
  const sampleNames = ['i', 'q'].flatMap((part) =>
    Array.from({ length: frameLength }, (_, index) => part + index),
  )
  yield (
    BYTE_ORDER_MARK +
    formatCsv([['frame', 'label', 'snr', 'group', 'author', 'time', 'note', ...sampleNames]])
  )

  for (
    let start = 0, step = Math.ceil(SAMPLES_PER_BATCH / frameLength);
    start < frames.length;
    start += step
  ) {
    const batch = [...frames.subarray(start, start + step)]
    const rows = readFrames(file, batch).map((samples, index) => {
      const frame = batch[index]
      const { author, createdAt, note } = labellings[lastLabelling[getItem(frame)]]
      const facts = [frame, names[start + index], Number.isNaN(snr[frame]) ? null : snr[frame], group[frame]]
      // Nine significant digits round-trip every float32.
      return [
        ...facts,
        author,
        createdAt,
        note,
        ...Array.from(samples, (value) => Number(value.toPrecision(9))),
      ]
    })
    yield formatCsv(rows)
    await breathe()
  }
}

/** An archive is for training, so it leaves out the frames marked unsure. Returns how many were written. */
export async function exportLabelledFrames(
  { workspace, jobs }: Context,
  source: ItemSource & { runId?: number },
  path: string,
  format: (typeof LABEL_FORMATS)[number],
): Promise<number> {
  assertReplaceable(path)
  const labelState = getItemLabelState(workspace, source)
  const itemFrames = getItemFrames(workspace, source, source.runId)
  const { codes, labels } = labelState
  const { file, snr, group, getItem } = itemFrames
  const exported = labels.map((label) => label !== null && (format === 'csv' || label.kind !== 'unsure'))
  const frames = filterIndices(file.count, (frame) => exported[codes[getItem(frame)]])
  if (frames.length === 0) throw new InputError('No frame of this dataset has a label to export.')
  const names = Array.from(frames, (frame) => formatLabel(labels[codes[getItem(frame)]]))

  if (format === 'csv') {
    const lines = generateCsvLines(labelState, itemFrames, frames, names)
    await writeFileAtomic(path, (partial) => pipeline(lines, createWriteStream(partial, { flush: true })))
  } else {
    const columns = {
      labels: names,
      snr: Float32Array.from(frames, (frame) => snr[frame]),
      group: frames.map((frame) => group[frame]),
      source_frame: frames,
    }
    const input = { source: file, frames, columns }
    await jobs.run('writeLabelledNpz', { ...input, path }, { title: 'Exporting labelled frames' })
  }
  return frames.length
}
