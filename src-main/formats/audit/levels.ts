import type { Finding } from '../../../src-preload/contract/types/formats.ts'
import type { ClassSnrGrid } from '../datasets/classSnrGrid.ts'
import { formatGroupedInteger } from '../limits.ts'

const CLIPPED_VALUES = 3
const LEAKAGE_SPREAD_DB = 3
/** As a fraction of the interval from chance accuracy to 1. */
const LEAKAGE_ACCURACY = 0.15

export const formatFrameCount = (count: number) =>
  `${formatGroupedInteger(count)} ${count === 1 ? 'frame' : 'frames'}`
const formatPercent = (fraction: number) => `${Math.round(100 * fraction)}%`

/** Per-frame power and peak, and the findings derived from them. */
export class LevelStatistics {
  /** In dB; not finite for all-zero frames and those with NaN or infinity. */
  readonly power: Float32Array
  private readonly peak: Float32Array
  private readonly flatTopped: Uint8Array
  nonFiniteCount = 0
  private constantCount = 0

  constructor(count: number) {
    this.power = new Float32Array(count)
    this.peak = new Float32Array(count)
    this.flatTopped = new Uint8Array(count)
  }

  measureFrame(frame: Float32Array, index: number): void {
    let [energy, high, low, atHigh, atLow] = [0, -Infinity, Infinity, 0, 0]
    for (let valueIndex = 0; valueIndex < frame.length; valueIndex++) {
      const value = frame[valueIndex]
      energy += value * value
      if (value >= high) {
        atHigh = value === high ? atHigh + 1 : 1
        high = value
      }
      if (value <= low) {
        atLow = value === low ? atLow + 1 : 1
        low = value
      }
    }
    const length = frame.length / 2
    this.power[index] = 10 * Math.log10(energy / length)
    if (!Number.isFinite(energy)) this.nonFiniteCount++
    else if (frame.every((value, valueIndex) => value === frame[valueIndex < length ? 0 : length]))
      this.constantCount++
    else {
      const peak = (this.peak[index] = Math.max(high, -low))
      const atPeak = (high >= 0.98 * peak ? atHigh : 0) + (-low >= 0.98 * peak ? atLow : 0)
      this.flatTopped[index] = Number(atPeak > CLIPPED_VALUES)
    }
  }

  getFindings(cells: ClassSnrGrid, members: Int32Array[], classes: string[]): Finding[] {
    const fullScale = this.peak.reduce((maximum, peak) => Math.max(maximum, peak), 0)
    const clipped = this.peak.filter(
      (peak, index) => this.flatTopped[index] && peak >= 0.98 * fullScale,
    ).length
    const messages: [Finding['kind'], string | false][] = [
      ['amplitude', this.detectAmplitudeLeakage(cells, members, classes)],
      [
        'flat',
        this.constantCount > 0 &&
          `Zeros or a constant fill ${formatFrameCount(this.constantCount)}, from which nothing can be learned.`,
      ],
      [
        'clipping',
        clipped > 0 &&
          `Clipping: ${formatFrameCount(clipped)} (${formatPercent(clipped / this.peak.length)}) repeatedly reach the maximum value, ` +
            `±${Number(fullScale.toPrecision(3))}. An overdriven receiver distorts the modulation.`,
      ],
    ]
    return messages.flatMap(([kind, message]) => (message ? [{ kind, className: null, message }] : []))
  }

  /** Accuracy of a nearest-median-power classifier, at the SNR where it is highest. */
  private detectAmplitudeLeakage(
    { snrs }: ClassSnrGrid,
    members: Int32Array[],
    classes: string[],
  ): string | false {
    const trials = snrs.flatMap((snr, column) => {
      const present = classes.flatMap((name, row) => {
        const powers = Float32Array.from(members[row * snrs.length + column], (frame) => this.power[frame])
        const sorted = powers.filter(Number.isFinite).sort()
        return sorted.length >= 5 ? [{ name, sorted, median: sorted[sorted.length >> 1] }] : []
      })
      if (present.length < 2) return []
      present.sort((a, b) => a.median - b.median)
      const recalls = present.map(({ sorted, median }, index) => {
        const from = ((present[index - 1]?.median ?? -Infinity) + median) / 2
        const to = ((present[index + 1]?.median ?? Infinity) + median) / 2
        return sorted.filter((power) => power >= from && power < to).length / sorted.length
      })
      const chance = 1 / present.length
      const accuracy = chance * recalls.reduce((a, b) => a + b)
      const chanceMargin = 2 * Math.sqrt(chance / present.reduce((sum, { sorted }) => sum + sorted.length, 0))
      const [weakest, strongest] = [present[0], present[present.length - 1]]
      const spread = strongest.median - weakest.median
      const leaksClass =
        spread >= LEAKAGE_SPREAD_DB &&
        accuracy - chance > Math.max(chanceMargin, LEAKAGE_ACCURACY * (1 - chance))
      return leaksClass ? [{ snr, chance, accuracy, spread, weakest, strongest }] : []
    })
    const [worst] = trials.sort((a, b) => b.accuracy - a.accuracy)
    return (
      worst !== undefined &&
      `Amplitude gives the class away: power alone names ${formatPercent(worst.accuracy)} of frames` +
        `${Number.isNaN(worst.snr) ? '' : ` at ${worst.snr} dB`}, against ${formatPercent(worst.chance)} by chance, and ` +
        `${worst.strongest.name} is ${Math.round(worst.spread)} dB stronger than ${worst.weakest.name}. ` +
        'A model that sees frames unnormalised will score better here than on the air.'
    )
  }
}
