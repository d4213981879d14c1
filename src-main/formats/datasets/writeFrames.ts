import { createHash } from 'node:crypto'
import { open } from 'node:fs/promises'
import { writeFileAtomic } from '../../common/atomicWrite.ts'
import type { FrameFile } from '../../common/frames.ts'

/** Writes batches of frames to `path` atomically. */
export async function writeFrames(
  path: string,
  frameLength: number,
  batches: Iterable<Float32Array> | AsyncIterable<Float32Array>,
): Promise<FrameFile> {
  const hash = createHash('sha256')
  let values = 0
  await writeFileAtomic(path, async (partial) => {
    const file = await open(partial, 'w')
    try {
      for await (const batch of batches) {
        const bytes = new Uint8Array(batch.buffer, batch.byteOffset, batch.byteLength)
        const written = file.appendFile(bytes)
        hash.update(bytes)
        values += batch.length
        await written
      }
    } finally {
      await file.close()
    }
  })
  return { path, hash: hash.digest('hex'), count: values / (2 * frameLength), frameLength }
}
