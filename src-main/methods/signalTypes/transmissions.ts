// A detector may give one transmission several boxes: its repeats, a lead-in, its sidelobes and its harmonics.
import type { Box } from '../../../src-preload/contract/types/bursts.ts'
import { getBoxEnd } from '../../../src-preload/shared/tuning.ts'
import { listWidthModes } from './features.ts'
import type { Observation } from './observation.ts'
import { computeWidthDifference } from './terms.ts'

export interface Transmission {
  /** The boxes that it is measured on, in order of time. */
  parts: Observation[]
  /** Other boxes that hold some of it. */
  fragments: Observation[]
}

/** As logarithms of power ratios: about 6 dB and 13 dB. */
const [MAX_POWER_DIFFERENCE, MIN_SPURIOUS_SUPPRESSION] = [1.4, 3]
const MAX_TIMING_DIFFERENCE = 0.06
const MAX_BANDWIDTH_DIFFERENCE = 0.15
/** The longest pause within a transmission: in durations of the shorter box, and in seconds. */
const MAX_PAUSE = { durations: 20, seconds: 0.25 }
/** A fragment is shorter than this fraction of its packet, and no farther from it. */
const FRAGMENT_FRACTION = 0.3
/** In cycles per sample. */
const MIN_ENCLOSING_BANDWIDTH = 0.5
/** Bounds the work for one box: it is compared with this many on either side, in order of time. */
const NEIGHBOUR_COUNT = 32

/** Negative for a pause. */
const measureTimeOverlap = (a: Box, b: Box) =>
  Math.min(getBoxEnd(a), getBoxEnd(b)) - Math.max(a.sampleStart, b.sampleStart)

const isSameBand = (a: Box, b: Box) =>
  Math.min(a.upper, b.upper) - Math.max(a.lower, b.lower) > Math.min(a.upper - a.lower, b.upper - b.lower) / 2

function hasSameTiming(a: Observation, b: Observation): boolean {
  if (a.keying === 'none' || b.keying === 'none') return false
  const [first, second] = [a, b].map(({ demodulation }) =>
    listWidthModes(demodulation.pulseAnalysis?.periods ?? [], 0),
  )
  return computeWidthDifference(first, second) < MAX_TIMING_DIFFERENCE
}

function isRepeat(a: Observation, b: Observation, sampleRate: number | null): boolean {
  const pause = -measureTimeOverlap(a.box, b.box)
  const shorter = Math.min(a.box.sampleCount, b.box.sampleCount)
  if (
    pause < -shorter / 2 ||
    pause > Math.min(MAX_PAUSE.durations * shorter, MAX_PAUSE.seconds * (sampleRate ?? Infinity))
  )
    return false
  if (
    a.keying !== b.keying ||
    !isSameBand(a.box, b.box) ||
    Math.abs(a.power - b.power) > MAX_POWER_DIFFERENCE
  )
    return false
  return a.keying === 'none'
    ? a.label === b.label &&
        Math.abs(Math.log(a.measurements.bandwidth / b.measurements.bandwidth)) < MAX_BANDWIDTH_DIFFERENCE
    : hasSameTiming(a, b)
}

/** How `other` relates to `main`, which is the more significant box. */
function classifyRelation(main: Observation, other: Observation, sampleRate: number | null) {
  const overlap = measureTimeOverlap(main.box, other.box)
  const suppression = main.power - other.power
  const isInBand = isSameBand(main.box, other.box)
  if (overlap > Math.min(main.box.sampleCount, other.box.sampleCount) / 2) {
    // A wide box around a packet, such as a gain step gives, holds that packet and no other signal.
    const isEnclosing =
      other.box.upper - other.box.lower > MIN_ENCLOSING_BANDWIDTH && overlap > 0.9 * main.box.sampleCount
    if (isEnclosing && isInBand && main.hasPackets && !other.isDigital) return 'fragment'
    // A harmonic, an image or splatter has the timing of its source, or lasts no longer and has no content of its own.
    const isCopy = hasSameTiming(main, other)
    if (isCopy && suppression < MIN_SPURIOUS_SUPPRESSION) return isInBand ? 'fragment' : null
    const isSimultaneous = overlap > 0.9 * other.box.sampleCount && main.keying !== 'none'
    const hasOwnContent = other.isDigital
    if (isCopy || (isSimultaneous && !hasOwnContent && suppression > MIN_SPURIOUS_SUPPRESSION))
      return 'spurious'
    return isInBand &&
      !hasOwnContent &&
      other.verdict !== 'noise' &&
      Math.abs(suppression) < MAX_POWER_DIFFERENCE
      ? 'fragment'
      : null
  }
  if (other.isSignal && isRepeat(main, other, sampleRate)) return 'repeat'
  const maxLength = FRAGMENT_FRACTION * main.box.sampleCount
  const isAdjacent = isInBand && -overlap < maxLength && Math.abs(suppression) < MAX_POWER_DIFFERENCE
  return isAdjacent && !other.hasPackets && other.verdict !== 'noise' && other.box.sampleCount < maxLength
    ? 'fragment'
    : null
}

/** A box that is in no transmission is clutter. */
export function findTransmissions(observations: Observation[], sampleRate: number | null): Transmission[] {
  const byTime = observations.toSorted((a, b) => a.box.sampleStart - b.box.sampleStart)
  const getSignificance = ({ hasPackets, power }: Observation) =>
    (power || 0) + (hasPackets ? MAX_POWER_DIFFERENCE : 0)
  const seeds = [...byTime.keys()]
    .filter((index) => byTime[index].isSignal)
    .sort((a, b) => getSignificance(byTime[b]) - getSignificance(byTime[a]))
  const isAssigned = new Uint8Array(byTime.length)
  return seeds.flatMap((seed) => {
    if (isAssigned[seed]) return []
    isAssigned[seed] = 1
    const [parts, fragments]: [number[], Observation[]] = [[seed], []]
    // The loop also visits the repeats that it appends.
    for (const part of parts) {
      const end = Math.min(byTime.length, part + NEIGHBOUR_COUNT + 1)
      for (let index = Math.max(0, part - NEIGHBOUR_COUNT); index < end; index++) {
        const relation = isAssigned[index] ? null : classifyRelation(byTime[part], byTime[index], sampleRate)
        if (relation) isAssigned[index] = 1
        if (relation === 'repeat') parts.push(index)
        if (relation === 'fragment') fragments.push(byTime[index])
      }
    }
    return { parts: parts.sort((a, b) => a - b).map((index) => byTime[index]), fragments }
  })
}
