// Detects a change anywhere in a recording, which its fingerprint of three windows cannot.
import { statSync } from 'node:fs'
import { crc32 } from 'node:zlib'
import type { RecordingReader } from '../types.ts'

const MIN_BLOCK_COUNT = 256
const BLOCK_LENGTHS = { min: 256, max: 2 ** 16 }

/** In samples. Stored checksums depend on it, so it must not change. */
export const getChecksumBlockLength = (sampleCount: number) =>
  Math.min(BLOCK_LENGTHS.max, Math.max(BLOCK_LENGTHS.min, Math.ceil(sampleCount / MIN_BLOCK_COUNT)))

/** The CRC-32 of each block of decoded samples, so that an edit of the metadata alone changes none. */
export function computeBlockChecksums(
  { samples, read }: RecordingReader,
  report: (fraction: number) => void,
): Uint32Array {
  const blockLength = getChecksumBlockLength(samples)
  return new Uint32Array(Math.ceil(samples / blockLength)).map((_, index, { length }) => {
    if (index % MIN_BLOCK_COUNT === 0) report(index / length)
    return crc32(read(index * blockLength, blockLength))
  })
}

/** Changes whenever one of the files is written or replaced. Unlike mtime, ctime cannot be set back. */
export const getFileVersion = (paths: string[]) =>
  [...new Set(paths)]
    .map((path) => {
      const stats = statSync(path, { bigint: true, throwIfNoEntry: false })
      return [stats?.size, stats?.mtimeNs, stats?.ctimeNs].join(':')
    })
    .join(' ')
