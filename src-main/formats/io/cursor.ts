import { InputError } from '../../common/errors.ts'
import { createMemoryBytes, checkRange, type Bytes, type FileBytes } from './bytes.ts'

const WINDOW_BYTES = 1 << 16
const NEWLINE = 10
/** Longer ranges are not copied into memory. */
const MAX_COPY_BYTES = 4096

/** Reads a file from front to back through a small window. */
export class Cursor {
  position = 0
  private window: Buffer = Buffer.alloc(0)
  private windowStart = 0
  private readonly file: FileBytes

  constructor(file: FileBytes) {
    this.file = file
  }

  get remaining(): number {
    return this.file.size - this.position
  }

  readBytes(length: number): Buffer {
    const bytes = this.peek(this.position, length)
    this.position += length
    return bytes
  }

  readByte(): number {
    const offset = this.position - this.windowStart
    if (offset < 0 || offset >= this.window.length) return this.readBytes(1)[0]
    this.position++
    return this.window[offset]
  }

  /** Skips `length` bytes, and returns them for lazy reading. */
  readLazySlice(length: number): Bytes {
    if (length <= MAX_COPY_BYTES && length >= 0) return createMemoryBytes(Buffer.from(this.readBytes(length)))
    const bytes = this.file.slice(this.position, length)
    this.position += length
    return bytes
  }

  /** The count of bytes before the next line feed. */
  getLineLength(): number {
    const found = this.window.indexOf(NEWLINE, this.position - this.windowStart)
    if (found >= 0 && this.position >= this.windowStart) return this.windowStart + found - this.position
    const length = this.file.indexOf(NEWLINE, this.position) - this.position
    if (length < 0) throw new InputError('It is cut short: its last line has no end.')
    return length
  }

  peek(position: number, length: number): Buffer {
    checkRange(this.file, position, length)
    if (position < this.windowStart || position + length > this.windowStart + this.window.length) {
      this.window = this.file.read(
        position,
        Math.min(Math.max(length, WINDOW_BYTES), this.file.size - position),
      )
      this.windowStart = position
    }
    return this.window.subarray(position - this.windowStart, position - this.windowStart + length)
  }
}
