import { InputError } from '../../common/errors.ts'
import type { Bytes } from '../io/bytes.ts'
import { checkLimit } from '../limits.ts'
import { createDecodedBytes, decodeRawUnicode, decodeRepr, decodeShortValue, decodeUtf8 } from './escapes.ts'

const DECODERS = { repr: decodeRepr, rawUnicode: decodeRawUnicode, utf8: decodeUtf8 }
const MAX_TEXT_BYTES = 1 << 14

/** A string or bytes object. Python 2 does not tell them apart, so its use decides, and long ones stay on disk. */
export class PyString {
  private decoded?: string
  private readonly stored: Bytes
  private readonly encoding: 'plain' | keyof typeof DECODERS

  constructor(stored: Bytes, encoding: 'plain' | keyof typeof DECODERS) {
    this.stored = stored
    this.encoding = encoding
  }

  get text(): string {
    return (this.decoded ??= this.decodeText())
  }

  private decodeText(): string {
    checkLimit(this.stored.size, MAX_TEXT_BYTES, 'bytes in a name')
    if (this.encoding === 'repr') return decodeShortValue(this.stored, decodeRepr).toString()
    const bytes = this.stored.read(0, this.stored.size)
    if (this.encoding !== 'rawUnicode') return bytes.toString()
    return bytes
      .toString('latin1')
      .replace(/\\u[\da-f]{4}|\\U000[\da-f]{5}/gi, (code) =>
        String.fromCodePoint(parseInt(code.slice(2), 16)),
      )
  }

  bytes(size: number): Bytes {
    if (this.encoding !== 'plain') return createDecodedBytes(this.stored, size, DECODERS[this.encoding])
    if (size !== this.stored.size)
      throw new InputError('One of its arrays does not hold as many values as it claims.')
    return this.stored
  }
}

export class PyDict {
  readonly entries: [PyValue, PyValue][] = []
}

/** The name of one of the few constructors that a pickle of arrays needs. Nothing is ever looked up or run. */
export class PyGlobal {
  readonly make: (parts: PyValue[]) => PyValue

  constructor(make: (parts: PyValue[]) => PyValue) {
    this.make = make
  }
}

export class PyDtype {
  order = '|'
  readonly code: string

  constructor(code: string) {
    this.code = code
  }
}

export class PyArray {
  state?: { shape: number[]; dtype: PyDtype; columnMajor: boolean; data: PyString | PyValue[] }
}

/** Lists and tuples are both arrays. */
export type PyValue = null | boolean | number | PyString | PyDict | PyGlobal | PyDtype | PyArray | PyValue[]

export const createPickleError = (reason: string) => new InputError(`It is not a valid pickle: ${reason}.`)

export function expectInstance<T>(value: unknown, Kind: abstract new (...parts: never[]) => T): T {
  if (value instanceof Kind) return value
  throw createPickleError('an operand has the wrong type')
}

export const expectList = (value: PyValue | undefined) => expectInstance(value, Array<PyValue>)
