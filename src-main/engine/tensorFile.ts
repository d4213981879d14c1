import { createHash } from 'node:crypto'
import { readFileSync, statSync } from 'node:fs'
import { z } from 'zod'
import { writeFileAtomicSync } from '../common/atomicWrite.ts'
import { InputError } from '../common/errors.ts'
import { hasErrorCode } from '../common/storageErrors.ts'
import { countElements, type HostArrays } from './tf.ts'

// Layout: the magic text, the SHA-256 of all that follows, the header's byte count (uint32), the header as JSON,
// then every array as float32, little-endian, in the header's order.
const MAGIC = Buffer.from('WAVESIFT')
const DIGEST_END = MAGIC.length + 32
const HEADER_START = DIGEST_END + 4
const MAX_FILE_BYTES = 2 ** 31 - 1
const MAX_HEADER_BYTES = 2 ** 24
/** The file's size bounds the shape of every array but an empty one. */
const MAX_EMPTY_ARRAY_EXTENT = 2 ** 16

const headerSchema = z.object({
  meta: z.unknown(),
  arrays: z.array(z.tuple([z.string(), z.array(z.int().nonnegative()).max(8)])),
})

const computeSha256 = (bytes: Buffer) => createHash('sha256').update(bytes).digest()

/** Writes named arrays with a JSON description, atomically. */
export function writeTensorFile(path: string, meta: unknown, arrays: HostArrays): void {
  const entries = Object.entries(arrays)
  const header = Buffer.from(
    JSON.stringify({ meta, arrays: entries.map(([name, { shape }]) => [name, shape]) }),
  )
  const headerBytes = Buffer.alloc(4)
  headerBytes.writeUInt32LE(header.length)
  const data = entries.map(
    ([, { values }]) => new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
  )
  const body = Buffer.concat([headerBytes, header, ...data])
  writeFileAtomicSync(path, Buffer.concat([MAGIC, computeSha256(body), body]))
}

export function readTensorFile(path: string): { meta: unknown; arrays: HostArrays } {
  const createFileError = (cause: string) => new InputError(`${path} ${cause}.`)
  const file = statSync(path, { throwIfNoEntry: false })
  if (!file?.isFile()) throw createFileError('is missing')
  const bytes = file.size <= MAX_FILE_BYTES ? readFileSync(path) : Buffer.alloc(0)
  if (!bytes.subarray(0, MAGIC.length).equals(MAGIC)) throw createFileError('is not a Wavesift model')
  if (!bytes.subarray(MAGIC.length, DIGEST_END).equals(computeSha256(bytes.subarray(DIGEST_END)))) {
    throw createFileError('is damaged: its checksum does not match')
  }
  let header: z.infer<typeof headerSchema>
  let offset: number
  try {
    offset = HEADER_START + bytes.readUInt32LE(DIGEST_END)
    if (offset > MAX_HEADER_BYTES) throw new RangeError()
    header = headerSchema.parse(JSON.parse(bytes.toString('utf8', HEADER_START, offset)))
  } catch {
    throw createFileError('is damaged: its header cannot be read')
  }
  const arrays = header.arrays.map(([name, shape]) => {
    const end = offset + 4 * countElements(shape)
    if (!(end <= bytes.length) || (end === offset && Math.max(...shape) > MAX_EMPTY_ARRAY_EXTENT)) {
      throw createFileError('is damaged: its arrays are truncated')
    }
    const values = new Float32Array(new Uint8Array(bytes.subarray(offset, end)).buffer)
    offset = end
    return [name, { shape, values }] as const
  })
  return { meta: header.meta, arrays: Object.fromEntries(arrays) }
}

/** For caches and checkpoints: returns undefined for a missing, corrupt or unreadable file, so that it is recomputed. */
export function tryReadTensorFile(path: string): ReturnType<typeof readTensorFile> | undefined {
  try {
    return readTensorFile(path)
  } catch (error) {
    if (error instanceof InputError || hasErrorCode(error, 'EACCES')) return undefined
    throw error
  }
}
