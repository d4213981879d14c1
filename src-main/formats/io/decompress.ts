import { createHash, randomUUID } from 'node:crypto'
import { createWriteStream, existsSync, statSync } from 'node:fs'
import { mkdir, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Duplex } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { InputError } from '../../common/errors.ts'
import { formatGroupedInteger, LIMITS } from '../limits.ts'
import type { ReadContext } from '../types.ts'
import { FileBytes } from './bytes.ts'

/** A path in the scratch directory for data derived from `source`; it changes when the source does. */
export function getScratchPath(source: FileBytes, purpose: string, { scratch }: ReadContext): string {
  const identity = [source.path, source.start, source.size, statSync(source.path).ctimeMs, purpose]
  return join(scratch, createHash('sha256').update(identity.join('\0')).digest('hex').slice(0, 32))
}

export const getMaxDecompressedSize = (compressedSize: number) =>
  Math.max(
    ...LIMITS.expansion.map(({ ratio, bytes }) => Math.min(bytes, ratio * Math.max(1, compressedSize))),
  )

export function checkExpansion(compressedSize: number, decompressedSize: number): void {
  if (decompressedSize > getMaxDecompressedSize(compressedSize)) {
    throw new InputError(
      `${formatGroupedInteger(compressedSize)} compressed bytes expand to over ${formatGroupedInteger(getMaxDecompressedSize(compressedSize))}, far more than ` +
        'real samples do. If the file is valid, decompress it yourself and open the result.',
    )
  }
}

/** Decompresses into the scratch directory once, under a generated name. `check` receives the running sizes. */
export async function decompressToScratch(
  compressed: FileBytes,
  decoder: () => Duplex,
  context: ReadContext,
  check = checkExpansion,
): Promise<FileBytes> {
  const path = getScratchPath(compressed, 'unpacked', context)
  if (existsSync(path)) return new FileBytes(path)
  const partial = `${path}.${randomUUID()}`
  let read = 0
  let written = 0
  await mkdir(context.scratch, { recursive: true })
  try {
    await pipeline(
      async function* () {
        for await (const chunk of compressed.stream()) {
          context.report('Unpacking', (read += chunk.length) / compressed.size)
          yield chunk
        }
      },
      decoder(),
      async function* (chunks: AsyncIterable<Buffer>) {
        for await (const chunk of chunks) {
          check(read, (written += chunk.length))
          yield chunk
        }
      },
      createWriteStream(partial),
    )
    await rename(partial, path)
  } catch (error) {
    await rm(partial, { force: true })
    throw toCorruptionError(error, 'Its compressed data')
  }
  return new FileBytes(path)
}

/** Converts a library's parse error to an InputError. System errors are returned unchanged. */
export function toCorruptionError(error: unknown, subject: string): Error {
  if (error instanceof InputError || (error instanceof Error && 'syscall' in error)) return error
  return new InputError(
    `${subject} is cut short or corrupt (${error instanceof Error ? error.message : error}).`,
  )
}
