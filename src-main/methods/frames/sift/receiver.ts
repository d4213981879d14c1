import { applyGain, createZeroSignal, type Signal } from '../../../dsp/signal.ts'
import type { SymbolClock } from './clock.ts'
import {
  addProjection,
  computeModulusDispersion,
  computeSymbolEnergy,
  projectToUnitModulus,
} from './symbols.ts'

const TIMING_PHASES = 16
/** In symbols. Three taps undo a short echo and a timing error, and are too few to flatten a real change of level. */
const EQUALISER_TAPS = [0, -0.3, 0.3]
const EQUALISER_ITERATIONS = 6

/** A blind receiver for one frame at a time: a matched filter, then the symbols at the two likeliest timings. */
export class BlindReceiver {
  readonly filtered: Signal
  /** The symbols where their power peaks. */
  readonly peakSymbols: Signal
  /** The symbols at the timing of minimum modulus dispersion, after constant-modulus equalisation. */
  readonly equalisedSymbols: Signal
  /** The first symbol's position at the peak, in samples. */
  peakTiming = 0
  /** How much the power changes over a symbol, and the greatest variance of the modulus at any timing. */
  clockDepth = 0
  maxDispersion = 0
  private readonly padded: Signal
  private readonly basis: Signal[]
  private readonly target: Signal
  private readonly margin: number
  readonly clock: SymbolClock
  private readonly frameLength: number

  constructor(clock: SymbolClock, frameLength: number) {
    this.clock = clock
    this.frameLength = frameLength
    // The filter runs off the frame at both ends, so the outermost half symbols are left out.
    const symbolCount = Math.floor((frameLength - 1) / clock.period)
    this.margin = (frameLength - 1 - symbolCount * clock.period) / 2
    this.filtered = createZeroSignal(frameLength)
    this.padded = createZeroSignal(frameLength + clock.taps.length)
    this.peakSymbols = createZeroSignal(symbolCount)
    this.equalisedSymbols = createZeroSignal(symbolCount)
    this.target = createZeroSignal(symbolCount)
    this.basis = EQUALISER_TAPS.map(() => createZeroSignal(symbolCount))
  }

  receive(frame: Signal): void {
    this.filter(frame)
    let [minDispersion, lineReal, lineImaginary, total] = [Infinity, 0, 0, 0]
    this.maxDispersion = 0
    let minDispersionTiming = this.margin
    for (let phase = 0; phase < TIMING_PHASES; phase++) {
      const timing = this.margin + (phase / TIMING_PHASES) * this.clock.period
      const symbols = this.sample(timing, this.peakSymbols)
      const [energy, spread] = [computeSymbolEnergy(symbols), computeModulusDispersion(symbols)]
      if (spread < minDispersion) [minDispersion, minDispersionTiming] = [spread, timing]
      this.maxDispersion = Math.max(this.maxDispersion, spread)
      lineReal += energy * COSINES[phase]
      lineImaginary += energy * SINES[phase]
      total += energy
    }
    // Oerder and Meyr's estimate: the phase of the power's line at the symbol rate.
    const cycles = Math.atan2(lineImaginary, lineReal) / (2 * Math.PI)
    this.peakTiming = this.margin + (cycles - Math.floor(cycles)) * this.clock.period
    this.clockDepth = Math.hypot(lineReal, lineImaginary) / total
    this.sample(this.peakTiming, this.peakSymbols)
    this.equalise(minDispersionTiming)
  }

  /** Least-squares constant-modulus equalisation: each iteration projects the unit-modulus target onto the tap basis. */
  private equalise(timing: number): void {
    const { basis, target, equalisedSymbols: output } = this
    basis.forEach((axis, tap) => {
      this.sample(timing + EQUALISER_TAPS[tap] * this.clock.period, axis)
      for (let earlier = 0; earlier < tap; earlier++) addProjection(axis, basis[earlier], -1, axis)
      // The floor keeps a tap that adds nothing new, as on a bare carrier, from fitting the noise.
      applyGain(axis, 1 / Math.sqrt(computeSymbolEnergy(axis) + 1e-3 * axis.i.length))
    })
    this.sample(timing, output)
    for (let round = 0; round < EQUALISER_ITERATIONS; round++) {
      projectToUnitModulus(output, target)
      applyGain(output, 0)
      for (const axis of basis) addProjection(target, axis, 1, output)
    }
  }

  /** Leaves `filtered` at unit power. */
  private filter(frame: Signal): void {
    const { taps } = this.clock
    const half = taps.length >> 1
    const { i, q } = this.padded
    i.set(frame.i, half)
    q.set(frame.q, half)
    const { i: outI, q: outQ } = this.filtered
    for (let index = 0; index < this.frameLength; index++) {
      let real = taps[half] * i[index + half]
      let imaginary = taps[half] * q[index + half]
      for (let tap = 0, mirror = index + 2 * half; tap < half; tap++, mirror--) {
        real += taps[tap] * (i[index + tap] + i[mirror])
        imaginary += taps[tap] * (q[index + tap] + q[mirror])
      }
      outI[index] = real
      outQ[index] = imaginary
    }
    applyGain(this.filtered, Math.sqrt(this.frameLength / computeSymbolEnergy(this.filtered)))
  }

  sample(timing: number, symbols: Signal): Signal {
    const { i, q } = this.filtered
    for (let index = 0; index < symbols.i.length; index++) {
      const position = Math.max(0, Math.min(this.frameLength - 1, timing + index * this.clock.period))
      const before = Math.min(position | 0, this.frameLength - 2)
      const share = position - before
      symbols.i[index] = i[before] + share * (i[before + 1] - i[before])
      symbols.q[index] = q[before] + share * (q[before + 1] - q[before])
    }
    return symbols
  }
}

const COSINES = Float64Array.from({ length: TIMING_PHASES }, (_, index) =>
  Math.cos((2 * Math.PI * index) / TIMING_PHASES),
)
const SINES = Float64Array.from({ length: TIMING_PHASES }, (_, index) =>
  Math.sin((2 * Math.PI * index) / TIMING_PHASES),
)
