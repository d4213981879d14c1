import type { WidthCluster } from '../../../src-preload/contract/types/demodulation.ts'
import { WIDTH_TOLERANCE } from './lineCodeDetection.ts'
import type { Run } from './slicer.ts'
import { findCluster } from './widthClusters.ts'

export interface DecodedBits {
  bits: string
  /** The start and the end of each bit, interleaved. */
  spans: number[]
  /** The fraction of the input that obeys the code. */
  validShare: number
}

export const decodeNrz = (channelBits: string, edges: number[]): DecodedBits => ({
  bits: channelBits,
  spans: edges.slice(1).flatMap((end, index) => [edges[index], end]),
  validShare: 1,
})

/** 0 or 1: the offset from `from` of the first cell. Two equal symbols always straddle a cell boundary. */
export function findManchesterPhase(channelBits: string, from = 0): number {
  for (let index = from; index + 1 < channelBits.length; index++)
    if (channelBits[index] === channelBits[index + 1]) return (index + 1 - from) % 2
  return 0
}

/**
 * As in IEEE 802.3, 01 is a one. In the differential code, as in IEEE 802.5, a cell that starts without a transition
 * is a one, and the first cell is only the reference. After a code violation the decoder resynchronises.
 */
export function decodeManchester(channelBits: string, edges: number[], isDifferential: boolean): DecodedBits {
  const spans: number[] = []
  let [bits, cellCount] = ['', 0]
  for (let index = findManchesterPhase(channelBits); index + 1 < channelBits.length;) {
    if (channelBits[index] === channelBits[index + 1]) {
      index += 1 + findManchesterPhase(channelBits, index + 1)
      continue
    }
    if (!isDifferential || cellCount > 0) {
      const isOne = isDifferential
        ? channelBits[index] === channelBits[index - 1]
        : channelBits[index] === '0'
      bits += isOne ? '1' : '0'
      spans.push(edges[index], edges[index + 2])
    }
    cellCount++
    index += 2
  }
  return { bits, spans, validShare: cellCount / Math.max(1, channelBits.length >> 1) }
}

/** PWM (`inPulses`) or PPM: the longer of two widths is a one. Other widths are sync marks, and give no bit. */
export function decodeWidths(runs: Run[], widths: WidthCluster[], inPulses: boolean): DecodedBits {
  const spans: number[] = []
  let [bits, candidateCount] = ['', 0]
  runs.forEach((run, index) => {
    if (run.high !== inPulses) return
    candidateCount++
    const bit = findCluster(widths, run.width, WIDTH_TOLERANCE)
    if (bit < 0) return
    const [first, last] = inPulses ? [run, runs[index + 1] ?? run] : [runs[index - 1] ?? run, run]
    bits += bit
    spans.push(first.start, last.start + last.width)
  })
  return { bits, spans, validShare: bits.length / Math.max(1, candidateCount) }
}

/** A cell of `period` that starts with a pulse is a one. */
export function decodeRz(runs: Run[], period: number): DecodedBits {
  const starts = runs.filter(({ high }) => high).map(({ start }) => start)
  const spans: number[] = []
  let [bits, validCount] = ['', 0]
  starts.forEach((start, index) => {
    const length = (starts[index + 1] ?? start + period) - start
    const cellCount = Math.max(1, Math.round(length / period))
    if (Math.abs(length / period - cellCount) < 0.25) validCount++
    bits += '1'.padEnd(cellCount, '0')
    for (let cell = 0; cell < cellCount; cell++)
      spans.push(start + (cell * length) / cellCount, start + ((cell + 1) * length) / cellCount)
  })
  return { bits, spans, validShare: validCount / Math.max(1, starts.length) }
}
