import { applyLowPass, getResamplerHalfWidth, resample } from '../resample.ts'
import { addSignal, interleaveIq, shiftFrequency, createZeroSignal, type Signal } from '../signal.ts'
import type { SampleSource } from '../types.ts'

/** `length` output samples at `rate` for each input sample, the first at input sample `start`. */
export interface Channel {
  start: number
  length: number
  rate: number
  centre: number
}

const BLOCK_SAMPLES = 2 ** 18
/** The ringing of the sharp filter, in reciprocal widths. */
const RINGING = 24

export function createSignalSource(signal: Signal): SampleSource {
  const values = interleaveIq(signal)
  return {
    samples: signal.i.length,
    complex: true,
    read: (start, count) => values.subarray(2 * start, 2 * (start + count)),
  }
}

/** What lies outside the recording, or is not a number, reads as zero. */
function readMixed(source: SampleSource, start: number, count: number, centre: number): Signal {
  const skipped = Math.max(0, -start)
  const readCount = Math.min(count - skipped, source.samples - start - skipped)
  const values = readCount > 0 ? source.read(start + skipped, readCount) : []
  const signal = createZeroSignal(count)
  for (let index = 0; 2 * index < values.length; index++) {
    if (!Number.isFinite(values[2 * index] + values[2 * index + 1])) continue
    signal.i[skipped + index] = values[2 * index]
    signal.q[skipped + index] = values[2 * index + 1]
  }
  return shiftFrequency(signal, -centre, -2 * Math.PI * ((centre * start) % 1))
}

/** The decimated rate at which `mixAndDecimate` passes ±`width`: the recording's rate over an integer. */
export const getDecimatedRate = (width: number) => 1 / Math.max(1, Math.floor(0.25 / width))

/** Mixes `centre` to 0 and lowers the rate, flat to a quarter of it. `start` and 1 / `rate` are whole numbers. */
export function mixAndDecimate(source: SampleSource, { start, length, rate, centre }: Channel): Signal {
  const step = Math.round(1 / rate)
  if (step === 1) return readMixed(source, start, length, centre)
  const [output, reach, block] = [
    createZeroSignal(length),
    getResamplerHalfWidth(step),
    Math.ceil(BLOCK_SAMPLES / step),
  ]
  for (let done = 0; done < length; done += block) {
    const count = Math.min(block, length - done)
    const input = readMixed(source, start + done * step - reach, count * step + 2 * reach, centre)
    addSignal(output, resample(input, reach, step, count), done)
  }
  return output
}

/**
 * One channel, `width` wide, at any rate and with no delay. Segments of it that follow one another join up in time
 * and phase. `rate` should be at least twice `width`: beyond that the band's edges droop.
 */
export function extractChannel(source: SampleSource, channel: Channel, width: number): Signal {
  const rate = getDecimatedRate(width)
  const margin = Math.ceil((RINGING * rate) / width) + getResamplerHalfWidth(rate / channel.rate)
  const start = Math.floor(channel.start) - Math.round(margin / rate)
  const length = Math.ceil((channel.length * rate) / channel.rate) + 2 * margin
  const upsampling = width > 0.45 ? 2 : 1
  const band = applyLowPass(
    mixAndDecimate(source, { ...channel, start, length, rate }),
    width / rate,
    upsampling,
  )
  const fine = rate * upsampling
  return resample(band, (channel.start - start) * fine, fine / channel.rate, channel.length)
}
