import type { Box } from '../../../src-preload/contract/types/bursts.ts'
import type { Random } from '../../common/random.ts'
import { createSignalSource } from '../measurement/channelise.ts'
import { addSignal, shiftFrequency, createZeroSignal } from '../signal.ts'
import type { SampleSource } from '../types.ts'
import type { BurstClass } from './burstClasses.ts'
import { addInterference, applyChannel, applyReceiverImpairments } from './impairments.ts'
import { addNoise } from './multipath.ts'

export interface Reception {
  source: SampleSource
  /** Randomly perturbed, like a detected or manually drawn box. */
  box: Box
  snrDb: number
  /** Null for signals without a symbol clock. */
  symbolRate: number | null
}

/** In symbols, and for signals much wider than their symbol rate in reciprocal bandwidths. */
const MAX_LENGTH = { symbols: 1500, cycles: 2600 }
export const MAX_SNR_DB = 45

/** One burst alone in a short recording. */
export function simulateReception(
  { family, minSymbols, maxCycles = MAX_LENGTH.cycles, minSnrDb, severity }: BurstClass,
  random: Random,
): Reception {
  const emitter = family(random)
  // A remote control next to a cheap receiver: far oversampled, near the centre, and with harmonics in its box.
  const isNearField = severity >= 0.9 && emitter.hasSidelobes && random.bernoulli(0.2)
  const zoom = isNearField ? random.logUniform(1.5, 6) : 1
  const maxSymbols = Math.max(
    2 * minSymbols,
    Math.min(emitter.clocked ? MAX_LENGTH.symbols : Infinity, maxCycles / emitter.bandwidth) / zoom ** 1.5,
  )
  const symbols = random.bernoulli(0.5)
    ? random.uniformRange(0.65, 1) * maxSymbols
    : random.logUniform(minSymbols, maxSymbols)
  const sampling = Math.max(
    emitter.clocked ? 4 : 0,
    zoom * emitter.bandwidth * random.uniformRange(2.5, emitter.hasSidelobes ? 7 : 4),
  )
  // Sampling a square edge between whole samples would add a jitter that no real signal has.
  const samplesPerSymbol = emitter.hasSidelobes && random.bernoulli(0.8) ? Math.ceil(sampling) : sampling
  const [length, bandwidth] = [Math.round(symbols * samplesPerSymbol), emitter.bandwidth / samplesPerSymbol]
  const appliedSeverity = !isNearField && random.bernoulli(0.3) ? 0 : severity
  const impairments = { samplesPerSymbol, bandwidth, severity: appliedSeverity }
  const signal = applyChannel(emitter.send(length, samplesPerSymbol), impairments, random)
  if (appliedSeverity) addInterference(signal, impairments, random)

  const pause = Math.ceil(length * 0.04 + 8 * samplesPerSymbol)
  const centre = random.uniformRange(-0.3, 0.3) * (isNearField ? 0.3 : 1 - 2 * bandwidth)
  const recording = addSignal(
    createZeroSignal(length + 2 * pause),
    shiftFrequency(signal, centre, random.uniformRange(0, 2 * Math.PI)),
    pause,
  )
  const snrDb = minSnrDb + (MAX_SNR_DB - minSnrDb) * random.uniform() ** 1.7
  applyReceiverImpairments(
    addNoise(recording, 10 ** (-snrDb / 10) / bandwidth, random),
    appliedSeverity,
    random,
    isNearField,
  )

  const drawHalfWidth = () =>
    (bandwidth / 2) * random.logUniform(0.9, emitter.hasSidelobes ? 3.5 * zoom : 1.6)
  const overshoot = () => Math.round(pause * random.uniform() ** 2 * random.choice([1, 1, -0.5]))
  const [early, late, half] = [overshoot(), overshoot(), drawHalfWidth()]
  return {
    source: createSignalSource(recording),
    box: {
      sampleStart: pause - early,
      sampleCount: length + early + late,
      lower: Math.max(-0.5, centre - half * random.uniformRange(0.95, 1.1)),
      upper: Math.min(0.5, centre + half * random.uniformRange(0.95, 1.1)),
    },
    snrDb,
    symbolRate: emitter.clocked ? 1 / samplesPerSymbol : null,
  }
}
