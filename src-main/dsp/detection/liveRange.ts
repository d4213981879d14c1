import type { SampleSource } from '../types.ts'

/** No receiver's noise repeats one sample this often. */
const MIN_PADDING_SAMPLES = 64
const READ_SAMPLES = 2 ** 12

/** How many samples from `from`, in the direction `step` and up to `limit`, equal the first of them. */
function countRepeats(source: SampleSource, from: number, step: 1 | -1, limit: number): number {
  const [i, q] = source.read(from, 1)
  let count = 0
  while (count < limit) {
    const length = Math.min(READ_SAMPLES, limit - count)
    const values = source.read(step > 0 ? from + count : from - count - length + 1, length)
    for (let taken = 0; taken < length; taken++, count++) {
      const index = 2 * (step > 0 ? taken : length - 1 - taken)
      if (values[index] !== i || values[index + 1] !== q) return count
    }
  }
  return count
}

/** The range without constant padding at its ends, which would otherwise set the resolution and the noise floor. */
export function trimPadding(source: SampleSource, start: number, end: number): [start: number, end: number] {
  for (let run; start < end && (run = countRepeats(source, start, 1, end - start)) >= MIN_PADDING_SAMPLES;)
    start += run
  const run = start < end ? countRepeats(source, end - 1, -1, end - start) : 0
  return [start, run >= MIN_PADDING_SAMPLES ? end - run : end]
}
