import { createPamLevels, createRealPoints, createQamPoints } from '../../constellations.ts'
import { computeInverseFft } from '../../fourier.ts'
import { resample } from '../../resample.ts'
import { addSignal, createZeroSignal, sliceSignal } from '../../signal.ts'
import type { EmitterFactory } from './emitter.ts'

const OVERSAMPLING = 2

/** From 12 to about 900 carriers, with a cyclic prefix and, in some, pilots, an empty centre and a training symbol. */
export const createOfdmEmitter: EmitterFactory = (random) => {
  const size = random.choice([16, 32, 64, 64, 64, 64, 128, 128, 256, 256, 512, 1024])
  const half = Math.floor((size * random.uniformRange(0.55, 0.94)) / 2)
  const useful = OVERSAMPLING * size
  const prefix = useful / random.choice(size > 32 ? [4, 4, 4, 8, 8, 16] : [4])
  const points = random.choice([
    createRealPoints(createPamLevels(2)),
    createQamPoints(2),
    createQamPoints(2),
    createQamPoints(4),
    createQamPoints(8),
  ])
  const level = Math.sqrt(points.reduce((sum, [i, q]) => sum + i * i + q * q, 0) / points.length)
  const [pilotSpacing, emptyCentre] = [random.choice([0, 0, 6, 8, 12, 14]), random.bernoulli(0.7)]
  const scrambled = random.bernoulli(0.6)
  const pilots = Array.from({ length: size }, () => random.choice([-level, level]))

  function generateSymbol(everyOther: boolean) {
    const spectrum = createZeroSignal(useful)
    const polarity = scrambled ? random.choice([-1, 1]) : 1
    for (let carrier = -half; carrier <= half; carrier++) {
      if ((carrier === 0 && emptyCentre) || (everyOther && carrier % 2)) continue
      const isPilot = (carrier + half) % pilotSpacing === 3
      const bin = (carrier + useful) % useful
      ;[spectrum.i[bin], spectrum.q[bin]] = isPilot
        ? [polarity * pilots[carrier + half], 0]
        : random.choice(points)
    }
    return computeInverseFft(spectrum)
  }

  return {
    bandwidth: 1,
    hasSidelobes: false,
    clocked: false,
    send(length, samplesPerSymbol) {
      const step = useful / ((2 * half + 1) * samplesPerSymbol)
      const signal = createZeroSignal(Math.ceil(length * step) + 1)
      for (let start = 0; start < signal.i.length; start += prefix + useful) {
        const body = generateSymbol(start === 0 && random.bernoulli(0.3))
        addSignal(addSignal(signal, sliceSignal(body, useful - prefix, useful), start), body, start + prefix)
      }
      return resample(signal, 0, step, length)
    },
  }
}
