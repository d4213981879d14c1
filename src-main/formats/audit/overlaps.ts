import { OffsetUnionFind } from './offsetUnionFind.ts'
import { forEachFrame, type FrameBatch, type FrameRange } from './types.ts'

/** The shortest overlap that is found is one sample more. */
const WINDOW = 15
const BASE = 0x01000193
/** So that a common pattern cannot make the search quadratic. */
const MAX_EQUAL_HASHES = 4
const WHOLE_FRAME = -1
/** Fine enough to see the noise on a strong carrier, and far coarser than float32's rounding. */
const KEY_STEPS = 4096
/** In steps: the most that rounding at another gain can move a contrast. */
const ROUNDING_MARGIN = 0.002

/** A norm that differs by quadrant, and has no cancelling terms that would magnify rounding error. */
const computeAsymmetricNorm = (i: number, q: number) =>
  Math.abs(i) + 0.414 * i + 0.618 * Math.abs(q) + 0.236 * q

/**
 * Finds frames that share samples, at any shift and gain, in linear time. Where two frames overlap, one
 * begins within the other. So the beginning of each frame is indexed by a hash, and then every position
 * of every frame is looked up. Each hit is confirmed on the samples.
 */
export class OverlapSearch {
  private readonly contrasts: Float64Array
  private readonly keys: Int32Array
  /** Open addressing; a slot holds a hash, a second hash, the frame + 1 and the position in it. */
  private readonly table: Int32Array
  /** A bit for each hash. Nearly every look-up misses, and this is small enough to stay in cache. */
  private readonly filter: Int32Array
  private readonly slotShift: number
  private readonly window: number
  /** Slots left for alternative keys. About one frame in 17 needs one. */
  private spareSlots: number
  private readonly frames: FrameRange
  private readonly count: number

  constructor(frames: FrameRange, count: number) {
    this.frames = frames
    this.count = count
    this.contrasts = new Float64Array(frames.frameLength - 1)
    this.keys = new Int32Array(this.contrasts.length)
    this.window = Math.min(WINDOW, this.keys.length)
    const slotBits = Math.ceil(Math.log2(1.5 * count + 16))
    this.spareSlots = count / 4 + 8
    this.slotShift = 32 - slotBits
    this.table = new Int32Array(4 * 2 ** slotBits)
    this.filter = new Int32Array(2 ** slotBits)
  }

  /** Call this for every frame before `findOverlaps`. */
  indexFrame(frame: Float32Array, index: number): void {
    const { contrasts, keys, window } = this
    this.computeKeys(frame)
    // Silent and constant intervals collide by chance, so the first window with enough transitions is the frame's key.
    let position = WHOLE_FRAME
    for (let end = 1, transitionCount = 0; end < keys.length && position < 0; end++) {
      if (keys[end] !== keys[end - 1]) transitionCount++
      if (end >= window && keys[end - window + 1] !== keys[end - window]) transitionCount--
      if (end >= window - 1 && transitionCount >= 0.7 * window) position = end - window + 1
    }
    this.insertEntry(index, position)
    if (position === WHOLE_FRAME) return
    // At another gain, a contrast near a quantisation boundary may round the other way, so both keys are indexed.
    for (let keyIndex = position; keyIndex < position + window; keyIndex++) {
      const [below, above] = [
        Math.floor(contrasts[keyIndex] - ROUNDING_MARGIN),
        Math.floor(contrasts[keyIndex] + ROUNDING_MARGIN),
      ]
      if (!(below < above)) continue
      keys[keyIndex] = below + above - keys[keyIndex]
      if (this.spareSlots-- > 0) this.insertEntry(index, position)
      keys[keyIndex] = contrasts[keyIndex]
    }
  }

  private insertEntry(index: number, position: number): void {
    const { table } = this
    const hash = this.computeHash(position, BASE)
    const check = this.computeHash(position, BASE + 2)
    let slot = this.getSlot(hash)
    for (let equalCount = 0; table[slot + 2]; slot = (slot + 4) % table.length) {
      if (table[slot] === hash && table[slot + 1] === check && ++equalCount === MAX_EQUAL_HASHES) return
    }
    table.set([hash, check, index + 1, position], slot)
    this.filter[this.getSlot(hash) / 4] |= 1 << (hash >>> 8)
  }

