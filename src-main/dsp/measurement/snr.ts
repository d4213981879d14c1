// SNR against the noise in the burst's own band, read in the gaps before and after it.
import type { Box } from '../../../src-preload/contract/types/bursts.ts'
import { mean, median } from '../../common/statistics.ts'
import type { SampleSource } from '../types.ts'
import { extractSubband } from './subband.ts'

/** In reciprocal bandwidths. */
const GAP = { guard: 4, min: 12, max: 160 }
/** A floor this far below a burst with no gap may be a filter's stopband. */
const MAX_SNR_WITHOUT_GAP = 10 ** 4.5

/** Whether the samples are padding: nearly all equal to their predecessor. */
function isConstant(source: SampleSource, start: number, count: number): boolean {
  const values = source.read(start, Math.min(count, 256))
  let changes = 0
  for (let index = 2; index < values.length; index++) changes += +(values[index] !== values[index - 2])
  return changes < 0.05 * values.length
}

/** Power densities within the band and in the weaker of its two flanks, and whether that flank is flat. */
function measureDensities(
  source: SampleSource,
  sampleStart: number,
  sampleCount: number,
  centre: number,
  width: number,
) {
  const box = { sampleStart: 0, sampleCount, lower: centre - 1.2 * width, upper: centre + 1.2 * width }
  const interval = {
    complex: source.complex,
    samples: sampleCount,
    read: (start: number, count: number) => source.read(sampleStart + start, count),
  }
  const subband = extractSubband(interval, box, 2 ** 12)
  const binWidth = subband.width / subband.spectrum.length
  const select = (from: number, to: number) =>
    subband.spectrum
      .filter((_, bin) => {
        const frequency = subband.centre - subband.width / 2 + bin * binWidth
        const offset = (frequency - centre) / width
        return offset >= from && offset <= to && (source.complex || (frequency > 0 && frequency < 0.5))
      })
      .map((power) => power / binWidth)
  const flanks = [select(-1.1, -0.56), select(0.56, 1.1)].filter(({ length }) => length >= 3)
  const [flank] = flanks.sort((a, b) => median(a) - median(b))
  const half = flank ? flank.length >> 1 : 0
  const slope = flank ? mean(flank.subarray(0, half)) / mean(flank.subarray(half)) : NaN
  const inBand = select(-0.5, 0.5)
  return {
    mean: mean(inBand),
    median: median(inBand),
    flank: flank ? median(flank) : NaN,
    isFlat: slope > 0.2 && slope < 5,
  }
}

/** Null where the recording shows no noise that is known to be the burst's own. */
export function estimateSnrDb(
  source: SampleSource,
  box: Box,
  { centre, width }: { centre: number; width: number },
): number | null {
  const burst = measureDensities(source, box.sampleStart, box.sampleCount, centre, width)
  const [guard, span] = [Math.ceil(GAP.guard / width), Math.ceil(GAP.max / width)]
  const [before, after] = [box.sampleStart - guard, box.sampleStart + box.sampleCount + guard]
  const gaps = [
    [Math.max(0, before - span), before],
    [after, Math.min(source.samples, after + span)],
  ].flatMap(([start, end]) => {
    const count = end - start
    if (
      count * width < GAP.min ||
      isConstant(source, start, count) ||
      isConstant(source, Math.max(start, end - 64), 64)
    )
      return []
    const gap = measureDensities(source, start, count, centre, width)
    // AGC and capture lower the noise during the burst, in the flanks as in the band.
    const gain = gap.flank > 0.3 * gap.median && burst.flank < 0.5 * gap.flank ? burst.flank / gap.flank : 1
    return gap.median < 0.5 * burst.mean ? [gain * gap.median] : []
  })
  const noise = gaps.length ? Math.min(...gaps) : burst.isFlat ? burst.flank : NaN
  const snr = burst.mean / noise - 1
  return snr > 0 && snr < (gaps.length ? Infinity : MAX_SNR_WITHOUT_GAP) ? 10 * Math.log10(snr) : null
}
