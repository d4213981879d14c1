// Symbols change on a grid, so the moments of change carry a spectral line at the symbol rate.
import { mean } from '../../common/statistics.ts'
import { nextPowerOfTwo, interpolatePeakFrequency, computePeriodogram } from '../fourier.ts'
import { computeSquaredDifferences, computeMovingAverage, computePhaseSteps } from '../sequences.ts'
import { computeEnvelope, computeKurtosis, type Signal } from '../signal.ts'

export interface SpectralLine {
  /** In cycles per sample. */
  frequency: number
  /** Its power over that of the spectrum around it. */
  prominence: number
}

/** Nats beyond what the largest of a search's noise peaks reaches on average. */
const THRESHOLD_MARGIN = 6.5
const FLOOR_BINS = 80
const LINE_BINS = 5
const FAINT = 0.08
const MAX_HARMONICS = 16
/** A smoothing in samples, and the pitch of four levels that are used evenly or that favour the outer ones. */
const LEVEL_SEARCHES = [
  [5, 6.9],
  [5, 7.6],
]
/** From here up the envelope varies enough to carry the clock. */
const VARYING_KURTOSIS = 1.2

/** Peaks wherever the values, in their own deviations, lie at an odd multiple of π / `pitch`. */
function scoreLevelProximity(values: Float32Array, pitch: number): Float32Array {
  const middle = mean(values)
  const gain = pitch / Math.sqrt(mean(values.map((value) => (value - middle) ** 2)))
  return values.map((value) => -Math.cos(gain * (value - middle)))
}

/** The line between two frequencies that stands clearest of its surroundings, if any does. */
function findStrongestLine(
  traces: Float32Array[],
  lowest: number,
  highest: number,
): SpectralLine | undefined {
  const { length } = traces[0]
  const size = nextPowerOfTwo(1.5 * length)
  const power = new Float32Array(size)
  for (const trace of traces) {
    const level = computeMovingAverage(trace, Math.ceil(2 / lowest))
    const own = computePeriodogram({ i: trace.map((value, index) => value - level[index]) }, size)
    for (let bin = 0; bin < size / 2; bin++) power[bin] += own[bin]
  }
  const [from, to] = [Math.ceil(Math.max(lowest, 6 / length) * size), Math.min(highest, 0.48) * size]
  // The mean beside each bin but not at it. Where the spectrum dies away, a faint spur is still no line.
  const [wide, own] = [FLOOR_BINS, LINE_BINS].map((bins) => Math.round((bins * size) / length))
  const [around, within] = [wide, own].map((width) =>
    computeMovingAverage(power.subarray(0, size / 2), width),
  )
  const faint = FAINT * mean(power.subarray(from, to))
  const floor = around.map(
    (level, bin) => faint + Math.max(0, wide * level - own * within[bin]) / (wide - own),
  )
  const chance = Math.log(2 + ((to - from) * length) / size) + THRESHOLD_MARGIN
  const needed = 1 + (chance - 1) / traces.length ** 0.75
  const getProminence = (bin: number) => power[bin] / (floor[bin] + 1e-30)
  const findPeak = (first: number, last: number) => {
    let peak = Math.ceil(first)
    for (let bin = peak; bin <= last; bin++) if (getProminence(bin) > getProminence(peak)) peak = bin
    return peak
  }
  const clearest = findPeak(from, to)
  if (!(getProminence(clearest) > needed)) return undefined
  // Sharp edges have harmonics, which can stand clearer than the fundamental but are never stronger.
  let best = clearest
  for (let harmonic = 2; clearest / harmonic > from && harmonic <= MAX_HARMONICS; harmonic++) {
    const bin = findPeak(clearest / harmonic - 1, clearest / harmonic + 1)
    if (
      power[bin] > 0.8 * power[best] &&
      getProminence(bin) > Math.max(0.7 * needed, 0.3 * getProminence(clearest))
    )
      best = bin
  }
  return { frequency: interpolatePeakFrequency(power, best), prominence: getProminence(clearest) }
}

/** `core` is the width that holds nine tenths of the power, at most a fifth of the rate. */
export function estimateSymbolRate(segments: Signal[], core: number): SpectralLine | undefined {
  const reach = Math.max(1, Math.round(0.3 / core))
  const search = (trace: (segment: Signal, index: number) => Float32Array, lowest: number, highest: number) =>
    findStrongestLine(segments.map(trace), lowest * core, highest * core)
  const searchIqTransitions = () =>
    search(
      ({ i, q }) => {
        const [real, imaginary] = [computeSquaredDifferences(i, reach), computeSquaredDifferences(q, reach)]
        return real.map((value, index) => value + imaginary[index])
      },
      0.3,
      2.2,
    )
  const kurtosis = computeKurtosis(segments[0])
  const varying = kurtosis > VARYING_KURTOSIS
  const motion = searchIqTransitions()
  if (varying && motion && motion.frequency > 0.45 * core) return motion

  const phaseSteps = segments.map(computePhaseSteps)
  // The tones of frequency keying may lie much closer together than the symbol rate, or much further apart.
  const searchFrequencyTransitions = (span: number, lowest: number, highest: number) =>
    search(
      (_, index) => computeSquaredDifferences(computeMovingAverage(phaseSteps[index], 2 * span), span),
      lowest,
      highest,
    )
  const lines = [
    motion,
    varying
      ? search((segment) => computeSquaredDifferences(computeEnvelope(segment), reach), 0.15, 2.2)
      : undefined,
    searchFrequencyTransitions(Math.ceil(reach / 2), 0.35, 3.2),
    searchFrequencyTransitions(2 * reach, 0.02, 0.5),
    varying
      ? undefined
      : search(
          (_, index) => computeMovingAverage(phaseSteps[index], reach).map((turn) => turn * turn),
          0.5,
          3.2,
        ),
  ].filter((line) => line !== undefined)
  if (lines.length === 0) {
    // Tightly filtered tones have almost no edges, but they still meet their levels only once a symbol.
    const onLevels = varying
      ? []
      : LEVEL_SEARCHES.map(([width, pitch]) =>
          search(
            (_, index) => scoreLevelProximity(computeMovingAverage(phaseSteps[index], width), pitch),
            0.6,
            2.2,
          ),
        )
    return onLevels.filter((line) => line !== undefined).sort((a, b) => b.prominence - a.prominence)[0]
  }
  const [clearest] = lines.sort((a, b) => b.prominence - a.prominence)
  return (
    lines.find((line) => line.prominence > 0.3 * clearest.prominence && isHarmonic(clearest, line)) ??
    clearest
  )
}

export function isHarmonic(line: SpectralLine, fundamental: SpectralLine): boolean {
  const multiple = line.frequency / fundamental.frequency
  return multiple > 1.5 && Math.abs(multiple / Math.round(multiple) - 1) < 0.003
}
