import { InputError } from '../../common/errors.ts'
import type { Bytes } from '../io/bytes.ts'
import { findFloorIndex } from '../io/search.ts'

/** Decodes the tokens that start before `end`, and returns the bytes consumed and produced. */
export type Decoder = (input: Buffer, end: number, output: Uint8Array) => [number, number]

/** `\u00XX` is the longest token. */
const LOOKAHEAD = 8
const CHUNK_BYTES = 1 << 17
const BACKSLASH = 0x5c
const INVALID = 0x100

const createCorruptionError = () => new InputError('The bytes of one of its arrays are corrupt.')

/**
 * Tables by two bytes of input. A third of an array's bytes are printable and the rest escaped, in no
 * order, so a loop that branches on the backslash spends most of its time on mispredictions.
 */
const TOKEN_LENGTH = new Uint8Array(1 << 16).fill(1)
const TOKEN_VALUE = new Uint16Array(1 << 16).map((_, pair) => pair & 0xff)
const HEX_VALUE = new Uint16Array(1 << 16).fill(INVALID)
const NAMED = { n: 10, r: 13, t: 9, "'": 39, '"': 34, '\\': BACKSLASH, x: 0 }
for (let second = 0; second < 256; second++) TOKEN_VALUE[BACKSLASH | (second << 8)] = INVALID
for (const [letter, value] of Object.entries(NAMED)) {
  const pair = BACKSLASH | (letter.charCodeAt(0) << 8)
  TOKEN_LENGTH[pair] = letter === 'x' ? 4 : 2
  TOKEN_VALUE[pair] = value
}
for (const high of '0123456789abcdefABCDEF') {
  for (const low of '0123456789abcdefABCDEF') {
    HEX_VALUE[high.charCodeAt(0) | (low.charCodeAt(0) << 8)] = parseInt(high + low, 16)
  }
}

/** Python 2's `repr` of a string, as protocol 0 stores it. */
export const decodeRepr: Decoder = (input, end, output) => {
  const words = new DataView(input.buffer, input.byteOffset, input.length)
  const lengths = TOKEN_LENGTH
  const values = TOKEN_VALUE
  const hex = HEX_VALUE
  let index = 0
  let produced = 0
  let seen = 0
  while (index < end) {
    const word = words.getInt32(index, true)
    const length = lengths[word & 0xffff]
    const value = values[word & 0xffff] | (hex[word >>> 16] & -(length >> 2))
    output[produced++] = value
    seen |= value
    index += length
  }
  if (seen & INVALID) throw createCorruptionError()
  return [index, produced]
}

/** Python 3 stores bytes as Latin-1 text under protocol 0, with a few characters as `\u00XX`. */
export const decodeRawUnicode: Decoder = (input, end, output) => {
  let index = 0
  let produced = 0
  while (index < end) {
    const escaped = input[index] === BACKSLASH
    const value = escaped ? HEX_VALUE[input.readUInt16LE(index + 4)] : input[index]
    if (value === INVALID || (escaped && input.toString('latin1', index + 1, index + 4) !== 'u00'))
      throw createCorruptionError()
    output[produced++] = value
    index += escaped ? 6 : 1
  }
  return [index, produced]
}

/** Under protocols 1 and 2 that Latin-1 text is in UTF-8. */
export const decodeUtf8: Decoder = (input, end, output) => {
  let index = 0
  let produced = 0
  while (index < end) {
    const first = input[index++]
    if (first >= 0x80 && ((first & 0xfe) !== 0xc2 || (input[index] & 0xc0) !== 0x80))
      throw createCorruptionError()
    output[produced++] = first < 0x80 ? first : (first << 6) | (input[index++] & 0x3f)
  }
  return [index, produced]
}

const input = Buffer.alloc(CHUNK_BYTES + LOOKAHEAD)
const output = Buffer.alloc(CHUNK_BYTES)

/** The result lasts until the next call. */
function decodeChunk(encoded: Bytes, position: number, decode: Decoder) {
  const remaining = encoded.size - position
  const filled = encoded.read(position, Math.min(remaining, input.length)).copy(input)
  input.fill(0, filled, Math.min(input.length, filled + LOOKAHEAD))
  const [consumed, produced] = decode(input, Math.min(remaining, CHUNK_BYTES), output)
  if (consumed > remaining) throw createCorruptionError()
  return { consumed, chunk: output.subarray(0, produced) }
}

/** Of a short value, such as a key. */
export const decodeShortValue = (encoded: Bytes, decode: Decoder) => decodeChunk(encoded, 0, decode).chunk

/** The `size` bytes that `encoded` stands for, decoded only as they are read. */
export function createDecodedBytes(encoded: Bytes, size: number, decode: Decoder): Bytes {
  if (size > encoded.size) throw new InputError('One of its arrays claims more values than it holds.')
  const decodedStarts = [0]
  const encodedStarts = [0]
  return {
    size,
    read(position, length) {
      const result = Buffer.allocUnsafeSlow(length)
      for (
        let index = findFloorIndex(decodedStarts, position);
        decodedStarts[index] < position + length;
        index++
      ) {
        const { consumed, chunk } = decodeChunk(encoded, encodedStarts[index], decode)
        const start = decodedStarts[index]
        const end = (decodedStarts[index + 1] = start + chunk.length)
        encodedStarts[index + 1] = encodedStarts[index] + consumed
        if (encodedStarts[index + 1] === encoded.size ? end !== size : end >= size)
          throw createCorruptionError()
        if (end > position) chunk.copy(result, Math.max(0, start - position), Math.max(0, position - start))
      }
      return result
    },
  }
}
