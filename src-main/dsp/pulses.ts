/** A pulse centred on 0, tabulated over time in symbols, so that any number of samples per symbol can use it. */
export interface Pulse {
  /** The pulse is zero beyond this many symbols on either side. */
  reach: number
  table: Float32Array
}

const STEPS_PER_SYMBOL = 512

function tabulate(reach: number, shape: (time: number) => number): Pulse {
  const table = new Float32Array(2 * reach * STEPS_PER_SYMBOL + 2)
  return { reach, table: table.map((_, step) => shape(step / STEPS_PER_SYMBOL - reach)) }
}

export const sinc = (x: number) => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x))

/** Of unit energy; a signal shaped by it is (1 + `rollOff`) symbol rates wide. */
export function createRrcPulse(rollOff: number): Pulse {
  return tabulate(8, (exactTime) => {
    // The formula is 0/0 at two points, and smooth through them.
    const time = Math.abs(Math.abs(4 * rollOff * exactTime) - 1) < 1e-7 ? exactTime + 1e-6 : exactTime
    const cosine = ((4 * rollOff) / Math.PI) * Math.cos(Math.PI * time * (1 + rollOff))
    return ((1 - rollOff) * sinc(time * (1 - rollOff)) + cosine) / (1 - (4 * rollOff * time) ** 2)
  })
}

export function createRaisedCosinePulse(rollOff: number): Pulse {
  return tabulate(8, (time) => {
    const gap = 1 - (2 * rollOff * time) ** 2
    return sinc(time) * (Math.abs(gap) < 1e-7 ? Math.PI / 4 : Math.cos(Math.PI * rollOff * time) / gap)
  })
}

export const createRectangularPulse = (): Pulse => tabulate(1, (time) => (time >= -0.5 && time < 0.5 ? 1 : 0))

/** A rectangle through a Gaussian filter whose 3 dB bandwidth is `bandwidthTime` symbol rates. Its area is 1. */
export function createGaussianPulse(bandwidthTime: number): Pulse {
  const deviation = Math.sqrt(Math.LN2) / (2 * Math.PI * bandwidthTime)
  const slices = Math.max(32, Math.ceil(2 / deviation))
  return tabulate(3, (time) => {
    let sum = 0
    for (let slice = 0.5; slice < slices; slice++) {
      sum += Math.exp(-0.5 * ((time + slice / slices - 0.5) / deviation) ** 2)
    }
    return sum / (slices * deviation * Math.sqrt(2 * Math.PI))
  })
}

/** How many symbols `applyPulseShaping` needs for `length` samples. */
export const getRequiredSymbolCount = (length: number, samplesPerSymbol: number, { reach }: Pulse) =>
  Math.ceil(length / samplesPerSymbol) + 2 * reach + 2

/** Sample n lies at symbol `reach` + `lead` + n / `samplesPerSymbol`, so there is no start-up. `lead` is under 2. */
export function applyPulseShaping(
  symbols: ArrayLike<number>,
  { reach, table }: Pulse,
  { length, samplesPerSymbol, lead }: { length: number; samplesPerSymbol: number; lead: number },
): Float32Array {
  const samples = new Float32Array(length)
  for (let index = 0; index < length; index++) {
    const time = lead + index / samplesPerSymbol
    const first = Math.floor(time)
    const step = Math.floor((time - first) * STEPS_PER_SYMBOL + 0.5)
    let sum = 0
    for (let tap = 0; tap < 2 * reach; tap++) {
      sum += symbols[first + 2 * reach - tap] * table[tap * STEPS_PER_SYMBOL + step]
    }
    samples[index] = sum
  }
  return samples
}

/** At a time in symbols, within the pulse's reach. */
export const evaluatePulse = ({ reach, table }: Pulse, time: number) =>
  table[Math.round((time + reach) * STEPS_PER_SYMBOL)]
