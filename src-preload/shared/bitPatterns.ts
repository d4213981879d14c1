// Operations on strings of 0 and 1.

const MAX_ALIGNMENT_SHIFT = 32
const ALIGNMENT_BITS = 256
/** A shift must remove this many mismatches, so that rows of unrelated data stay unshifted. */
const MIN_ALIGNMENT_GAIN = 6
const MIN_PREAMBLE_BITS = 8

export const invertBits = (bits: string) => bits.replace(/[01]/g, (bit) => (bit === '0' ? '1' : '0'))

/** Most significant bit first. The last digit is padded with zeros. */
export const formatHex = (bits: string) =>
  bits.replace(/.{1,4}/g, (nibble) => parseInt(nibble.padEnd(4, '0'), 2).toString(16))

/**
 * A pattern as bits, with `.` for either value; null if `text` is not one. Only 0, 1 and ? is binary, and anything
 * else is hex. The prefixes 0b and 0x decide explicitly.
 */
export function parseBitPattern(text: string): string | null {
  const compact = text.replace(/[\s_]/g, '').toLowerCase()
  const binary = /^(?:0b)?([01?]+)$/.exec(compact)?.[1]
  if (binary) return binary.replaceAll('?', '.')
  const hex = /^(?:0x)?([\da-f?]+)$/.exec(compact)?.[1]
  return (
    hex?.replace(/./g, (digit) =>
      digit === '?' ? '....' : parseInt(digit, 16).toString(2).padStart(4, '0'),
    ) ?? null
  )
}

/** The start of every match of a parsed pattern, overlapping ones included. */
export const findBitPattern = (bits: string, pattern: string) =>
  Array.from(bits.matchAll(new RegExp(`(?=${pattern})`, 'g')), ({ index }) => index)

/** The number of leading bits that alternate or stay constant; 0 if there are few, or nothing else. */
export function measurePreamble(bits: string): number {
  // A receiver often distorts the first bits.
  const { length } = /^.{0,2}?(?:(?:01){3,}0?|(?:10){3,}1?|0{6,}|1{6,})/.exec(bits)?.[0] ?? ''
  return length >= MIN_PREAMBLE_BITS && length < bits.length ? length : 0
}

/** For each row, the column of its first bit at which it best matches the longest row. The smallest is 0. */
export function alignRows(rows: string[]): number[] {
  const reference = rows.reduce((longest, row) => (row.length > longest.length ? row : longest), '')
  const shifts = rows.map((row) => {
    const scoreShift = (shift: number) => {
      let score = 0
      for (
        let index = Math.max(0, -shift);
        index < Math.min(row.length, ALIGNMENT_BITS, reference.length - shift);
        index++
      )
        score += row[index] === reference[index + shift] ? 1 : -1
      return score
    }
    const compared = Math.min(row.length, ALIGNMENT_BITS)
    let [best, bestScore] = [0, Math.max(scoreShift(0) + MIN_ALIGNMENT_GAIN, compared / 2)]
    for (let shift = -MAX_ALIGNMENT_SHIFT; shift <= MAX_ALIGNMENT_SHIFT; shift++) {
      const score = scoreShift(shift)
      if (score > bestScore) [best, bestScore] = [shift, score]
    }
    return best
  })
  const smallest = shifts.reduce((least, shift) => Math.min(least, shift), 0)
  return shifts.map((shift) => shift - smallest)
}

/** Whether the rows that reach `column` agree there. Null if fewer than two do. */
export function isColumnConstant(rows: { bits: string; offset: number }[], column: number): boolean | null {
  const values = rows.flatMap(({ bits, offset }) => bits[column - offset] ?? [])
  return values.length < 2 ? null : values.every((value) => value === values[0])
}
