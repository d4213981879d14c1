import type { FrameIndex } from '../../common/frames.ts'

const MAX_COLUMNS = 32

/** A dataset's frames by class and SNR. */
export interface ClassSnrGrid {
  /** Ascending, then NaN if some frames have no SNR. Where there are too many, the lower edges of bins. */
  snrs: number[]
  /** 0 if each column is one exact SNR. */
  binWidth: number
  /** For each frame, row × snrs.length + column. The row after the classes holds unlabelled frames. */
  cell: Int32Array
  counts: Int32Array
}

/** Removes the digits that float32 adds to a value such as 2.1. */
export const roundSnr = (snr: number) => Number(snr.toPrecision(7))

export function listDistinctSnrs({ snr }: FrameIndex): number[] {
  const seen = new Set<number>()
  for (let frameIndex = 0; frameIndex < snr.length; frameIndex++)
    if (snr[frameIndex] !== snr[frameIndex - 1] && Number.isFinite(snr[frameIndex])) seen.add(snr[frameIndex])
  return [...seen].sort((a, b) => a - b)
}

export function buildClassSnrGrid(index: FrameIndex): ClassSnrGrid {
  const exact = listDistinctSnrs(index)
  const span = exact[exact.length - 1] - exact[0]
  const binWidth = exact.length > MAX_COLUMNS ? Math.ceil(span / (MAX_COLUMNS - 1)) : 0
  const getBin = (snr: number) => (binWidth ? Math.floor(snr / binWidth) * binWidth : snr)
  const snrs = [...new Set(exact.map(getBin))]
  const columns = new Map(snrs.map((snr, column) => [snr, column]))
  if (!index.snr.every(Number.isFinite)) snrs.push(NaN)
  const counts = new Int32Array((index.classes.length + 1) * snrs.length)
  const cell = new Int32Array(index.label.length)
  for (let frameIndex = 0, column = 0; frameIndex < cell.length; frameIndex++) {
    if (index.snr[frameIndex] !== index.snr[frameIndex - 1])
      column = columns.get(getBin(index.snr[frameIndex])) ?? columns.size
    cell[frameIndex] =
      (index.label[frameIndex] < 0 ? index.classes.length : index.label[frameIndex]) * snrs.length + column
    counts[cell[frameIndex]]++
  }
  return { snrs: snrs.map(roundSnr), binWidth, cell, counts }
}

/** The frames of each cell, ascending. */
export function groupFramesByCell({ cell, counts }: ClassSnrGrid): Int32Array[] {
  const members = Array.from(counts, (count) => new Int32Array(count))
  const filled = new Int32Array(counts.length)
  cell.forEach((position, frame) => (members[position][filled[position]++] = frame))
  return members
}

/** The cell that holds a class's highest-SNR frames. */
export function findHighestSnrCell(
  { snrs, counts }: Pick<ClassSnrGrid, 'snrs' | 'counts'>,
  row: number,
): number {
  const filled = snrs.map((_, column) => column).filter((column) => counts[row * snrs.length + column] > 0)
  return row * snrs.length + (filled.findLast((column) => !Number.isNaN(snrs[column])) ?? snrs.length - 1)
}

export const countFramesPerClass = (
  { snrs, counts }: Pick<ClassSnrGrid, 'snrs' | 'counts'>,
  classes: string[],
) =>
  classes.map((_, row) =>
    counts.subarray(row * snrs.length, (row + 1) * snrs.length).reduce((a, b) => a + b, 0),
  )

export function findFrameInCell(cells: ClassSnrGrid, cell: number, position: number): number {
  let frame = -1
  for (let seen = 0; seen <= position; seen++) frame = cells.cell.indexOf(cell, frame + 1)
  return frame
}
