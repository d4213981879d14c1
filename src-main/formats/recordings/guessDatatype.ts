// Receiver noise is small against full scale, so the right sample type gives the shortest description of a file's bytes.
import { isDeepStrictEqual } from 'node:util'
import { createMemoryBytes, type Bytes } from '../io/bytes.ts'
import { decodeNumbers, getSampleScale, type NumberType } from '../io/numbers.ts'
import { parseSampleFormat } from './datatypes.ts'

const CANDIDATES = ['cu8', 'ci8', 'ci16_le', 'cf32_le', 'cf64_le', 'ci16_be', 'cu16_le']
const BLOCK_BYTES = 256
const MAX_SINGLE_READ_BYTES = 2 ** 19
const MAX_BLOCKS = 16
const MIN_BLOCKS = 8
/** In bits per byte. Random bytes cost a little over 8 under any type, and float32 samples about 6.6. */
const MIN_SAVING = 0.9
const MIN_FLOAT_COST = 5
/** Other data almost never reads as floats of a plausible size, so those are credited whatever their precision. */
const MAX_PLAUSIBLE_FLOAT_COST = 6.7
const MAX_COST = 9
const LAPLACE_OVERHEAD = Math.log2(2 * Math.E)

/** The bits per byte that a zero-mean Laplace model needs for the block, at the precision of `type`. */
function computeCodeLength(values: Float32Array, type: NumberType): number {
  const { middle } = getSampleScale(type)
  const isFloat = type.kind === 'float'
  let magnitudeSum = 0
  let logSum = 0
  let nonZeroCount = 0
  let usedBits = 0
  for (let index = 0; index < values.length; index++) {
    const magnitude = Math.abs(values[index] - middle)
    magnitudeSum += magnitude
    if (!isFloat) usedBits |= magnitude
    else if (magnitude !== 0) {
      logSum += Math.log2(magnitude)
      nonZeroCount++
    }
  }
  const mean = magnitudeSum / values.length
  if (isFloat && !(mean > 1e-20 && mean < 1e12)) return MAX_COST
  // Converters with fewer bits than the type may leave its lowest bits zero.
  const logStep = isFloat
    ? logSum / nonZeroCount - (type.bytes === 4 ? 23.5 : 52.5)
    : Math.log2(usedBits & -usedBits || 1)
  const share = isFloat ? nonZeroCount / values.length : 1
  return Math.min(
    isFloat ? MAX_PLAUSIBLE_FLOAT_COST : MAX_COST,
    (share * (Math.log2(mean + (isFloat ? 0 : 0.2)) - logStep + LAPLACE_OVERHEAD)) / type.bytes,
  )
}

function computeBlockCosts(blocks: Buffer, type: NumberType): number[] {
  const values = new Float32Array(decodeNumbers(blocks, type))
  const length = BLOCK_BYTES / type.bytes
  return Array.from({ length: values.length / length }, (_, index) =>
    computeCodeLength(values.subarray(index * length, (index + 1) * length), type),
  )
}

/** A type under which the file is far more plausible than under `stated`, if there is one. */
export function findLikelierDatatype(file: Bytes, stated?: NumberType): string | undefined {
  const bytes = file.size <= MAX_SINGLE_READ_BYTES ? createMemoryBytes(file.read(0, file.size)) : file
  const available = Math.floor(bytes.size / BLOCK_BYTES)
  const count = Math.min(MAX_BLOCKS, available)
  const blocks = Array.from({ length: count }, (_, index) =>
    bytes.read(Math.floor((index * available) / count) * BLOCK_BYTES, BLOCK_BYTES),
  ).filter((block) => !block.subarray(16).equals(block.subarray(0, -16)))
  if (blocks.length < MIN_BLOCKS) return undefined
  const joined = Buffer.concat(blocks)
  const statedCosts = stated ? computeBlockCosts(joined, stated) : blocks.map(() => 8)
  // Clipped bursts can look smaller under a wrong type, so the types are compared on their cheapest blocks.
  const getFloorCost = (costs: number[]) => costs.toSorted((a, b) => a - b)[costs.length >> 3]
  if (stated?.kind === 'float' && getFloorCost(statedCosts) < MAX_COST) return undefined
  let best = { datatype: undefined as string | undefined, cost: getFloorCost(statedCosts) - MIN_SAVING }
  for (const datatype of CANDIDATES) {
    const { type } = parseSampleFormat(datatype)
    // The mantissa of a float is as good as random.
    if (isDeepStrictEqual(type, stated) || (type.kind === 'float' && best.cost < MIN_FLOAT_COST)) continue
    const costs = computeBlockCosts(joined, type)
    const betterCount = costs.filter((cost, index) => cost <= statedCosts[index] - MIN_SAVING).length
    const cost = getFloorCost(costs)
    if (betterCount >= blocks.length / 4 && cost < best.cost) best = { datatype, cost }
  }
  return best.datatype
}
