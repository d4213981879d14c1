import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterAll, expect } from 'vitest'
import { InputError } from '../../src-main/common/errors.ts'
import { openFiles } from '../../src-main/formats/open.ts'
import type { DatasetReader, RecordingReader } from '../../src-main/formats/types.ts'
import type { ReadOptions } from '../../src-preload/contract/types/formats.ts'

export const testDirectory = mkdtempSync(join(tmpdir(), 'wavesift-'))
export const scratchDirectory = join(testDirectory, 'scratch')
afterAll(() => rmSync(testDirectory, { recursive: true }))

let saved = 0

/** Writes files into a new directory, and returns the path of the first. */
export function writeTestFiles(files: Record<string, string | Uint8Array>): string {
  const paths = Object.keys(files).map((name) => join(testDirectory, String(saved), name))
  saved++
  Object.values(files).forEach((content, index) => {
    mkdirSync(dirname(paths[index]), { recursive: true })
    writeFileSync(paths[index], content)
  })
  return paths[0]
}

export const openReader = (path: string | string[], options: ReadOptions = {}) =>
  openFiles([path].flat(), { options, scratch: scratchDirectory, questions: [], report() {} })

export async function readDataset(path: string | string[], options?: ReadOptions) {
  const reader = (await openReader(path, options)) as DatasetReader
  expect(reader.kind).toBe('dataset')
  const { classes, label, snr } = reader.index
  const values = [...reader.read(0, label.length)]
  return { ...reader, values, labels: Array.from(label, (index) => classes[index]), snrs: [...snr] }
}

export async function readRecording(path: string, options?: ReadOptions) {
  const reader = (await openReader(path, options)) as RecordingReader
  expect(reader.kind).toBe('recording')
  return { ...reader, head: [...reader.read(0, 8)], center: reader.captures[0].centerFrequency }
}

/** The message with which a file is refused, on opening or on reading. */
export async function getRejectionMessage(path: string | string[], options?: ReadOptions): Promise<string> {
  const error = await openReader(path, options)
    .then((reader) => reader.read(0, reader.kind === 'dataset' ? reader.index.label.length : reader.samples))
    .then(
      () => 'It was not refused.',
      (error) => error,
    )
  expect(error).toBeInstanceOf(InputError)
  return error.message
}

/** Float32 values, counting up in steps that every float type holds exactly. */
export const createRamp = (count: number) =>
  Float32Array.from({ length: count }, (_, index) => ((index % 127) - 63) / 64)
