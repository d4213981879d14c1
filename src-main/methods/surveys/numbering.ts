import type { Partition } from './partition.ts'
import { CLUTTER_ID, type SummaryRequest } from './types.ts'

/** A partition takes the number of the previous signal with which it shares most bursts; others get new ones. */
export function numberPartitions(partitions: Partition[], previous: SummaryRequest['previous']): number[] {
  const previousNumbers = new Map<number, number>()
  for (const { number, memberIds } of previous) for (const id of memberIds) previousNumbers.set(id, number)
  const overlaps = partitions.flatMap(({ members }, index) =>
    [...Map.groupBy(members, ({ burst }) => previousNumbers.get(burst.id))].flatMap(([number, { length }]) =>
      number === undefined ? [] : { index, number, count: length },
    ),
  )

  const numbers = partitions.map(({ typeId }): number | undefined => (typeId === CLUTTER_ID ? 0 : undefined))
  const usedNumbers = new Set([CLUTTER_ID])
  for (const { index, number } of overlaps.sort((a, b) => b.count - a.count)) {
    if (numbers[index] !== undefined || usedNumbers.has(number)) continue
    numbers[index] = number
    usedNumbers.add(number)
  }
  // A number that has just vanished is not reused at once, so that a pending edit cannot reach another signal.
  let lastNumber = previous.reduce((highest, { number }) => Math.max(highest, number), 0)
  return numbers.map((number) => number ?? ++lastNumber)
}
