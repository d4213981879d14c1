import type {
  DatasetPreview,
  Preview,
  Question,
  RecordingPreview,
} from '../../src-preload/contract/types/formats.ts'
import { InputError } from '../common/errors.ts'
import { findAliasSets, auditDataset } from './audit/audit.ts'
import { findHighestSnrCell, buildClassSnrGrid, findFrameInCell } from './datasets/classSnrGrid.ts'
import { summarizeDatasetContent, HEAD_VALUES } from './datasets/content.ts'
import { createFileFindings } from './importFiles.ts'
import { openFiles } from './open.ts'
import { computeRecordingFingerprint, computeRecordingOverview } from './recordings/overview.ts'
import { AmbiguousInput, type DatasetReader, type ReadContext, type RecordingReader } from './types.ts'

/** Larger files are audited when they are imported, so that a preview stays quick. */
const MAX_AUDITED_VALUES = 2 ** 24
const MAX_EXAMPLES = 64

/** What the files hold, or why that cannot be said, with all that can be chosen about reading them. */
export async function previewFiles(
  paths: string[],
  settings: Omit<ReadContext, 'questions'>,
): Promise<Preview> {
  const questions: Question[] = []
  try {
    const reader = await openFiles(paths, { ...settings, questions })
    const content = reader.kind === 'dataset' ? previewDataset(reader) : previewRecording(reader)
    return { questions, content, problem: null }
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    const answerable = error instanceof AmbiguousInput
    const problem = { message: error.message, reason: answerable ? error.reason : error.message, answerable }
    return { questions, content: null, problem }
  }
}

function previewDataset(reader: DatasetReader): DatasetPreview {
  const { index, frameLength, format } = reader
  const width = 2 * frameLength
  const audited = index.label.length * width <= MAX_AUDITED_VALUES
  const all = audited ? reader.read(0, index.label.length) : null
  const read = all
    ? (start: number, count: number) => all.subarray(start * width, (start + count) * width)
    : reader.read
  const cells = buildClassSnrGrid(index)
  const rows = Math.min(index.classes.length + 1, MAX_EXAMPLES)
  const best = Array.from({ length: rows }, (_, row) => findHighestSnrCell(cells, row))
  const examples = best.flatMap((cell, row) => {
    if (!cells.counts[cell]) return []
    const frame = findFrameInCell(cells, cell, cells.counts[cell] >> 1)
    return [{ row, column: cell % cells.snrs.length, values: read(frame, 1).slice() }]
  })
  return {
    kind: 'dataset',
    format,
    ...summarizeDatasetContent(index, read(0, 1), cells),
    findings: [
      ...createFileFindings(reader.warnings),
      ...(audited ? auditDataset({ frameLength, read }, index).findings : []),
    ],
    audited,
    aliases: findAliasSets(index.classes),
    examples,
  }
}

function previewRecording(reader: RecordingReader): RecordingPreview {
  const { read, ...metadata } = reader
  const head = reader.complex
    ? read(0, HEAD_VALUES / 2)
    : read(0, HEAD_VALUES).filter((_, index) => index % 2 === 0)
  return {
    ...metadata,
    head: Array.from(head),
    overview: computeRecordingOverview(reader),
    fingerprint: computeRecordingFingerprint(reader),
  }
}
