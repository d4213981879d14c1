import { sum } from '../common/statistics.ts'

/** The agreement of two partitions, given as each item's part: 1 if they are equal, and 0 for chance. */
export function computeAdjustedRandIndex(truth: (string | number)[], found: (string | number)[]): number {
  const countPairs = (keys: (string | number)[]) =>
    sum([...Map.groupBy(keys, String).values()].map(({ length }) => (length * (length - 1)) / 2))
  const [truthPairs, foundPairs] = [countPairs(truth), countPairs(found)]
  const expected = (truthPairs * foundPairs) / ((truth.length * (truth.length - 1)) / 2)
  const agreeing = countPairs(truth.map((part, index) => `${part}\0${found[index]}`))
  return (agreeing - expected) / ((truthPairs + foundPairs) / 2 - expected)
}
