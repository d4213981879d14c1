// A time-domain energy detector over the whole band, which groups what it finds into packets.
import { median, quantile } from '../../common/statistics.ts'
import type { SampleSource } from '../types.ts'
import { PACKET_GAP_PERIODS, PACKET_GAP_UNITS } from './linking.ts'
import { findTrueRuns } from './rankFilters.ts'

/** An interval of samples in which the power is above the threshold. */
interface Pulse {
  start: number
  end: number
  power: number
}

/** One pulse, or a train of them. */
export interface Packet extends Pulse {
  pulses: Pulse[]
  /** The longest silence that would not end it. */
  reach: number
}

export const CELL_SAMPLES = 8
const READ_SAMPLES = 2 ** 15
/** Pulses farther apart than this many of their lengths, or more unequal than this, are no train. */
const MAX_PULSE_SPACING = 40
const MAX_POWER_RATIO = 30

/** The mean power of every two adjacent cells. */
export function measureCellPowers(source: SampleSource, start: number, cells: Float32Array): void {
  for (let cell = 0; cell < cells.length;) {
    const values = source.read(start + cell * CELL_SAMPLES, READ_SAMPLES)
    for (let from = 0; from < 2 * READ_SAMPLES && cell < cells.length; from += 2 * CELL_SAMPLES) {
      let total = 0
      for (let index = from; index < from + 2 * CELL_SAMPLES; index++) total += values[index] * values[index]
      cells[cell++] = total / (2 * CELL_SAMPLES) || 0
    }
  }
  for (let cell = 0; cell < cells.length - 1; cell++) cells[cell] += cells[cell + 1]
}

const createPacket = (pulses: Pulse[], reach: number): Packet => ({
  start: pulses[0].start,
  end: pulses[pulses.length - 1].end,
  power: median(pulses.map(({ power }) => power)),
  pulses,
  reach,
})

function splitAtGaps(pulses: Pulse[], isBreak: (before: Pulse, after: Pulse) => boolean): Pulse[][] {
  const groups: Pulse[][] = []
  pulses.forEach((pulse, index) => {
    if (index === 0 || isBreak(pulses[index - 1], pulse)) groups.push([])
    groups[groups.length - 1].push(pulse)
  })
  return groups
}

const getLength = ({ start, end }: Pulse) => end - start

/** The pulses of a train as packets of their own. Only those that a fade or fast keying has parted stay together. */
export function splitTrain({ pulses }: Packet): Packet[] {
  const isBreak = (before: Pulse, after: Pulse) => {
    const gap = after.start - before.end
    const isKeyed = gap <= 3 * CELL_SAMPLES && Math.min(getLength(before), getLength(after)) < 250
    return !isKeyed && gap > 0.003 * Math.min(getLength(before), getLength(after))
  }
  return splitAtGaps(pulses, isBreak).map((group) => createPacket(group, 4 * CELL_SAMPLES))
}

/** `cells` start at sample `offset`. */
export function findTrains(cells: Float32Array, offset: number, threshold: number): Packet[] {
  const pulses = findTrueRuns(cells.length, (cell) => cells[cell] > 0.6 * threshold).flatMap(
    ([first, end]) => {
      let total = 0
      for (let cell = first; cell < end; cell++) total += cells[cell]
      const [start, power] = [offset + (first + 0.5) * CELL_SAMPLES, total / (end - first)]
      return power > threshold && end - first > 1
        ? [{ start, end: start + (end - first) * CELL_SAMPLES, power }]
        : []
    },
  )
  // A weak blip between two strong pulses must not break their train.
  const strong = pulses.filter((pulse, index) =>
    pulses
      .slice(Math.max(0, index - 4), index + 5)
      .every(
        (other) =>
          other.power < 4 * pulse.power || getLength(other) < 3 * getLength(pulse) || getLength(pulse) > 48,
      ),
  )
  const trains = splitAtGaps(
    strong,
    (before, after) =>
      after.start - before.end > MAX_PULSE_SPACING * Math.max(getLength(before), getLength(after)) ||
      // AGC changes the level from one pulse to the next.
      (after.start - before.end > 4 * Math.max(getLength(before), getLength(after)) &&
        Math.max(before.power / after.power, after.power / before.power) > MAX_POWER_RATIO),
  )
  return trains.flatMap((train) => {
    if (train.length === 1) return createPacket(train, 4 * CELL_SAMPLES)
    const gaps = Float64Array.from(train.slice(1), (pulse, index) => pulse.start - train[index].end)
    const lengths = Float64Array.from(train, getLength)
    const unit = Math.min(...[lengths, gaps].map((values) => quantile(values.toSorted(), 0.25)))
    const reach = Math.max(PACKET_GAP_UNITS * unit, PACKET_GAP_PERIODS * (median(lengths) + median(gaps)))
    return splitAtGaps(train, (before, after) => after.start - before.end > reach).map((group) =>
      createPacket(group, reach),
    )
  })
}
