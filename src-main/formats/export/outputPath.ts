// Keeps every export from replacing samples.
import { statSync } from 'node:fs'
import { basename, dirname, extname, join } from 'node:path'
import { InputError } from '../../common/errors.ts'
import { FileBytes, readLeadingBytes } from '../io/bytes.ts'
import { replaceSigmfSuffix } from '../recordings/sigmf.ts'
import { readSigmfMetadata } from '../recordings/sigmfMetadata.ts'

const PROBE_BYTES = 2 ** 16
const NON_SAMPLE_EXTENSIONS = ['.html', '.pdf', '.json', '.wavesift', '.wavesift-backup']
/** A model file, or a zip archive whose first member is a workspace's database. */
const MODEL_OR_BACKUP_SIGNATURE = /^(WAVESIFT|PK.{28}workspace\.db)/s
const NUMERIC_ROW = /^[\s,;|"()]*[+-]?[\d.][\d\s,;|"().+eij-]*$/i

/** Undefined for a missing or empty file, and for an invalid path, which is reported when it is written. */
export function findExistingFile(path: string): FileBytes | undefined {
  try {
    const stats = statSync(path)
    return stats.isFile() && stats.size > 0 ? new FileBytes(path, 0, stats.size) : undefined
  } catch {
    return undefined
  }
}

function mayHoldSamples(file: FileBytes): boolean {
  const extension = extname(file.path).toLowerCase()
  if (NON_SAMPLE_EXTENSIONS.includes(extension)) return false
  const head = readLeadingBytes(file, PROBE_BYTES).toString('latin1')
  if (extension === '.csv') {
    // Every row of an exported table holds text. Zero bytes are the high bytes of UTF-16.
    const rows = head.replaceAll('\0', '').split(/[\r\n]+/)
    return 2 * rows.filter((row) => NUMERIC_ROW.test(row)).length >= Math.max(1, rows.length - 2)
  }
  if (extension === '.npz') {
    const tailLength = Math.min(PROBE_BYTES, file.size)
    return !file.read(file.size - tailLength, tailLength).includes('source_frame.npy')
  }
  return !MODEL_OR_BACKUP_SIGNATURE.test(head)
}

export const createRecordingOverwriteError = (path: string) =>
  new InputError(
    `${path} already exists and may belong to a recording, which is never overwritten. Choose another name.`,
  )

/** Throws if a table, report, model or backup written to `path` could replace a recording. */
export function assertReplaceable(path: string): void {
  const file = findExistingFile(path)
  if (file && mayHoldSamples(file)) throw createRecordingOverwriteError(path)
}

/**
 * Throws unless the SigMF metadata at `path` is absent, or is an earlier export whose data file, if it has one,
 * satisfies `holdsSameSamples`.
 */
export function assertMetadataReplaceable(
  path: string,
  holdsSameSamples: (dataFile: FileBytes) => boolean,
): void {
  const file = findExistingFile(path)
  if (!file) return
  let metadata
  try {
    metadata = readSigmfMetadata(file)
  } catch {
    throw createRecordingOverwriteError(path)
  }
  const { global, annotations } = metadata
  const dataName = global['core:dataset'] ?? replaceSigmfSuffix(basename(path), 'data')
  const dataFile = findExistingFile(join(dirname(path), dataName))
  const isExport =
    annotations.length === 0 ||
    annotations.some((annotation) => annotation['core:generator']?.startsWith('Wavesift'))
  if (!isExport || (dataFile && !holdsSameSamples(dataFile))) throw createRecordingOverwriteError(path)
}
