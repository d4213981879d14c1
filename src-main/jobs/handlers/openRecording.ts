import { basename } from 'node:path'
import type { ReadOptions } from '../../../src-preload/contract/types/formats.ts'
import { InputError } from '../../common/errors.ts'
import { Spectrogram } from '../../dsp/spectrogram/spectrogram.ts'
import { openFiles } from '../../formats/open.ts'
import { getFileVersion } from '../../formats/recordings/checksums.ts'
import { computeRecordingFingerprint } from '../../formats/recordings/overview.ts'
import type { RecordingReader } from '../../formats/types.ts'

/** A recording's paths and read options. */
export interface RecordingFile {
  paths: string[]
  options: ReadOptions
  scratch: string
  /** Of a recording in the library, whose file must still hold the same samples. */
  fingerprint?: string
}

let last:
  { key: string; fileVersion: string; recording: RecordingReader; spectrogram: Spectrogram } | undefined

/** Opening may decompress or hash a file, and a spectrogram caches its columns, so the last recording stays open. */
export async function openRecording(file: RecordingFile, report: (stage: string, fraction: number) => void) {
  const { paths, options, scratch, fingerprint } = file
  const name = basename(paths[0])
  const key = JSON.stringify([paths, options, scratch])
  if (last?.key !== key || last.fileVersion !== getFileVersion(last.recording.origin.paths)) {
    const recording = await openFiles(paths, { options, scratch, questions: [], report })
    if (recording.kind !== 'recording') throw new InputError(`${name} is a dataset, not a recording.`)
    last = {
      key,
      fileVersion: getFileVersion(recording.origin.paths),
      recording,
      spectrogram: new Spectrogram(recording),
    }
  }
  if (fingerprint !== undefined && fingerprint !== computeRecordingFingerprint(last.recording)) {
    last = undefined
    throw new InputError(`${name} no longer holds the samples that were added to the library.`)
  }
  return last
}
