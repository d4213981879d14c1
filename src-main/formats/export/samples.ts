import { createHash } from 'node:crypto'
import { createWriteStream, statSync } from 'node:fs'
import { pipeline } from 'node:stream/promises'
import { writeFileAtomic } from '../../common/atomicWrite.ts'
import type { RecordingReader } from '../types.ts'

/** In samples or bytes. */
const CHUNK_SIZE = 2 ** 20

/** By the file's identity, so through any link and any spelling of its path. */
export function isSameFile(a: string, b: string): boolean {
  const [first, second] = [a, b].map((path) => {
    try {
      return statSync(path, { bigint: true })
    } catch {
      // An invalid path is reported when it is written.
      return undefined
    }
  })
  return Boolean(first && second && first.dev === second.dev && first.ino === second.ino)
}

export const isSourceFile = ({ origin }: RecordingReader, path: string) =>
  origin.paths.some((source) => isSameFile(source, path))

/** Calls `read` over a long range, one chunk at a time. */
export function* readInChunks<Values>(
  start: number,
  count: number,
  read: (start: number, count: number) => Values,
  chunkSize = CHUNK_SIZE,
): Generator<Values> {
  for (let done = 0; done < count; done += chunkSize)
    yield read(start + done, Math.min(chunkSize, count - done))
}

export const getFloatDatatype = (complex: boolean) => (complex ? 'cf32_le' : 'rf32_le')

/** Encodes samples as cf32_le, or as rf32_le if `complex` is false. */
export function encodeFloatSamples(interleaved: Float32Array, complex: boolean): Uint8Array {
  const values = complex ? interleaved : interleaved.filter((_, index) => index % 2 === 0)
  return new Uint8Array(values.buffer, values.byteOffset, values.byteLength)
}

/** Returns the SHA-512 of what it wrote. `report` gets the bytes so far. */
export async function writeSampleData(
  path: string,
  chunks: Iterable<Uint8Array>,
  report?: (bytes: number) => void,
): Promise<string> {
  const hash = createHash('sha512')
  let bytes = 0
  function* hashChunks() {
    for (const chunk of chunks) {
      hash.update(chunk)
      report?.((bytes += chunk.length))
      yield chunk
    }
  }
  await writeFileAtomic(path, (partial) => pipeline(hashChunks, createWriteStream(partial, { flush: true })))
  return hash.digest('hex')
}
