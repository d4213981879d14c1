import type { DatasetContent, Selection } from '../../../src-preload/contract/types/formats.ts'

/** Whether a selection takes a cell of the grid; for binned SNRs, any part of it. */
export function isCellSelected(
  { classes, grid }: DatasetContent,
  selection: Selection,
  row: number,
  column: number,
): boolean {
  const snr = grid.snrs[column]
  const inRange = !selection.snr || (snr + grid.binWidth >= selection.snr[0] && snr <= selection.snr[1])
  return inRange && (!selection.classes || selection.classes.includes(classes[row]))
}

export function countSelectedFrames(content: DatasetContent, selection: Selection): number {
  const width = content.grid.snrs.length
  const takes = (cell: number) => isCellSelected(content, selection, Math.floor(cell / width), cell % width)
  return content.grid.counts.reduce((sum, count, cell) => (count && takes(cell) ? sum + count : sum), 0)
}
