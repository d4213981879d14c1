// Plain signals, apart from the generator that the starter model learns from.
import type { Random } from '../../src-main/common/random.ts'
import {
  createRectangularPulse,
  createRrcPulse,
  applyPulseShaping,
  getRequiredSymbolCount,
  type Pulse,
} from '../../src-main/dsp/pulses.ts'
import {
  addSignal,
  applyGain,
  modulateFrequency,
  computeMeanPower,
  shiftFrequency,
  createZeroSignal,
  type Signal,
} from '../../src-main/dsp/signal.ts'
import { addNoise } from '../../src-main/dsp/simulation/multipath.ts'
import type { Box } from '../../src-preload/contract/types/bursts.ts'

export const [RRC_PULSE, RECTANGULAR_PULSE] = [createRrcPulse(0.35), createRectangularPulse()]

/** A signal and the width of its main lobes. */
export type TestSignal = Signal & { width: number }

/** Noise of unit power, unless `clean`, with signals put into it. */
export class Scene {
  signal: Signal
  truth: Box[] = []
  complex = true
  readonly random: Random

  constructor(random: Random, samples = 2 ** 18, clean = false) {
    this.random = random
    this.signal = clean ? createZeroSignal(samples) : addNoise(createZeroSignal(samples), 1, random)
  }

  /** `db` is its mean power over that of the whole band's noise. */
  addBurst(sent: TestSignal, sampleStart: number, centre: number, db: number): this {
    addSignal(
      this.signal,
      shiftFrequency(applyGain(sent, Math.sqrt(10 ** (db / 10) / computeMeanPower(sent))), centre, 1),
      sampleStart,
    )
    this.truth.push({
      sampleStart,
      sampleCount: sent.i.length,
      lower: centre - sent.width / 2,
      upper: centre + sent.width / 2,
    })
    return this
  }

  map(change: (value: number, sampleIndex: number) => number): this {
    this.signal = { i: this.signal.i.map(change), q: this.signal.q.map(change) }
    return this
  }

  private generateWaveform(
    length: number,
    samplesPerSymbol: number,
    pulse: Pulse,
    levels: number[],
  ): Float32Array {
    const symbols = new Float32Array(getRequiredSymbolCount(length, samplesPerSymbol, pulse)).map(() =>
      this.random.choice(levels),
    )
    return applyPulseShaping(symbols, pulse, { length, samplesPerSymbol, lead: 0 })
  }

  qam(length: number, samplesPerSymbol: number, pulse = RRC_PULSE, levels = [-1, 1]): TestSignal {
    const [i, q] = [0, 1].map(() => this.generateWaveform(length, samplesPerSymbol, pulse, levels))
    return { i, q, width: (pulse === RECTANGULAR_PULSE ? 2 : 1.35) / samplesPerSymbol }
  }

  ook(length: number, samplesPerSymbol: number): TestSignal {
    return {
      ...createZeroSignal(length),
      i: this.generateWaveform(length, samplesPerSymbol, RECTANGULAR_PULSE, [0, 1]),
      width: 2 / samplesPerSymbol,
    }
  }

  fsk(length: number, samplesPerSymbol: number, index: number, tones = [-1, 1]): TestSignal {
    const frequency = this.generateWaveform(length, samplesPerSymbol, RECTANGULAR_PULSE, tones).map(
      (tone) => (tone * index) / 2 / samplesPerSymbol,
    )
    return { ...modulateFrequency(frequency), width: (index * (tones.length - 1) + 1.3) / samplesPerSymbol }
  }

  /** Pulses of `unit` samples, each followed by one of the gaps. */
  ppm(bits: number, unit: number, gaps: number[]): TestSignal {
    const chips = [
      ...Array.from({ length: bits }, () => [1, ...Array(this.random.choice(gaps)).fill(0)]).flat(),
      1,
    ]
    const signal = createZeroSignal(chips.length * unit)
    return {
      ...signal,
      i: signal.i.map((_, sampleIndex) => chips[Math.floor(sampleIndex / unit)]),
      width: 2 / unit,
    }
  }

  /** A carrier whose frequency is `offset` at each sample. */
  carrier(length: number, width = 0.003, offset: (sampleIndex: number) => number = () => 0): TestSignal {
    return {
      ...modulateFrequency(new Float32Array(length).map((_, sampleIndex) => offset(sampleIndex))),
      width,
    }
  }
}
