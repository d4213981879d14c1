import type { Finding, ReadOptions, Selection } from '../../src-preload/contract/types/formats.ts'
import { InputError } from '../common/errors.ts'
import { createFileFrameSource, range, type FrameFile, type FrameIndex } from '../common/frames.ts'
import { auditDataset } from './audit/audit.ts'
import { formatFrameCount as countOfFrames } from './audit/levels.ts'
import { readSelectedFrames, selectFrameIndices, subsetFrameIndex } from './datasets/selection.ts'
import { writeFrames } from './datasets/writeFrames.ts'
import { withTemporaryDirectory } from './io/temporary.ts'
import { openDataset } from './open.ts'
import type { DatasetReader, ReadContext } from './types.ts'

export interface ImportSettings {
  options?: ReadOptions
  selection?: Selection
  /** For classification: every frame keeps its index, including non-finite ones, and there is no audit. */
  verbatim?: boolean
  /** See ReadContext. Without one, a temporary directory is used. */
  scratch?: string
}

export interface ImportedDataset {
  frames: FrameFile
  index: FrameIndex
  findings: Finding[]
}

type Report = ReadContext['report']

export const createFileFindings = (warnings: string[]) =>
  warnings.map((message): Finding => ({ kind: 'file', className: null, message }))

/** Turns files into one audited frames file at `framesPath`, with its index. */
export async function importFiles(
  paths: string[],
  framesPath: string,
  settings: ImportSettings = {},
  report: Report = () => {},
): Promise<ImportedDataset> {
  const { options = {}, scratch, selection = {}, verbatim } = settings
  if (!scratch) {
    return withTemporaryDirectory((scratch) =>
      importFiles(paths, framesPath, { ...settings, scratch }, report),
    )
  }
  const reader = await openDataset(paths, { options, scratch, questions: [], report })
  const positions = selectFrameIndices(reader.index, selection)
  const nonFinite = new Set<number>()
  const batches = readFiniteFrames(reader, positions, verbatim ? null : nonFinite, report)
  const frames = await writeFrames(framesPath, reader.frameLength, batches)
  const index = subsetFrameIndex(
    reader.index,
    positions.filter((frameIndex) => !nonFinite.has(frameIndex)),
    selection,
  )
  const findings = createFileFindings(reader.warnings)
  if (verbatim) return { frames, index, findings }
  if (nonFinite.size) {
    const message = `NaN or infinity in ${countOfFrames(nonFinite.size)} of the source, which the import left out.`
    findings.push({ kind: 'not-finite', className: null, message })
  }
  return auditImportedDataset({ frames, index, findings }, report)
}

export function auditImportedDataset(
  { frames, index, findings }: ImportedDataset,
  report: Report,
): ImportedDataset {
  const { read, frameLength } = createFileFrameSource(frames)
  const source = {
    frameLength,
    read: (start: number, count: number) => read(range(count).map((frameIndex) => start + frameIndex)),
  }
  const result = auditDataset(source, index, (fraction) => report('Auditing', fraction))
  return { frames, index: { ...index, group: result.group }, findings: [...findings, ...result.findings] }
}

/** Skips frames with NaN or infinity, which would corrupt a training, and adds their indices to `nonFinite`. */
function* readFiniteFrames(
  reader: DatasetReader,
  selected: Int32Array,
  nonFinite: Set<number> | null,
  report: Report,
) {
  const width = 2 * reader.frameLength
  let done = 0
  for (const { positions, values } of readSelectedFrames(reader, selected)) {
    report('Reading frames', (done += positions.length) / selected.length)
    if (!nonFinite || areAllFinite(values)) yield values
    else {
      for (const [batchIndex, frameIndex] of positions.entries()) {
        const frame = values.subarray(batchIndex * width, (batchIndex + 1) * width)
        if (areAllFinite(frame)) yield frame
        else nonFinite.add(frameIndex)
      }
    }
  }
  if (nonFinite?.size === selected.length) throw new InputError('Every frame holds NaN or infinity.')
}

function areAllFinite(values: Float32Array): boolean {
  let sum = 0
  for (let frameIndex = 0; frameIndex < values.length; frameIndex++) sum += values[frameIndex]
  return Number.isFinite(sum)
}
