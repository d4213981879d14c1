import type { Box } from './bursts.ts'

/** Covers its view out to whole columns and rows, so it may overhang the recording's ends by half a frame. */
export interface Tile extends Box {
  /** At most the view's; fewer where it is zoomed in beyond what the samples resolve. */
  columns: number
  rows: number
  fftSize: number
  /**
   * The highest power in each pixel, row by row from the highest frequency down. A full-scale tone is 0 dB.
   * NaN where the samples are zero or not numbers.
   */
  db: Float32Array
  /** The share of the samples in view that has been read. Below 1, a short burst may be missing. */
  coverage: number
  /** A contrast that suits this tile. */
  floorDb: number
  peakDb: number
}

/** A time-frequency box, to be rendered at `columns` × `rows` pixels. */
export interface View extends Box {
  columns: number
  rows: number
  /** A power of two from 16 to 65,536. Left out, it suits the zoom. */
  fftSize?: number
}
