import { closeSync, openSync, readSync } from 'node:fs'
import { selectMatrixRows } from './rows.ts'

/** Frames are contiguous float32, each planar: all I values, then all Q values. */
export interface FrameSource {
  readonly frameLength: number
  /** The frames at these indices, in this order. */
  read(indices: ArrayLike<number>): Float32Array
}

/** Per-frame metadata of a dataset, one column per attribute. */
export interface FrameIndex {
  classes: string[]
  /** An index into `classes`, or UNLABELLED. */
  label: Int32Array
  /** In dB, or NaN. */
  snr: Float32Array
  /** Frames of one group come from one transmission and stay on one side of a held-out split, or GUARD_GROUP. */
  group: Int32Array
}

export const UNLABELLED = -1
/** The group of a frame that overlaps two groups, and that a held-out split therefore leaves out. */
export const GUARD_GROUP = -1

/** A serializable descriptor of a frame file, for IPC. */
export interface FrameFile {
  path: string
  /** SHA-256 of the file. */
  hash: string
  count: number
  frameLength: number
}

export function createMemoryFrameSource(values: Float32Array, frameLength: number): FrameSource {
  return { frameLength, read: (indices) => selectMatrixRows(values, 2 * frameLength, indices) }
}

/** Reads by offset, so memory use does not depend on the file size. */
export function createFileFrameSource({
  path,
  frameLength,
}: Pick<FrameFile, 'path' | 'frameLength'>): FrameSource {
  const frameBytes = 2 * frameLength * Float32Array.BYTES_PER_ELEMENT
  return {
    frameLength,
    read(indices) {
      const frames = new Float32Array(indices.length * 2 * frameLength)
      const file = openSync(path, 'r')
      try {
        for (let start = 0, end = 1; start < indices.length; start = end++) {
          while (end < indices.length && indices[end] === indices[end - 1] + 1) end++
          const bytes = (end - start) * frameBytes
          if (readSync(file, frames, start * frameBytes, bytes, indices[start] * frameBytes) < bytes) {
            throw new Error(`The frame file ${path} is shorter than its dataset. Import the dataset again.`)
          }
        }
      } finally {
        closeSync(file)
      }
      return frames
    },
  }
}

/** 0, 1, …, `count` − 1. */
export function range(count: number): Int32Array {
  return new Int32Array(count).map((_, index) => index)
}
