import { Random } from '../../src-main/common/random.ts'
import { demodulateBurst } from '../../src-main/dsp/demodulation/demodulate.ts'
import type { Modulation } from '../../src-preload/contract/types/demodulation.ts'
import { createNoisyBurst } from './signals.ts'

const GUARD_BITS = 96
const MAX_OFFSET_BITS = 90

/** The Gaussian tail probability, by Craig's integral. */
function computeQ(x: number): number {
  let total = 0
  for (let step = 0.5; step < 200; step++)
    total += Math.exp(-(x * x) / (2 * Math.sin((step * Math.PI) / 400) ** 2))
  return total / 400
}

/** In white noise, with Gray coding; non-coherent for OOK and orthogonal FSK. */
export function computeTheoreticalBer(modulation: Modulation, ebN0Db: number): number {
  const ebN0 = 10 ** (ebN0Db / 10)
  const esN0 = 2 * ebN0
  return {
    OOK: 0.5 * Math.exp(-ebN0 / 2) + 0.5 * computeQ(Math.sqrt(ebN0)),
    '2FSK': 0.5 * Math.exp(-ebN0 / 2),
    '4FSK': (2 / 3) * (1.5 * Math.exp(-esN0 / 2) - Math.exp((-2 * esN0) / 3) + 0.25 * Math.exp(-0.75 * esN0)),
    BPSK: computeQ(Math.sqrt(2 * ebN0)),
    QPSK: computeQ(Math.sqrt(2 * ebN0)),
    '8PSK': (2 / 3) * computeQ(Math.sqrt(6 * ebN0) * Math.sin(Math.PI / 8)),
  }[modulation]
}

/** The Eb/N0 at which theory gives `ber`. */
export function findTheoreticalEbN0Db(modulation: Modulation, ber: number): number {
  let [low, high] = [-20, 30]
  while (high - low > 0.01) {
    const middle = (low + high) / 2
    if (computeTheoreticalBer(modulation, middle) > ber) low = middle
    else high = middle
  }
  return low
}

/**
 * Blind: the demodulator gets only the box. One offset and one of its phase readings must serve the whole burst, so
 * a clock or carrier slip counts in full. Bits that it does not deliver count as half wrong.
 */
export function measureBer(
  modulation: Modulation,
  ebN0Db: number,
  seed: number,
  symbolCount: number,
): number {
  const { source, box, bits } = createNoisyBurst(
    new Random(seed, modulation),
    modulation,
    symbolCount,
    ebN0Db,
  )
  const result = demodulateBurst(source, box)
  const [packet] = result.packets.toSorted((a, b) => b.sampleCount - a.sampleCount)
  if (result.modulation !== modulation || !packet) return 0.5
  const rotations = packet.alternatives
    .filter(({ name }) => name.startsWith('Rotated'))
    .map((reading) => reading.bits)
  const countErrors = (received: string, offset: number, end: number) => {
    let errorCount = 0
    for (let index = GUARD_BITS; index < end; index++)
      errorCount +=
        received[index + offset] === undefined ? 0.5 : Number(received[index + offset] !== bits[index])
    return errorCount
  }
  const [{ received, offset }] = [packet.channelBits, ...rotations]
    .flatMap((received) =>
      Array.from({ length: 2 * MAX_OFFSET_BITS + 1 }, (_, index) => {
        const offset = index - MAX_OFFSET_BITS
        return { received, offset, errorCount: countErrors(received, offset, 3 * GUARD_BITS) }
      }),
    )
    .sort((a, b) => a.errorCount - b.errorCount)
  return countErrors(received, offset, bits.length - GUARD_BITS) / (bits.length - 2 * GUARD_BITS)
}
