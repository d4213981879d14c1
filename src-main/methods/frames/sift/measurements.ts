// Classical statistics of a frame. None depends on gain or carrier phase, and none is made for one modulation.
import { nextPowerOfTwo, computePeriodogram } from '../../../dsp/fourier.ts'
import { createZeroSignal, type Signal } from '../../../dsp/signal.ts'
import { computeFlooredLog } from '../../bursts/features/summaryStatistics.ts'
import { LATTICE_RADII, LatticeMeter } from './lattice.ts'
import type { BlindReceiver } from './receiver.ts'
import { computeModulusDispersion, projectToUnitModulus } from './symbols.ts'

/** Spectral lines are sought in s, s², s⁴ and s⁸. */
const DOUBLINGS = 4
const AMPLITUDE_QUANTILES = [0.1, 0.35, 0.65, 0.9]
/** In symbols. */
const LAGS = [0.5, 1, 2, 4]

/** The families in the order that they are written, with the number of values in each. */
export const MEASUREMENT_FAMILIES = {
  'Phase structure of the symbols': 3 * DOUBLINGS,
  'Amplitude structure of the symbols': 4 + AMPLITUDE_QUANTILES.length,
  'Bandwidth and envelope': 7 + LAGS.length,
  'Spacing of the symbols': LATTICE_RADII,
}
export const MEASUREMENT_COUNT = Object.values(MEASUREMENT_FAMILIES).reduce((total, count) => total + count)

export class FrameMeter {
  private readonly spectrum: Float32Array<ArrayBuffer>
  private readonly lattice: LatticeMeter
  private readonly unit: Signal
  private readonly moduli: Float32Array
  private values: Float32Array = new Float32Array(0)
  private written = 0
  private readonly receiver: BlindReceiver

  constructor(receiver: BlindReceiver) {
    this.receiver = receiver
    const symbolCount = receiver.peakSymbols.i.length
    this.spectrum = new Float32Array(nextPowerOfTwo(4 * symbolCount))
    this.lattice = new LatticeMeter(receiver)
    this.unit = createZeroSignal(symbolCount)
    this.moduli = new Float32Array(symbolCount)
  }

  /** `frame` has unit power and has just been received. `phaseSteps` are the filtered frame's phase steps. */
  measure(frame: Signal, phaseSteps: Float32Array, output: Float32Array): void {
    const {
      peakSymbols: atPeak,
      equalisedSymbols: atSteadiest,
      filtered,
      clock,
      clockDepth,
      maxDispersion: worstDispersion,
    } = this.receiver
    this.values = output
    this.written = 0

    this.measureLines(atPeak, false)
    this.measureLines(atSteadiest, true)

    this.writeValue(computeFlooredLog(computeModulusDispersion(atSteadiest)))
    this.writeValue(computeFlooredLog(computeModulusDispersion(atPeak)))
    this.writeValue(computeFlooredLog(worstDispersion))
    this.writeValue(Math.sqrt(clockDepth))
    const { moduli } = this
    let energy = 1e-12
    for (let index = 0; index < moduli.length; index++)
      energy += moduli[index] = atSteadiest.i[index] ** 2 + atSteadiest.q[index] ** 2
    moduli.sort()
    for (const share of AMPLITUDE_QUANTILES)
      this.writeValue(Math.sqrt((moduli[Math.floor(share * moduli.length)] * moduli.length) / energy))

    const adjacent = computeAutocorrelation(frame, 1)
    this.writeValue(computeFlooredLog(1 - adjacent))
    this.writeValue(computeFlooredLog(adjacent - computeAutocorrelation(frame, 2) + 0.02))
    for (const lag of LAGS)
      this.writeValue(computeFlooredLog(1 - computeAutocorrelation(filtered, Math.ceil(lag * clock.period))))
    this.writeValue(computeFlooredLog(computeModulusDispersion(frame)))
    this.writeValue(computeFlooredLog(computeModulusDispersion(filtered)))
    this.measureFrequencyMoments(phaseSteps, clock.period)

    this.lattice.measure(output.subarray(this.written))
  }

  private writeValue(value: number): void {
    this.values[this.written++] = value
  }

  /** How far each power of the symbols' phase is from a pure tone, and then from a steady step. */
  private measureLines(symbols: Signal, withSteps: boolean): void {
    const { i, q } = this.unit
    projectToUnitModulus(symbols, this.unit)
    for (let doubling = 0; doubling < DOUBLINGS; doubling++) {
      const power = computePeriodogram(this.unit, this.spectrum.length, this.spectrum)
      let peak = 0
      for (let bin = 0; bin < power.length; bin++) if (power[bin] > peak) peak = power[bin]
      this.writeValue(computeFlooredLog(1 - Math.sqrt(peak) / i.length))
      if (withSteps) this.writeValue(computeFlooredLog(1 - computeAutocorrelation(this.unit, 1)))
      for (let index = 0; index < i.length; index++) {
        const real = i[index] * i[index] - q[index] * q[index]
        q[index] = 2 * i[index] * q[index]
        i[index] = real
      }
    }
  }

  /** The mean, spread and kurtosis of the instantaneous frequency. */
  private measureFrequencyMoments(phaseSteps: Float32Array, period: number): void {
    let centre = 0
    for (let index = 0; index < phaseSteps.length; index++) centre += phaseSteps[index] / phaseSteps.length
    let [second, fourth] = [1e-12, 1e-24]
    for (let index = 0; index < phaseSteps.length; index++) {
      const square = (phaseSteps[index] - centre) ** 2
      second += square / phaseSteps.length
      fourth += (square * square) / phaseSteps.length
    }
    this.writeValue(centre * period)
    this.writeValue(computeFlooredLog(Math.sqrt(second) * period))
    this.writeValue(Math.log(fourth / second ** 2))
  }
}

/** The magnitude of the correlation coefficient with a delayed copy. */
function computeAutocorrelation({ i, q }: Signal, lag: number): number {
  let [real, imaginary, energy] = [0, 0, 1e-12]
  for (let index = lag, early = 0; index < i.length; index++, early++) {
    real += i[index] * i[early] + q[index] * q[early]
    imaginary += q[index] * i[early] - i[index] * q[early]
    energy += i[index] * i[index] + q[index] * q[index] + i[early] * i[early] + q[early] * q[early]
  }
  return (2 * Math.sqrt(real * real + imaginary * imaginary)) / energy
}
