// Writers for the formats that the product only reads, from their specifications.
import { buffer } from 'node:stream/consumers'
import { deflateSync } from 'node:zlib'
import { pack } from 'tar-stream'
import yazl from 'yazl'
import { encodeNpyHeader } from '../../src-main/formats/writeNpz.ts'

export const toBuffer = (values: ArrayBufferView) =>
  Buffer.from(values.buffer, values.byteOffset, values.byteLength)
const encodeLatin1 = (text: string) => Buffer.from(text, 'latin1')
const encodeUint32 = (...values: number[]) => toBuffer(Uint32Array.from(values))

/** `type` is such as f4, i2 or u1. Integers are scaled from ±1. */
export function encodeSamples(values: ArrayLike<number>, type: string, bigEndian = false): Buffer {
  const size = Number(type[1])
  const bytes = Buffer.alloc(size * values.length)
  const view = new DataView(bytes.buffer, bytes.byteOffset)
  const half = 2 ** (8 * size - 1)
  Array.from(values).forEach((value, index) => {
    const integer = value * half + (type[0] === 'u' ? half : 0)
    if (type[0] === 'f') view[`setFloat${8 * size}` as 'setFloat32'](index * size, value, !bigEndian)
    else if (size === 8) view.setBigUint64(index * size, BigInt.asUintN(64, BigInt(integer)), !bigEndian)
    else bytes[`write${type[0] === 'u' ? 'U' : ''}Int${bigEndian ? 'BE' : 'LE'}`](integer, index * size, size)
  })
  return bytes
}

export const encodeNpy = (descr: string, shape: number[], data: ArrayBufferView, columnMajor = false) =>
  Buffer.concat([encodeNpyHeader(descr, shape, columnMajor), toBuffer(data)])

export function encodeZip(members: Record<string, Buffer>, compress = false): Promise<Buffer> {
  const archive = new yazl.ZipFile()
  for (const [name, content] of Object.entries(members))
    archive.addBuffer(content, name, { compress, mtime: new Date(1e12) })
  archive.end()
  return buffer(archive.outputStream)
}

export function encodeTar(members: Record<string, Buffer | string>): Promise<Buffer> {
  const archive = pack()
  for (const [name, content] of Object.entries(members)) archive.entry({ name, mtime: new Date(0) }, content)
  archive.finalize()
  return buffer(archive)
}

const NAMED_ESCAPES: Record<number, string> = { 9: '\\t', 10: '\\n', 13: '\\r', 39: "\\'", 92: '\\\\' }
const REPRS = Array.from({ length: 256 }, (_, byte) => {
  const printable = byte >= 32 && byte <= 126
  return (
    NAMED_ESCAPES[byte] ??
    (printable ? String.fromCharCode(byte) : `\\x${byte.toString(16).padStart(2, '0')}`)
  )
})
const REPR_WORDS = Uint32Array.from(REPRS, (text) => encodeLatin1(text.padEnd(4)).readUInt32LE())

function escapeRepr(bytes: Buffer): string {
  const text = Buffer.alloc(4 * bytes.length)
  let length = 0
  for (let index = 0; index < bytes.length; length += REPRS[bytes[index++]].length)
    text.writeUInt32LE(REPR_WORDS[bytes[index]], length)
  return `S'${text.toString('latin1', 0, length)}'\n`
}

