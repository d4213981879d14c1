import type { DatasetContent } from '../../../src-preload/contract/types/formats.ts'
import type { FrameIndex } from '../../common/frames.ts'
import { buildClassSnrGrid, countFramesPerClass, listDistinctSnrs, roundSnr } from './classSnrGrid.ts'

export const HEAD_VALUES = 8

export function summarizeDatasetContent(
  index: FrameIndex,
  first: Float32Array,
  cells = buildClassSnrGrid(index),
): DatasetContent {
  const frameLength = first.length / 2
  const { snrs, binWidth, counts } = cells
  return {
    frames: index.label.length,
    frameLength,
    classes: index.classes,
    classCounts: countFramesPerClass(cells, index.classes),
    snrs: listDistinctSnrs(index).map(roundSnr),
    grid: { snrs, binWidth, counts },
    head: Array.from(
      { length: HEAD_VALUES },
      (_, valueIndex) => first[(valueIndex >> 1) + (valueIndex % 2) * frameLength],
    ),
  }
}
