// The first, cheap stage of classification: try the demodulators whose success is strong evidence by itself.
import type { Box, Measurements } from '../../../src-preload/contract/types/bursts.ts'
import { quantile, sum } from '../../common/statistics.ts'
import { estimateDcOffset, removeDcOffset } from '../measurement/dcOffset.ts'
import { measureOccupiedBins } from '../measurement/occupiedBand.ts'
import { estimateSnrDb } from '../measurement/snr.ts'
import { extractSubband, type Subband } from '../measurement/subband.ts'
import { computeKurtosis, sliceSignal } from '../signal.ts'
import type { SampleSource } from '../types.ts'
import { confirmChirp } from './chirp.ts'
import { confirmFastKeying } from './fastKeying.ts'
import { confirmFsk } from './fsk.ts'
import { confirmOfdm } from './ofdm.ts'
import { confirmOok } from './ook.ts'
import type { Confirmation } from './types.ts'

export interface ConfirmedBurst extends Pick<Confirmation, 'label' | 'margin' | 'reason'> {
  measurements: Measurements
}

const MAX_SAMPLES = 2 ** 15
const MAX_FSK_SAMPLES = 2 ** 13
/** A box holds the main lobes, and sharp edges need more. A neighbour may spoil the wider band, so both are tried. */
const WIDTH_FACTORS = [1.3, 4, 16]
/** Above this the envelope is far from constant. */
const MAX_STEADY_KURTOSIS = 1.6
const MIN_GAUSSIAN_KURTOSIS = 1.4

/** The width of a flat-topped spectrum, in bins: its power over its typical level. */
function measureFlatWidth(spectrum: Float64Array): number {
  const { middle, core } = measureOccupiedBins(spectrum)
  const inner = spectrum.subarray(Math.round(middle - 0.4 * core), Math.round(middle + 0.4 * core) + 1)
  const level = sum(inner) / inner.length
  return sum(spectrum.filter((power) => power > 0.1 * level)) / level
}

const isWrapped = ({ width, spectrum }: Subband) =>
  width === 1 && sum(spectrum.subarray(spectrum.length / 6, -spectrum.length / 6)) < 0.25 * sum(spectrum)

function widenBox(source: SampleSource, box: Box, factor: number): Box {
  const [centre, half] = [(box.lower + box.upper) / 2, Math.min(0.5, (factor * (box.upper - box.lower)) / 2)]
  if (source.complex) return { ...box, lower: centre - half, upper: centre + half }
  return { ...box, lower: Math.max(0, centre - half), upper: Math.min(0.5, centre + half) }
}

function demodulate({ signal, spectrum, width, rate }: Subband, isFirstBand: boolean) {
  const kurtosis = computeKurtosis(signal)
  const flatWidth = () => (measureFlatWidth(spectrum) * width) / spectrum.length / rate
  const offset = Math.max(0, (signal.i.length - MAX_FSK_SAMPLES) >> 1)
  const confirmTones = () =>
    confirmFsk(sliceSignal(signal, offset, offset + MAX_FSK_SAMPLES)) ??
    (offset && isFirstBand && kurtosis < 1.2 ? confirmFsk(signal) : undefined)
  const isSteady = kurtosis < MAX_STEADY_KURTOSIS
  return (
    (kurtosis > 1.15 ? confirmOok(signal) : undefined) ??
    (width === 1 && kurtosis > 1.15 ? confirmFastKeying(signal) : undefined) ??
    (isSteady ? confirmTones() : undefined) ??
    (isFirstBand && kurtosis > MIN_GAUSSIAN_KURTOSIS ? confirmOfdm(signal, flatWidth()) : undefined) ??
    (isFirstBand && kurtosis < 1.9 ? confirmChirp(signal, flatWidth()) : undefined)
  )
}

function measure(source: SampleSource, box: Box, subband: Subband, confirmation: Confirmation): Measurements {
  const { spectrum, centre, width, rate } = subband
  const { label, symbolRate, levels } = confirmation
  const binWidth = width / spectrum.length
  const floor = levels ? levels.noise / spectrum.length : quantile(spectrum.toSorted(), 0.05)
  // A signal that wraps around the band's edge is rotated to the middle.
  const { length } = spectrum
  const shift = isWrapped(subband) ? length / 2 : 0
  const occupied = measureOccupiedBins(
    spectrum.map((_, bin) => Math.max(0, spectrum[(bin + shift) % length] - floor)),
  )
  const bandwidth = Math.min(1, binWidth * (label === 'Chirp' ? measureFlatWidth(spectrum) : occupied.width))
  const middle = centre - width / 2 + (occupied.middle + shift) * binWidth
  const band = { centre: middle - Math.round(middle), width: bandwidth }
  return {
    centre: band.centre,
    bandwidth,
    symbolRate: symbolRate && symbolRate * rate,
    snrDb: estimateSnrDb(source, box, band),
  }
}

/** Undefined where no demodulator succeeds. */
export function demodulateBox(
  recording: SampleSource,
  box: Box,
): (Confirmation & { source: SampleSource; subband: Subband }) | undefined {
  const source = removeDcOffset(recording, estimateDcOffset(recording, box))
  let narrow: Subband | undefined
  for (const factor of WIDTH_FACTORS) {
    const subband = extractSubband(source, widenBox(source, box, factor), MAX_SAMPLES)
    // Much more power in the wider band belongs to a neighbour.
    if (narrow && sum(subband.spectrum) > 2 * sum(narrow.spectrum)) break
    const confirmation = demodulate(subband, !narrow)
    if (confirmation) return { ...confirmation, source, subband }
    narrow ??= subband
    // The box of a signal that wraps around the band's edge is the whole band, which is mostly noise.
    if (box.upper - box.lower >= 1 && isWrapped(subband))
      return demodulateBox(recording, { ...box, lower: 0.33, upper: 0.67 })
    // A wider band only adds noise to what already resembles it.
    if (subband.width > 0.45 || Math.abs(computeKurtosis(subband.signal) - 2) < 0.12) break
  }
  return undefined
}

export function confirmModulation(recording: SampleSource, box: Box): ConfirmedBurst | undefined {
  const demodulated = demodulateBox(recording, box)
  if (!demodulated) return undefined
  const { label, margin, reason, source, subband } = demodulated
  return { label, margin, reason, measurements: measure(source, box, subband, demodulated) }
}
