import { crc32, createInflateRaw } from 'node:zlib'
import yauzl from 'yauzl'
import { InputError } from '../../common/errors.ts'
import type { FileBytes } from '../io/bytes.ts'
import { toCorruptionError, checkExpansion, decompressToScratch } from '../io/decompress.ts'
import { checkLimit, LIMITS } from '../limits.ts'
import type { ReadContext } from '../types.ts'
import type { ArchiveMember } from './members.ts'

const STORED = 0
const DEFLATED = 8
const LOCAL_HEADER_BYTES = 30
/** Checksumming a larger stored member would read all of it just for a preview or a subset. */
const MAX_CHECKSUM_BYTES = 256 * 2 ** 20

class RangeReader extends yauzl.RandomAccessReader {
  private readonly file: FileBytes

  constructor(file: FileBytes) {
    super()
    this.file = file
  }

  override _readStreamForRange(start: number, end: number) {
    const from = Math.min(start, this.file.size)
    return this.file.slice(from, Math.min(end, this.file.size) - from).stream()
  }
}

/** yauzl rejects names that escape the archive's directory. */
export async function listZipMembers(file: FileBytes, context: ReadContext): Promise<ArchiveMember[]> {
  const entries: yauzl.Entry[] = []
  await new Promise((resolve, reject) => {
    yauzl.fromRandomAccessReader(new RangeReader(file), file.size, { lazyEntries: true }, (error, zip) => {
      if (error) return reject(error)
      zip.on('error', reject).on('end', resolve)
      zip.on('entry', (entry) =>
        entries.push(entry) > LIMITS.archiveMembers ? resolve(null) : zip.readEntry(),
      )
      zip.readEntry()
    })
  }).catch((error) => Promise.reject(toCorruptionError(error, 'The zip archive')))
  checkLimit(entries.length, LIMITS.archiveMembers, 'members')
  checkExpansion(
    file.size,
    entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0),
  )
  return entries
    .filter(({ fileName }) => !fileName.endsWith('/'))
    .map((entry) => ({ name: entry.fileName, open: () => openEntry(file, entry, context) }))
}

async function openEntry(file: FileBytes, entry: yauzl.Entry, context: ReadContext): Promise<FileBytes> {
  const { fileName, compressionMethod, relativeOffsetOfLocalHeader: offset } = entry
  if (entry.isEncrypted() || (compressionMethod !== STORED && compressionMethod !== DEFLATED)) {
    throw new InputError(
      `${fileName} is encrypted or not compressed with deflate. Extract the archive first.`,
    )
  }
  const header = file.read(offset, LOCAL_HEADER_BYTES)
  const start = offset + LOCAL_HEADER_BYTES + header.readUInt16LE(26) + header.readUInt16LE(28)
  const compressed = file.slice(start, entry.compressedSize)
  const createInflater = () => createInflateRaw({ chunkSize: 1 << 18 })
  const corruptionError = new InputError(
    `${fileName} is corrupt: it does not match the archive's size and checksum.`,
  )
  const checkDeclaredSize = (_: number, unpacked: number) => {
    if (unpacked > entry.uncompressedSize) throw corruptionError
  }
  const content =
    compressionMethod === STORED
      ? compressed
      : await decompressToScratch(compressed, createInflater, context, checkDeclaredSize)
  const checked = compressionMethod === DEFLATED || content.size <= MAX_CHECKSUM_BYTES
  if (content.size !== entry.uncompressedSize || (checked && (await computeCrc32(content)) !== entry.crc32)) {
    throw corruptionError
  }
  return content
}

async function computeCrc32(content: FileBytes): Promise<number> {
  let sum = 0
  for await (const chunk of content.stream()) sum = crc32(chunk, sum)
  return sum
}
