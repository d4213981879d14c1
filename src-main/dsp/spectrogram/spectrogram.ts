import type { Tile, View } from '../../../src-preload/contract/types/spectrogram.ts'
import { quantile } from '../../common/statistics.ts'
import type { SampleSource } from '../types.ts'
import { computeTileLayout, type TileLayout } from './layout.ts'
import { branchlessMax, computeMaxHold } from './stft.ts'

const MAX_TILE_SAMPLES = 2 ** 24
const MAX_CACHED_VALUES = 2 ** 25
const DECIBELS = 10 / Math.LN10
const MIN_RANGE_DB = 20
const MAX_RANGE_DB = 90

/** The highest power in each row over some frames, of which the first `done` have been read. */
interface Strip {
  first: number
  count: number
  done: number
  peaks: Float32Array
}

/** A max-hold spectrogram of a recording of any size, with an LRU cache of strips. */
export class Spectrogram {
  private readonly strips = new Map<string, Strip>()
  private keptValues = 0
  private readonly source: SampleSource
  private readonly budget: number

  /** `budget` is the most samples that one tile reads, unless a frame for each column takes more. */
  constructor(source: SampleSource, budget = MAX_TILE_SAMPLES) {
    this.source = source
    this.budget = budget
  }

  /** Reads an equal fraction of every column. Call it again until the tile's `coverage` is 1. */
  renderTile(view: View): Tile {
    const layout = computeTileLayout(view, this.source.samples)
    const { size, span, stripsInColumn, firstColumn, binsInRow, firstRow, rows } = layout
    const columns = Array.from({ length: layout.columns }, (_, index) =>
      this.getColumnStrips(layout, firstColumn + index),
    )
    const unfinished = columns.filter((strips) => strips.some(({ done, count }) => done < count))
    const share = Math.ceil((2 * this.budget) / size / unfinished.length)
    for (const strips of unfinished) this.fillStrips(strips, share, layout)
    const total = (key: 'done' | 'count') => columns.flat().reduce((sum, strip) => sum + strip[key], 0)
    const db = renderDecibels(columns, layout)
    this.evictStrips()
    const columnSamples = (stripsInColumn * span * size) / 2
    return {
      sampleStart: firstColumn * columnSamples - size / 4,
      sampleCount: columns.length * columnSamples,
      lower: (firstRow * binsInRow - 0.5) / size - 0.5,
      upper: ((firstRow + rows) * binsInRow - 0.5) / size - 0.5,
      columns: columns.length,
      rows,
      fftSize: size,
      db,
      coverage: total('done') / total('count'),
      ...computeContrast(db),
    }
  }

  private getColumnStrips({ size, frames, span, stripsInColumn, kept }: TileLayout, column: number): Strip[] {
    const strips: Strip[] = []
    const end = Math.min(frames, (column + 1) * stripsInColumn * span)
    for (let first = column * stripsInColumn * span; first < end; first += span) {
      const key = `${size} ${kept.binsInRow} ${kept.first} ${kept.rows} ${span} ${first}`
      const cached = this.strips.get(key)
      const strip = cached ?? {
        first,
        count: Math.min(span, end - first),
        done: 0,
        peaks: new Float32Array(kept.rows),
      }
      if (cached) this.strips.delete(key)
      else this.keptValues += kept.rows
      this.strips.set(key, strip)
      strips.push(strip)
    }
    return strips
  }

  private fillStrips(strips: Strip[], frames: number, { size, kept }: TileLayout): void {
    const shift = Math.log2(kept.binsInRow)
    for (const strip of strips) {
      const count = Math.min(frames, strip.count - strip.done)
      if (count === 0) continue
      const bins = computeMaxHold(this.source, { size, first: strip.first + strip.done, count })
      maxPool(strip.peaks, bins, kept.first << shift, shift)
      strip.done += count
      frames -= count
    }
  }

  private evictStrips(): void {
    for (const [key, { peaks }] of this.strips) {
      if (this.keptValues <= MAX_CACHED_VALUES) return
      this.strips.delete(key)
      this.keptValues -= peaks.length
    }
  }
}

/** Raises each of `peaks` to the highest of its 2^`shift` values in `finer`, which start at `first`. */
function maxPool(peaks: Float32Array, finer: Float32Array, first: number, shift: number): void {
  for (let index = 0; index < peaks.length << shift; index++)
    peaks[index >> shift] = branchlessMax(peaks[index >> shift], finer[first + index])
}

function renderDecibels(columns: Strip[][], { binsInRow, firstRow, rows, kept }: TileLayout): Float32Array {
  const db = new Float32Array(rows * columns.length)
  const peaks = new Float32Array(rows)
  const pooled = binsInRow / kept.binsInRow
  columns.forEach((strips, column) => {
    peaks.fill(0)
    for (const strip of strips)
      if (strip.done) maxPool(peaks, strip.peaks, firstRow * pooled - kept.first, Math.log2(pooled))
    for (let row = 0; row < rows; row++) {
      const peak = peaks[row]
      db[(rows - 1 - row) * columns.length + column] =
        peak > 0 && peak < Infinity ? DECIBELS * Math.log(peak) : NaN
    }
  })
  return db
}

/** From just under the noise to the strongest pixel. */
function computeContrast(db: Float32Array): Pick<Tile, 'floorDb' | 'peakDb'> {
  const levels: number[] = []
  let highest = -Infinity
  for (let index = 0; index < db.length; index++) if (db[index] > highest) highest = db[index]
  for (let index = 0; index < db.length; index += Math.max(1, db.length / 4093))
    levels.push(db[Math.floor(index)])
  const ascending = Float32Array.from(levels.filter(Number.isFinite)).sort()
  if (highest === -Infinity) return { floorDb: -MAX_RANGE_DB, peakDb: 0 }
  const floorDb = Math.max(highest - MAX_RANGE_DB, ascending.length ? quantile(ascending, 0.2) : -Infinity)
  return { floorDb, peakDb: Math.max(highest, floorDb + MIN_RANGE_DB) }
}
