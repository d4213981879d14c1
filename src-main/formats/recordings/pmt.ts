// GNU Radio's serialised polymorphic types (PMT): a tag byte, then big-endian values.
import { InputError } from '../../common/errors.ts'
import type { Cursor } from '../io/cursor.ts'

export type PmtValue = boolean | number | string | null | PmtValue[]

const [NULL, PAIR, DICTIONARY] = [6, 7, 9]
const MAX_DEPTH = 64
/** By subtype: u8, s8, u16, s16, u32, s32, u64, s64, f32, f64, c32 and c64. */
const UNIFORM_ITEM_BYTES = [1, 1, 2, 2, 4, 4, 8, 8, 4, 8, 8, 16]

/** Pairs and lists become arrays, without the null that ends a list. Uniform vectors are skipped. */
function readValue(input: Cursor, depth = 0, tag = input.readByte()): PmtValue {
  if (depth > MAX_DEPTH) throw new InputError(`Its GNU Radio header nests deeper than ${MAX_DEPTH} levels.`)
  const items: PmtValue[] = []
  switch (tag) {
    case 0:
    case 1:
      return tag === 0
    case 2:
      return input.readBytes(input.readBytes(2).readUInt16BE()).toString()
    case 3:
      return input.readBytes(4).readInt32BE()
    case 4:
      return input.readBytes(8).readDoubleBE()
    case 5:
      return [input.readBytes(8).readDoubleBE(), input.readBytes(8).readDoubleBE()]
    case NULL:
      return null
    case PAIR:
    case DICTIONARY:
      for (; tag === PAIR || tag === DICTIONARY; tag = input.readByte())
        items.push(readValue(input, depth + 1))
      return tag === NULL ? items : [...items, readValue(input, depth + 1, tag)]
    case 8:
    case 12:
      for (let count = input.readBytes(4).readUInt32BE(); count > 0; count--)
        items.push(readValue(input, depth + 1))
      return items
    case 10: {
      const header = input.readBytes(6)
      input.position += header[5] + header.readUInt32BE(1) * UNIFORM_ITEM_BYTES[header[0] & 0x7f]
      return null
    }
    case 11:
      return Number(input.readBytes(8).readBigUInt64BE())
    case 13:
      return Number(input.readBytes(8).readBigInt64BE())
    default:
      throw new InputError(
        `Its GNU Radio header is corrupt: byte ${input.position - 1} holds the tag ${tag}.`,
      )
  }
}

export function readPmtDictionary(input: Cursor): Map<PmtValue, PmtValue> {
  const entries = [readValue(input)].flat().filter((entry) => Array.isArray(entry))
  return new Map(entries.map(([key, value]) => [key, value]))
}
