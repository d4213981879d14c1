import type { FileBytes } from '../io/bytes.ts'
import { Cursor } from '../io/cursor.ts'
import { checkLimit, formatGroupedInteger, LIMITS } from '../limits.ts'
import { findGlobal, setState } from './globals.ts'
import {
  expectInstance,
  expectList,
  createPickleError,
  PyDict,
  PyGlobal,
  PyString,
  type PyValue,
} from './values.ts'

const CARRIAGE_RETURN = 13
const MAX_LINE_BYTES = 1024

/**
 * Reads a pickle of protocol 0 to 5 as data; the opcodes are those of Python's `pickletools`.
 * The content of arrays is skipped, and read from the file when it is asked for.
 */
export function parsePickle(file: FileBytes, report: (fraction: number) => void = () => {}): PyValue {
  return new Machine(file).run(report)
}

class Machine {
  private readonly input: Cursor
  private readonly stack: PyValue[] = []
  private readonly marks: number[] = []
  private readonly memo: PyValue[] = []
  /** Git and text-mode transfers end the lines of a protocol-0 pickle with CRLF. */
  private crlf?: boolean
  private readonly file: FileBytes

  constructor(file: FileBytes) {
    this.file = file
    this.input = new Cursor(file)
  }

  run(report: (fraction: number) => void): PyValue {
    for (let steps = 1, reported = 0; ; steps++) {
      if (!this.input.remaining) throw createPickleError('it is cut short')
      const opcode = String.fromCharCode(this.input.readByte())
      if (opcode === '.') return this.pop()
      checkLimit(steps, LIMITS.pickleSteps, 'pickle instructions')
      const pushed = this.executePushOpcode(opcode)
      if (pushed === undefined) this.executeStateOpcode(opcode)
      else this.stack.push(pushed)
      if (this.input.position - reported > 1 << 22) report((reported = this.input.position) / this.file.size)
    }
  }

  /** The opcodes that put one value on the stack. */
  // prettier-ignore
  private executePushOpcode(opcode: string): PyValue | undefined {
    const { input } = this
    switch (opcode) {
      case 'N': return null
      case '\x88': return true
      case '\x89': return false
      case 'I': case 'L': case 'F': return this.readNumber()
      case 'K': return this.readUnsigned(1)
      case 'M': return this.readUnsigned(2)
      case 'J': return input.readBytes(4).readInt32LE()
      case '\x8a': return this.readLong(this.readUnsigned(1))
      case '\x8b': return this.readLong(this.readUnsigned(4))
      case 'G': return input.readBytes(8).readDoubleBE()
      case 'S': return this.readLineString('repr', 1)
      case 'V': return this.readLineString('rawUnicode', 0)
      case 'U': case 'C': return this.readString(1, 'plain')
      case 'T': case 'B': return this.readString(4, 'plain')
      case '\x8e': case '\x96': return this.readString(8, 'plain')
      case '\x8c': return this.readString(1, 'utf8')
      case 'X': return this.readString(4, 'utf8')
      case '\x8d': return this.readString(8, 'utf8')
      case ')': case ']': case '\x8f': return []
      case '\x85': return this.popMany(1)
      case '\x86': return this.popMany(2)
      case '\x87': return this.popMany(3)
      case 't': case 'l': case '\x91': return this.popToMark()
      case '}': return new PyDict()
      case 'd': return addPairs(this.popToMark(), new PyDict())
      case '2': return this.peekStack()
      case 'g': return this.getMemo(this.readNumber())
      case 'h': return this.getMemo(this.readUnsigned(1))
      case 'j': return this.getMemo(this.readUnsigned(4))
      case 'c': return findGlobal(this.readLine(), this.readLine())
      case 'i': return findGlobal(this.readLine(), this.readLine()).make(this.popToMark())
      case '\x93': {
        const [module, name] = this.popMany(2).map((part) => expectInstance(part, PyString).text)
        return findGlobal(module, name)
      }
      case 'R': case '\x81': {
        const [constructor, parts] = this.popMany(2)
        return expectInstance(constructor, PyGlobal).make(expectList(parts))
      }
      default: return undefined
    }
  }

