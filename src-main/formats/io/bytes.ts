import { closeSync, createReadStream, openSync, readSync, statSync } from 'node:fs'
import { Readable } from 'node:stream'
import { InputError } from '../../common/errors.ts'
import { checkLimit, formatGroupedInteger, LIMITS } from '../limits.ts'

/** Bytes read by position. Positions may pass 2³², so they never meet a bitwise operator. */
export interface Bytes {
  size: number
  /** Exactly `length` bytes, which the caller must not change, or an InputError. */
  read(position: number, length: number): Buffer
}

export function checkRange(bytes: Pick<Bytes, 'size'>, position: number, length: number): void {
  if (!(position >= 0 && length >= 0 && position + length <= bytes.size)) {
    throw new InputError(
      `It is cut short or corrupt: it claims ${formatGroupedInteger(length)} bytes at position ${formatGroupedInteger(position)}, ` +
        `but ends at ${formatGroupedInteger(bytes.size)}.`,
    )
  }
}

const searchBuffer = Buffer.allocUnsafeSlow(1 << 18)

/** A file, or a byte range of one such as an uncompressed archive member. It is only opened read-only. */
export class FileBytes implements Bytes {
  readonly path: string
  readonly start: number
  readonly size: number

  constructor(path: string, start = 0, size = statSync(path).size) {
    this.path = path
    this.start = start
    this.size = size
  }

  read(position: number, length: number): Buffer {
    checkRange(this, position, length)
    checkLimit(length, LIMITS.readBytes, 'bytes in one read')
    return this.fill(Buffer.allocUnsafeSlow(length), position)
  }

  /** The first position of a byte from `from` on, or −1. */
  indexOf(byte: number, from: number): number {
    for (let offset = from; offset < this.size; offset += searchBuffer.length) {
      const found = this.fill(searchBuffer.subarray(0, this.size - offset), offset).indexOf(byte)
      if (found >= 0) return offset + found
    }
    return -1
  }

  private fill(buffer: Buffer, position: number): Buffer {
    const file = openSync(this.path, 'r')
    try {
      if (readSync(file, buffer, 0, buffer.length, this.start + position) < buffer.length) {
        throw new InputError('The file became shorter while it was being read.')
      }
    } finally {
      closeSync(file)
    }
    return buffer
  }

  slice(position: number, length = this.size - position): FileBytes {
    checkRange(this, position, length)
    return new FileBytes(this.path, this.start + position, length)
  }

  stream(): Readable {
    if (this.size === 0) return Readable.from([])
    const { start, size } = this
    return createReadStream(this.path, { start, end: start + size - 1, highWaterMark: 1 << 18 })
  }
}

export function createMemoryBytes(buffer: Buffer): Bytes {
  return {
    size: buffer.length,
    read(position, length) {
      checkRange({ size: buffer.length }, position, length)
      return buffer.subarray(position, position + length)
    },
  }
}

/** The first bytes, as far as there are any. */
export const readLeadingBytes = (bytes: Bytes, length: number) => bytes.read(0, Math.min(length, bytes.size))
