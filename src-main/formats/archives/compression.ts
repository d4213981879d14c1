import { Duplex, Readable } from 'node:stream'
import { createGunzip } from 'node:zlib'
import unbzip2 from 'unbzip2-stream'
import xz from 'xz-decompress'
import { checkExpansion } from '../io/decompress.ts'

/** The bzip2 decoder decompresses all of its input synchronously, so it is fed small chunks. */
const BZIP2_FEED_BYTES = 64
const BZIP2_BUFFERED_BYTES = 2 ** 20

async function* decompressBzip2(compressed: AsyncIterable<Buffer>) {
  const blocks: Buffer[] = []
  let [inputBytes, pendingBytes] = [0, 0]
  const decoder = unbzip2().on('data', (block: Buffer) => {
    // The decoder buffers its last megabyte of input and decompresses it in one call, which only a throw can abort.
    pendingBytes = (blocks.length ? pendingBytes : 0) + block.length
    checkExpansion(Math.min(inputBytes, BZIP2_BUFFERED_BYTES), pendingBytes)
    blocks.push(block)
  })
  for await (const chunk of compressed) {
    inputBytes += chunk.length
    for (let offset = 0; offset < chunk.length; offset += BZIP2_FEED_BYTES) {
      decoder.write(chunk.subarray(offset, offset + BZIP2_FEED_BYTES))
      if (blocks.length) yield* blocks.splice(0)
    }
  }
  decoder.end()
  yield* blocks
}

async function* decompressXz(compressed: AsyncIterable<Buffer>) {
  yield* new xz.XzReadableStream(Readable.toWeb(Readable.from(compressed)) as ReadableStream<Uint8Array>)
}

export const COMPRESSIONS: { magic: RegExp; decoder: () => Duplex }[] = [
  // eslint-disable-next-line no-control-regex
  { magic: /^\x1f\x8b\x08/, decoder: () => createGunzip({ chunkSize: 1 << 18 }) },
  { magic: /^BZh[1-9]1AY&SY/, decoder: () => Duplex.from(decompressBzip2) },
  { magic: /^\xfd7zXZ/, decoder: () => Duplex.from(decompressXz) },
]
