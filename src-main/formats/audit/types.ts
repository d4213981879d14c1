/** Frames that can be read by range, laid out as in a FrameSource. */
export interface FrameRange {
  frameLength: number
  read(start: number, count: number): Float32Array
}

export const getFramesPerBatch = (frameLength: number) => Math.ceil(2 ** 18 / frameLength)

export interface FrameBatch {
  start: number
  values: Float32Array
}

/** Calls `visit` for every frame in order, with the batch that it came in. */
export function forEachFrame(
  { frameLength, read }: FrameRange,
  count: number,
  report: (fraction: number) => void,
  visit: (frame: Float32Array, index: number, batch: FrameBatch) => void,
): void {
  const width = 2 * frameLength
  for (let start = 0, size = getFramesPerBatch(frameLength); start < count; start += size) {
    report(start / count)
    const batch = { start, values: read(start, Math.min(size, count - start)) }
    for (let index = 0; index * width < batch.values.length; index++) {
      visit(batch.values.subarray(index * width, (index + 1) * width), start + index, batch)
    }
  }
}
