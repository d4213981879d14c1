// Real payloads are rarely uniform: they have preambles, idle runs, repeats and line codes.
import type { Random } from '../../common/random.ts'

/** `count` symbols from 0 to `order` − 1. `unscrambled` allows the biased data of links that have no scrambler. */
export function generatePayload(
  count: number,
  order: number,
  random: Random,
  unscrambled: boolean,
): Uint16Array {
  const bias = unscrambled && random.bernoulli(0.3) ? random.uniformRange(0, 0.55) : 0
  const biasedSymbol = random.integer(order)
  const symbols = new Uint16Array(count).map(() =>
    random.bernoulli(bias) ? biasedSymbol : random.integer(order),
  )
  const fill = (start: number, share: number, pattern: number[]) => {
    const end = Math.min(count, start + share * count)
    for (let index = start; index < end; index++) symbols[index] = pattern[index % pattern.length]
  }
  const maxShare = unscrambled ? 0.5 : 0.15
  const packet = random.bernoulli(unscrambled ? 0.25 : 0.05)
    ? Math.ceil(random.logUniform(12, 100) * order)
    : count
  const preambleShare = (random.uniformRange(0, maxShare) * Math.min(packet, count)) / count
  if (random.bernoulli(0.5)) {
    fill(
      0,
      preambleShare,
      order === 2 || random.bernoulli(0.6) ? [0, order - 1] : [biasedSymbol, random.integer(order)],
    )
  }
  if (random.bernoulli(unscrambled ? 0.25 : 0.08)) {
    fill(random.bernoulli(0.5) ? 0 : random.integer(count), preambleShare / 2, [biasedSymbol])
  }
  for (let index = packet; index < count; index++) symbols[index] = symbols[index - packet]
  return symbols
}

const repeatLevel = (level: number, length: number) => new Array<number>(length).fill(level)

/** The chips of a 0 and of a 1. */
function drawLineCode(random: Random, pulsed: boolean): number[][] {
  const long = 2 + random.integer(2)
  const codes = [
    [
      [0, 1],
      [1, 0],
    ],
    [
      [1, ...repeatLevel(0, long)],
      [...repeatLevel(1, long), 0],
    ],
    [
      [1, 0],
      [...repeatLevel(1, long), 0],
    ],
    [
      [0, 0],
      [1, 0],
    ],
    [
      [1, ...repeatLevel(0, long - 1)],
      [1, ...repeatLevel(0, long + random.integer(2 * long))],
    ],
    [
      [1, ...repeatLevel(0, 2 * long)],
      [1, ...repeatLevel(0, 4 * long)],
    ],
  ]
  return codes[random.integer(pulsed ? codes.length : 2)]
}

/** Bits as they are, or as Manchester, pulse-width or pulse-position chips. `pulsed` packets may have gaps. */
export function generateChips(count: number, random: Random, coded: boolean, pulsed: boolean): Uint16Array {
  if (!coded) return generatePayload(count, 2, random, true)
  const code = drawLineCode(random, pulsed)
  const bits = generatePayload(Math.ceil(count / 2), 2, random, true)
  const packet = pulsed && random.bernoulli(0.5) ? 12 + random.integer(60) : Infinity
  const gap = [
    ...repeatLevel(1, random.choice([0, 1, 1, 4, 8])),
    ...repeatLevel(0, Math.ceil(random.logUniform(4, 40))),
  ]
  const coding = Array.from(bits).flatMap((bit, index) => (index % packet === packet - 1 ? gap : code[bit]))
  return Uint16Array.from(coding.slice(0, count))
}
