import type { Capture } from '../../../src-preload/contract/types/formats.ts'
import { decodeNumbers, getSampleScale } from '../io/numbers.ts'
import { findFloorIndex } from '../io/search.ts'
import { checkLimit } from '../limits.ts'
import { resolveOption } from '../resolveOption.ts'
import type { ReadContext, RecordingReader } from '../types.ts'
import type { SampleFormat, StoredSamples } from './storedSamples.ts'

const PAIR = 'iq'
const MAX_CHANNELS = 4096

export const getBytesPerSample = ({ type, complex, channels }: SampleFormat) =>
  type.bytes * (complex ? 2 : 1) * channels

export const createSingleCapture = (
  centerFrequency: number | null,
  datetime: string | null = null,
): Capture[] => [{ sampleStart: 0, centerFrequency, datetime }]

/** The index of the chosen channel's I among one sample's values, and whether a Q follows it. */
function chooseChannel(
  { complex, channels }: SampleFormat,
  context: ReadContext,
): { first: number; complex: boolean } {
  checkLimit(channels, MAX_CHANNELS, 'channels')
  if (channels === 1 && context.options.channel === undefined) return { first: 0, complex }
  const choices = Array.from({ length: channels }, (_, index) => ({
    value: String(index),
    label: `channel ${index}`,
  }))
  if (!complex && channels > 1) choices.push({ value: PAIR, label: 'channels 0 and 1 as I and Q' })
  const channel = resolveOption(context, {
    option: 'channel',
    title: 'Channel',
    choices,
    clear: '0',
    doubt: '',
  })
  return channel === PAIR
    ? { first: 0, complex: true }
    : { first: Number(channel) * (complex ? 2 : 1), complex }
}

function rescale(values: Float32Array, middle: number, scale: number): Float32Array {
  for (let index = 0; index < values.length; index++) values[index] = (values[index] - middle) * scale
  return values
}

/** The part of a recording reader that turns stored bytes into one channel's samples. */
export function createSampleStream(
  stored: StoredSamples,
  context: ReadContext,
): Pick<RecordingReader, 'kind' | 'complex' | 'channels' | 'samples' | 'origin' | 'read'> {
  const { bytes, format, segments, samples } = stored
  const { first, complex } = chooseChannel(format, context)
  const { middle, scale } = getSampleScale(format.type)
  const sampleBytes = getBytesPerSample(format)
  const step = sampleBytes / format.type.bytes
  const starts = segments.map(({ sampleStart }) => sampleStart)
  const decode = (storedBytes: Buffer) => {
    const numbers = decodeNumbers(storedBytes, format.type)
    // Whole arrays convert natively, and leave a loop of one type. Only 32-bit integers would be rounded too early.
    if (complex && step === 2 && (format.type.kind === 'float' || format.type.bytes < 4)) {
      const values = numbers instanceof Float32Array ? numbers : new Float32Array(numbers)
      return scale === 1 ? values : rescale(values, middle, scale)
    }
    const values = new Float32Array((2 * numbers.length) / step)
    for (let from = first, to = 0; from < numbers.length; from += step, to += 2) {
      values[to] = (numbers[from] - middle) * scale
      if (complex) values[to + 1] = (numbers[from + 1] - middle) * scale
    }
    return values
  }
  return {
    kind: 'recording',
    complex,
    channels: format.channels,
    samples,
    origin: { paths: [bytes.path], stored },
    read(start, count) {
      const end = Math.min(start + count, samples)
      const parts: Float32Array[] = []
      for (let segment = findFloorIndex(starts, start), index = start; index < end; segment++) {
        const sampleCount = Math.min(end, starts[segment + 1] ?? end) - index
        const position = segments[segment].position + (index - starts[segment]) * sampleBytes
        parts.push(decode(bytes.read(position, sampleCount * sampleBytes)))
        index += sampleCount
      }
      if (parts.length === 1) return parts[0]
      const values = new Float32Array(2 * Math.max(0, end - start))
      parts.reduce((index, part) => (values.set(part, index), index + part.length), 0)
      return values
    },
  }
}

/** A warning, if `bytes` is not a whole number of samples. */
export function checkTrailingBytes(bytes: number, format: SampleFormat): string[] {
  const extra = bytes % getBytesPerSample(format)
  return extra
    ? [`The last ${extra} byte(s) make no whole sample. The file may be cut short, or of another type.`]
    : []
}