/** The ways in which Python 2 and 3 store an array's bytes. */
export const PICKLED_BYTES = {
  repr: escapeRepr,
  counted: (bytes: Buffer) => `T${encodeUint32(bytes.length).toString('latin1')}${bytes.toString('latin1')}`,
  rawUnicode(bytes: Buffer) {
    const escape = (letter: string) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`
    return `c_codecs\nencode\n(V${bytes.toString('latin1').replace(/[\\\n\r\0]/g, escape)}\nVlatin1\ntR`
  },
  utf8(bytes: Buffer) {
    const text = Buffer.from(bytes.toString('latin1'))
    return `c_codecs\nencode\n(X${encodeUint32(text.length).toString('latin1')}${text.toString('latin1')}Vlatin1\ntR`
  },
}

export interface RadioMlEntry {
  name: string
  snr: number
  shape: number[]
  bytes: Buffer
}

/** One key and its float32 array, to follow `(dp1\n`. */
export const encodePickleEntry = ({ name, snr, shape, bytes }: RadioMlEntry, store = escapeRepr) =>
  encodeLatin1(
    `(${PICKLED_BYTES.repr(Buffer.from(name))}I${snr}\ntcnumpy.core.multiarray\n_reconstruct\n` +
      `(cnumpy\nndarray\n(I0\ntS'b'\ntR(I1\n(${shape.map((length) => `I${length}\n`).join('')}t` +
      `cnumpy\ndtype\n(S'f4'\nI0\nI1\ntR(I3\nS'<'\nNNNI-1\nI-1\nI0\ntbI00\n${store(bytes)}tbs`,
  )

export const encodeRadioMlPickle = (entries: RadioMlEntry[], store = escapeRepr) =>
  Buffer.concat([
    encodeLatin1('(dp1\n'),
    ...entries.map((entry) => encodePickleEntry(entry, store)),
    encodeLatin1('.'),
  ])

export interface MatVariable {
  name: string
  shape: number[]
  /** In column order; of class double, stored as `type`. */
  parts: Buffer[]
  type: 'f8' | 'i2'
}

export function encodeMat(variables: MatVariable[], { bigEndian = false, compress = false } = {}): Buffer {
  const ordered = (...values: number[]) =>
    bigEndian ? encodeUint32(...values).swap32() : encodeUint32(...values)
  const element = (type: number, content: Buffer) =>
    Buffer.concat([
      ordered(type, content.length),
      content,
      Buffer.alloc(type === 15 ? 0 : -content.length & 7),
    ])
  const stored = variables.map(({ name, shape, parts, type }) => {
    const flags = element(6, ordered(parts.length === 2 ? 0x806 : 6, 0))
    const data = parts.map((part) => element(type === 'f8' ? 9 : 3, part))
    const matrix = element(
      14,
      Buffer.concat([flags, element(5, ordered(...shape)), element(1, encodeLatin1(name)), ...data]),
    )
    return compress ? element(15, deflateSync(matrix)) : matrix
  })
  return Buffer.concat([
    encodeLatin1('MATLAB 5.0 MAT-file'.padEnd(124) + (bigEndian ? '\x01\0MI' : '\0\x01IM')),
    ...stored,
  ])
}

export const encodeRiffChunk = (id: string, content: Buffer, length = content.length) =>
  Buffer.concat([encodeLatin1(id), encodeUint32(length), content, Buffer.alloc(content.length % 2)])

export function encodeWavFormatChunk(type = 'i2', rate = 48000, channels = 2): Buffer {
  const block = channels * Number(type[1])
  const encodeUint16 = (...values: number[]) => toBuffer(Uint16Array.from(values))
  return encodeRiffChunk(
    'fmt ',
    Buffer.concat([
      encodeUint16(type[0] === 'f' ? 3 : 1, channels),
      encodeUint32(rate, rate * block),
      encodeUint16(block, 8 * Number(type[1])),
    ]),
  )
}

export const encodeWav = (chunks: Buffer[], id = 'RIFF') =>
  encodeRiffChunk(id, Buffer.concat([encodeLatin1('WAVE'), ...chunks]))

export const encodeSigmfMetadata = (global: object, captures: object[] = [], annotations: object[] = []) => {
  const core = (fields: object) =>
    Object.fromEntries(Object.entries(fields).map(([key, value]) => [`core:${key}`, value]))
  return JSON.stringify({
    global: core({ version: '1.2.0', datatype: 'cf32_le', sample_rate: 1e6, ...global }),
    captures: captures.map(core),
    annotations: annotations.map(core),
  })
}

export async function writeHdf5(
  path: string,
  arrays: Record<string, { shape: number[]; dtype: string; data: ArrayBufferView }>,
) {
  const { default: h5 } = await import('h5wasm/node')
  await h5.ready
  const file = new h5.File(path, 'w')
  for (const [name, array] of Object.entries(arrays))
    file.create_dataset({ name, ...array, data: array.data as Float32Array })
  file.close()
  return path
}