  // prettier-ignore
  private executeStateOpcode(opcode: string): unknown {
    switch (opcode) {
      case '\x80': return checkLimit(this.readUnsigned(1), 5, 'as its pickle protocol')
      case '\x95': return this.input.readBytes(8)
      case '\x98': return this.peekStack()
      case '(': return this.marks.push(this.stack.length)
      case '0': return this.pop()
      case '1': return this.popToMark()
      case 'p': return this.putMemo(this.readNumber())
      case 'q': return this.putMemo(this.readUnsigned(1))
      case 'r': return this.putMemo(this.readUnsigned(4))
      case '\x94': return this.putMemo(this.memo.length)
      case 'a': return addItems(this.popMany(1), this.peekStack())
      case 'e': case '\x90': return addItems(this.popToMark(), this.peekStack())
      case 's': return addPairs(this.popMany(2), this.peekStack())
      case 'u': return addPairs(this.popToMark(), this.peekStack())
      case 'b': {
        const state = this.pop()
        return setState(this.peekStack(), state)
      }
      default: {
        const offset = formatGroupedInteger(this.input.position - 1)
        throw createPickleError(`byte ${offset} (0x${opcode.charCodeAt(0).toString(16)}) is no instruction for plain data`)
      }
    }
  }

  private popMany(count: number): PyValue[] {
    if (this.stack.length - count < (this.marks.at(-1) ?? 0))
      throw createPickleError('an instruction lacks its operands')
    return this.stack.splice(this.stack.length - count)
  }

  private pop(): PyValue {
    return this.popMany(1)[0]
  }

  private peekStack(): PyValue {
    const value = this.stack.at(-1)
    if (value === undefined) throw createPickleError('an instruction lacks its operands')
    return value
  }

  private popToMark(): PyValue[] {
    const mark = this.marks.pop()
    if (mark === undefined) throw createPickleError('a list ends that never began')
    return this.stack.splice(mark)
  }

  private putMemo(key: number): void {
    checkLimit(key, LIMITS.pickleSteps, 'objects')
    this.memo[key] = this.peekStack()
  }

  private getMemo(key: number): PyValue {
    const value = this.memo[key]
    if (value === undefined) throw createPickleError('it refers to an object that it never stored')
    return value
  }

  private readUnsigned(bytes: number): number {
    if (bytes === 1) return this.input.readByte()
    const stored = this.input.readBytes(bytes)
    return bytes === 8 ? Number(stored.readBigUInt64LE()) : stored.readUIntLE(0, bytes)
  }

  private readLong(bytes: number): number {
    checkLimit(bytes, 16, 'bytes in an integer')
    const hex = Buffer.from(this.input.readBytes(bytes)).reverse().toString('hex')
    return Number(BigInt.asIntN(8 * bytes, BigInt(`0x0${hex}`)))
  }

  private readString(lengthBytes: number, encoding: 'plain' | 'utf8'): PyString {
    return new PyString(this.input.readLazySlice(this.readUnsigned(lengthBytes)), encoding)
  }

  /** The length of the line's content, and of its ending. */
  private measureLine(): [number, number] {
    const { input } = this
    const length = input.getLineLength()
    this.crlf ??= input.peek(input.position + length - 1, 1)[0] === CARRIAGE_RETURN
    return this.crlf ? [length - 1, 2] : [length, 1]
  }

  private readLine(): string {
    const [length, ending] = this.measureLine()
    checkLimit(length, MAX_LINE_BYTES, 'bytes in a number or name')
    return this.input.readBytes(length + ending).toString('latin1', 0, length)
  }

  private readNumber(): number {
    const text = this.readLine()
    const value = Number(text.replace(/L$/, '').replace('inf', 'Infinity'))
    if (Number.isNaN(value) && text !== 'nan') throw createPickleError('a number is unreadable')
    return value
  }

  private readLineString(encoding: 'repr' | 'rawUnicode', quotes: number): PyString {
    const [length, ending] = this.measureLine()
    const opening = this.input.readBytes(quotes).toString()
    const content = this.input.readLazySlice(length - 2 * quotes)
    const closing = this.input.readBytes(quotes + ending).toString('latin1', 0, quotes)
    if (opening !== closing) throw createPickleError('a string lacks its quotes')
    return new PyString(content, encoding)
  }
}

function addItems(items: PyValue[], target: PyValue): void {
  const list = expectList(target)
  for (const item of items) list.push(item)
}

function addPairs(items: PyValue[], target: PyValue): PyDict {
  const dict = expectInstance(target, PyDict)
  if (items.length % 2) throw createPickleError('a dictionary has a key without a value')
  for (let index = 0; index < items.length; index += 2) dict.entries.push([items[index], items[index + 1]])
  return dict
}
