import { createWriteStream } from 'node:fs'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import yazl from 'yazl'
import { writeFileAtomic } from '../common/atomicWrite.ts'
import type { FrameSource } from '../common/frames.ts'
import { NPY_MAGIC } from './arrays/npy.ts'
import { getFramesPerBatch } from './audit/types.ts'

type Column = string[] | Float32Array | Int32Array

const toBuffer = (values: ArrayBufferView) => Buffer.from(values.buffer, values.byteOffset, values.byteLength)

export function encodeNpyHeader(descr: string, shape: number[], columnMajor = false): Buffer {
  const text = `{'descr': '${descr}', 'fortran_order': ${columnMajor ? 'True' : 'False'}, 'shape': (${shape.map((n) => `${n},`).join(' ')}), }`
  const length = Math.ceil((text.length + 11) / 64) * 64 - 10
  const start = `${NPY_MAGIC}\x01\x00${String.fromCharCode(length % 256, length >> 8)}`
  return Buffer.from(`${start}${text.padEnd(length - 1)}\n`, 'latin1')
}

export function encodeNpyColumn(column: Column): Buffer {
  if (!Array.isArray(column)) {
    return Buffer.concat([
      encodeNpyHeader(column instanceof Int32Array ? '<i4' : '<f4', [column.length]),
      toBuffer(column),
    ])
  }
  const width = column.reduce((widest, text) => Math.max(widest, text.length), 1)
  const codes = new Uint32Array(column.length * width)
  column.forEach((text, index) =>
    codes.set(
      Array.from(text, (letter) => letter.codePointAt(0) ?? 0),
      index * width,
    ),
  )
  return Buffer.concat([encodeNpyHeader(`<U${width}`, [column.length]), toBuffer(codes)])
}

/**
 * Writes the frames at `positions` as `X` (frames × 2 × length), and each column under its name,
 * atomically. NumPy loads it without pickles. `labels`, `snr` and `group` are read back on import.
 */
export async function writeNpz(
  path: string,
  frames: FrameSource,
  positions: Int32Array,
  columns: Record<string, Column>,
): Promise<void> {
  function* encodeSamples() {
    yield encodeNpyHeader('<f4', [positions.length, 2, frames.frameLength])
    for (
      let index = 0, size = getFramesPerBatch(frames.frameLength);
      index < positions.length;
      index += size
    ) {
      yield toBuffer(frames.read(positions.subarray(index, index + size)))
    }
  }
  await writeFileAtomic(path, (partial) => {
    const zip = new yazl.ZipFile()
    const output = createWriteStream(partial, { flush: true })
    const content = Readable.from(encodeSamples(), { objectMode: false }).on('error', (error) =>
      output.destroy(error),
    )
    zip.addReadStream(content, 'X.npy', { compress: false })
    for (const [name, column] of Object.entries(columns))
      zip.addBuffer(encodeNpyColumn(column), `${name}.npy`)
    zip.end()
    return pipeline(zip.outputStream, output)
  })
}
