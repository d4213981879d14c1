/** How one stored number is encoded. */
export interface NumberType {
  kind: 'float' | 'signed' | 'unsigned'
  bytes: number
  bigEndian: boolean
  /** Of an integer that fills only the low bits of its word. */
  bits?: number
}

export type Numbers = ArrayLike<number>

type View = new (buffer: ArrayBufferLike, offset: number, length: number) => Numbers

const VIEWS: Record<NumberType['kind'], Record<number, View | undefined>> = {
  float: { 2: Float16Array, 4: Float32Array, 8: Float64Array },
  signed: { 1: Int8Array, 2: Int16Array, 4: Int32Array },
  unsigned: { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array },
}

export const isSupportedNumberType = ({ kind, bytes }: NumberType) =>
  VIEWS[kind][bytes] !== undefined || (kind !== 'float' && (bytes === 3 || bytes === 8))

export const formatNumberType = ({ kind, bytes, bits = 8 * bytes }: NumberType) =>
  `${{ float: 'float', signed: 'int', unsigned: 'uint' }[kind]}${bits}`

/** The values as stored. The result may share the memory of `stored`. */
export function decodeNumbers(stored: Uint8Array, type: NumberType): Numbers {
  const count = Math.floor(stored.length / type.bytes)
  if (type.bytes === 3) return decode24(Buffer.from(stored.buffer, stored.byteOffset, stored.length), type)
  const swap = type.bigEndian && type.bytes > 1
  const bytes = swap || stored.byteOffset % type.bytes ? new Uint8Array(stored) : stored
  if (swap) {
    const words = Buffer.from(bytes.buffer, 0, count * type.bytes)
    words[type.bytes === 2 ? 'swap16' : type.bytes === 4 ? 'swap32' : 'swap64']()
  }
  const View = VIEWS[type.kind][type.bytes]
  return View ? new View(bytes.buffer, bytes.byteOffset, count) : decode64(bytes, count, type)
}

function decode24(bytes: Buffer, { kind, bigEndian }: NumberType): Numbers {
  const read = `read${kind === 'signed' ? 'Int' : 'UInt'}${bigEndian ? 'BE' : 'LE'}` as const
  return new Int32Array(Math.floor(bytes.length / 3)).map((_, index) => bytes[read](3 * index, 3))
}

/** In halves, because a BigInt for each value is many times slower. */
function decode64(bytes: Uint8Array, count: number, { kind }: NumberType): Numbers {
  const halves = new Int32Array(bytes.buffer, bytes.byteOffset, 2 * count)
  const values = new Float64Array(count)
  const signed = kind === 'signed'
  for (let index = 0; index < count; index++) {
    const high = halves[2 * index + 1]
    values[index] = (signed ? high : high >>> 0) * 2 ** 32 + (halves[2 * index] >>> 0)
  }
  return values
}

/** A sample is (stored − `middle`) × `scale`: integers span ±1, and floats stay as they are. */
export function getSampleScale({ kind, bytes, bits = 8 * bytes }: NumberType): {
  middle: number
  scale: number
} {
  if (kind === 'float') return { middle: 0, scale: 1 }
  const half = 2 ** (bits - 1)
  return { middle: kind === 'unsigned' ? half : 0, scale: 1 / half }
}