  findOverlaps(report: (fraction: number) => void): OffsetUnionFind {
    const { keys, window, filter, slotShift } = this
    const chains = new OffsetUnionFind(this.count)
    let outgoingFactor = 1
    for (let step = 0; step < window; step++) outgoingFactor = Math.imul(outgoingFactor, BASE)
    forEachFrame(this.frames, this.count, report, (frame, index, batch) => {
      this.computeKeys(frame)
      let hash = 0
      let frameHash = 0
      for (let end = 0; end < keys.length; end++) {
        frameHash = (Math.imul(frameHash, BASE) + keys[end]) | 0
        hash =
          (Math.imul(hash, BASE) +
            keys[end] -
            (end < window ? 0 : Math.imul(keys[end - window], outgoingFactor))) |
          0
        if (end >= window - 1 && filter[Math.imul(hash, 0x9e3779b1) >>> slotShift] & (1 << (hash >>> 8))) {
          this.linkMatches(hash, end - window + 1, { frame, index, batch }, chains)
        }
      }
      this.linkMatches(frameHash, WHOLE_FRAME, { frame, index, batch }, chains)
    })
    return chains
  }

  private linkMatches(
    hash: number,
    position: number,
    { frame, index, batch }: { frame: Float32Array; index: number; batch: FrameBatch },
    chains: OffsetUnionFind,
  ): void {
    const { table } = this
    for (let slot = this.getSlot(hash); table[slot + 2]; slot = (slot + 4) % table.length) {
      const other = table[slot + 2] - 1
      if (table[slot] !== hash || chains.findRoot(other) === chains.findRoot(index)) continue
      if (table[slot + 1] !== this.computeHash(position, BASE + 2)) continue
      const shift = position - table[slot + 3]
      const offset = (other - batch.start) * frame.length
      const inBatch = offset >= 0 && offset < batch.values.length
      const values = inBatch
        ? batch.values.subarray(offset, offset + frame.length)
        : this.frames.read(other, 1)
      if (sharesSamples(frame, values, shift)) chains.union(index, other, shift)
    }
  }

  /** The contrast of neighbouring samples does not depend on gain. */
  private computeKeys(frame: Float32Array): void {
    const { contrasts, keys } = this
    const length = frame.length / 2
    let previous = computeAsymmetricNorm(frame[0], frame[length])
    for (let index = 1; index < length; index++) {
      const size = computeAsymmetricNorm(frame[index], frame[length + index])
      // The offset keeps it positive, and keeps the simple ratios of quantised samples off the edge of a step.
      const contrast = KEY_STEPS + 0.37 + (KEY_STEPS * (size - previous)) / (size + previous + 1e-300)
      keys[index - 1] = contrasts[index - 1] = contrast
      previous = size
    }
  }

  private computeHash(position: number, base: number): number {
    const [start, end] = position === WHOLE_FRAME ? [0, this.keys.length] : [position, position + this.window]
    let hash = 0
    for (let index = start; index < end; index++) hash = (Math.imul(hash, base) + this.keys[index]) | 0
    return hash
  }

  private getSlot(hash: number): number {
    return 4 * (Math.imul(hash, 0x9e3779b1) >>> this.slotShift)
  }
}

/** Whether `later`, starting `shift` samples into `earlier`, equals it up to a positive gain. */
function sharesSamples(earlier: Float32Array, later: Float32Array, shift: number): boolean {
  const length = earlier.length / 2
  let [product, earlierEnergy, laterEnergy] = [0, 0, 0]
  for (const part of [0, length]) {
    for (let index = part + Math.max(0, shift); index < part + Math.min(length, length + shift); index++) {
      product += earlier[index] * later[index - shift]
      earlierEnergy += earlier[index] ** 2
      laterEnergy += later[index - shift] ** 2
    }
  }
  return product > 0 && product ** 2 > (1 - 1e-9) * earlierEnergy * laterEnergy
}
