import { extract, type Header } from 'tar-stream'
import { InputError } from '../../common/errors.ts'
import { checkRange, type FileBytes } from '../io/bytes.ts'
import { toCorruptionError } from '../io/decompress.ts'
import { checkLimit, LIMITS } from '../limits.ts'
import type { ArchiveMember } from './members.ts'

const BLOCK_BYTES = 512
/** Room for a header with the long names and PAX records before it. */
const HEADER_BYTES = 32 * BLOCK_BYTES

type Entry = Header & { size: number; byteOffset: number }

/** Parses one header at a time, so that member contents are skipped and read in place later. */
function readEntry(file: FileBytes, position: number): Promise<Entry | null> {
  return new Promise<Entry | null>((resolve, reject) => {
    const parser = extract()
    parser.on('entry', (header, content) => {
      resolve(header as Entry)
      content.on('error', () => undefined)
      parser.destroy()
    })
    parser.on('error', reject).on('finish', () => resolve(null))
    parser.end(file.read(position, Math.min(HEADER_BYTES, file.size - position)))
  }).catch((error) => Promise.reject(toCorruptionError(error, 'The tar archive')))
}

export async function listTarMembers(file: FileBytes): Promise<ArchiveMember[]> {
  const members: ArchiveMember[] = []
  for (let position = 0, entries = 1; ; entries++) {
    checkRange(file, position, BLOCK_BYTES)
    checkLimit(entries, LIMITS.archiveMembers, 'members')
    const entry = await readEntry(file, position)
    if (!entry) break
    const { name, type, size, byteOffset } = entry
    if (/^([/\\]|[a-z]:)|(^|[/\\])\.\.([/\\]|$)/i.test(name)) {
      throw new InputError(`Its member ${JSON.stringify(name)} points outside the archive's directory.`)
    }
    const content = file.slice(position + byteOffset, size)
    if (type === 'file') members.push({ name, open: async () => content })
    position += byteOffset + Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES
  }
  return members
}
