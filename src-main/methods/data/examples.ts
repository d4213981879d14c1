import { createHash } from 'node:crypto'
import { createMemoryFrameSource, range, type FrameSource } from '../../common/frames.ts'
import { Random } from '../../common/random.ts'
import { concatFloat32, groupIndicesByLabel, splitRows } from '../../common/rows.ts'
import { normaliseFrame, type Normalisation } from './frameOps.ts'

export interface FeatureExtractor {
  size: number
  extract(frames: Float32Array, frameLength: number): Float32Array
}

/** Labelled frames that are read, normalised, only when asked for. */
export class Examples {
  private readonly source: FrameSource
  private readonly positions: Int32Array
  readonly labels: Int32Array
  readonly normalisation: Normalisation
  /** Frames of one group come from one transmission. */
  readonly groups: Int32Array

  constructor(
    source: FrameSource,
    positions: Int32Array,
    labels: Int32Array,
    normalisation: Normalisation,
    groups: Int32Array = range(labels.length),
  ) {
    this.source = source
    this.positions = positions
    this.labels = labels
    this.normalisation = normalisation
    this.groups = groups
  }

  static inMemory(
    frames: Float32Array,
    frameLength: number,
    labels: Int32Array,
    normalisation: Normalisation,
    groups?: Int32Array,
  ) {
    return new Examples(
      createMemoryFrameSource(frames, frameLength),
      range(labels.length),
      labels,
      normalisation,
      groups,
    )
  }

  get hasExtractedFeatures(): boolean {
    return this.normalisation === 'digest'
  }

  /** In the form that a backbone trains on. */
  toBackboneInputs({ featureExtractor }: { featureExtractor?: FeatureExtractor }): Examples {
    if (!featureExtractor || this.hasExtractedFeatures) return this
    const parts = splitIntoFrameChunks(range(this.count), this.frameLength).map((rows) =>
      featureExtractor.extract(this.readRaw(rows), this.frameLength),
    )
    return Examples.inMemory(
      concatFloat32(parts),
      featureExtractor.size / 2,
      this.labels,
      'digest',
      this.groups,
    )
  }

  get count(): number {
    return this.labels.length
  }

  get frameLength(): number {
    return this.source.frameLength
  }

  /** As stored, with their own amplitude and defects. */
  readRaw(rows: ArrayLike<number> = range(this.count)): Float32Array {
    return this.source.read(Int32Array.from(rows).map((row) => this.positions[row]))
  }

  read(rows?: ArrayLike<number>): Float32Array {
    const frames = this.readRaw(rows)
    for (const frame of splitRows(frames, 2 * this.frameLength)) normaliseFrame(frame, this.normalisation)
    return frames
  }

  subset(rows: ArrayLike<number>): Examples {
    const pick = (column: Int32Array) => Int32Array.from(rows).map((row) => column[row])
    return new Examples(
      this.source,
      pick(this.positions),
      pick(this.labels),
      this.normalisation,
      pick(this.groups),
    )
  }

  /** With `first` added to every label. */
  offsetLabels(first: number): Examples {
    return new Examples(
      this.source,
      this.positions,
      this.labels.map((label) => first + label),
      this.normalisation,
      this.groups,
    )
  }

  filterByClass(label: number): Examples {
    return this.subset(range(this.count).filter((row) => this.labels[row] === label))
  }

  /** At most `limit` frames of each class, the same ones on every call. */
  sample(limit: number): Examples {
    const classCount = this.labels.reduce((count, label) => Math.max(count, label + 1), 0)
    const kept = groupIndicesByLabel(this.labels, classCount).flatMap((rows) =>
      new Random('sample', rows.length).shuffle(rows).slice(0, limit),
    )
    return this.subset(Int32Array.from(kept).sort())
  }

  concat(other: Examples): Examples {
    const read = (rows: ArrayLike<number>) =>
      concatFloat32(
        Array.from(rows, (row) =>
          row < this.count ? this.readRaw([row]) : other.readRaw([row - this.count]),
        ),
      )
    const firstFree = this.groups.reduce((most, group) => Math.max(most, group + 1), 0)
    const labels = Int32Array.from([...this.labels, ...other.labels])
    return new Examples(
      { frameLength: this.frameLength, read },
      range(labels.length),
      labels,
      this.normalisation,
      Int32Array.from([...this.groups, ...other.groups.map((group) => group + firstFree)]),
    )
  }

  /** A content hash of the frames, used in the cache keys of networks trained on them. */
  computeHash(): string {
    const hash = createHash('sha256').update(`${this.normalisation} ${this.frameLength}`)
    for (const rows of splitIntoFrameChunks(range(this.count), this.frameLength))
      hash.update(this.readRaw(rows))
    return hash.digest('hex')
  }

  /** The rows of each step's batch. Every epoch is a fresh shuffle, and any step can be asked for. */
  createBatchSampler(batchSize: number, seed: number): (step: number) => Int32Array {
    let shuffled = { epoch: -1, order: range(0) }
    return (step) =>
      new Int32Array(batchSize).map((_, index) => {
        const position = step * batchSize + index
        const epoch = Math.floor(position / this.count)
        if (shuffled.epoch !== epoch) {
          shuffled = { epoch, order: new Random(seed, 'epoch', epoch).shuffle(range(this.count)) }
        }
        return shuffled.order[position % this.count]
      })
  }
}

const CHUNK_SAMPLES = 2 ** 19

/** Splits `rows` into chunks of about CHUNK_SAMPLES samples, to bound memory. */
export function splitIntoFrameChunks(rows: Int32Array, frameLength: number): Int32Array[] {
  const size = Math.ceil(CHUNK_SAMPLES / frameLength)
  return Array.from({ length: Math.ceil(rows.length / size) }, (_, index) =>
    rows.subarray(index * size, (index + 1) * size),
  )
}

export function oneHot(labels: ArrayLike<number>, classCount: number): Float32Array {
  const rows = new Float32Array(labels.length * classCount)
  for (let row = 0; row < labels.length; row++) rows[row * classCount + labels[row]] = 1
  return rows
}

/** Gives each frame without a group a unique group id. */
export function assignMissingGroups(given: Int32Array | undefined, count: number): Int32Array {
  const firstFree = given?.reduce((most, group) => Math.max(most, group + 1), 0) ?? 0
  return range(count).map((row) => (given && given[row] >= 0 ? given[row] : firstFree + row))
}
