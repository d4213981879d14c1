import type { Disagreement } from '../../../src-preload/contract/types/comparison.ts'
import { filterIndices } from '../frames/results.ts'
import type { TestSet } from './testSet.ts'

const MAX_PATTERNS = 100

/** The predictions of the runs that are comparable with `first`, mapped to its class order. */
export class RunComparison {
  private readonly members: { columns: Int32Array; toFirst: Int32Array }[]
  private readonly first: TestSet

  constructor(first: TestSet, tests: TestSet[], acceptance: number) {
    this.first = first
    this.members = tests
      .filter((test) => test.key === first.key)
      .map((test) => ({
        columns: test.getPredictedColumns(acceptance),
        toFirst: Int32Array.of(...test.known.map((name) => first.known.indexOf(name)), first.known.length),
      }))
  }

  hasDisagreement(position: number): boolean {
    const { members } = this
    const column = members[0].toFirst[members[0].columns[position]]
    for (let run = 1; run < members.length; run++) {
      if (members[run].toFirst[members[run].columns[position]] !== column) return true
    }
    return false
  }

  getOutcomes(position: number): (string | null)[] {
    return this.members.map(({ columns, toFirst }) => this.first.known[toFirst[columns[position]]] ?? null)
  }

  /** The most common first. */
  listPatterns(): { frames: number; patterns: Disagreement[] } {
    const { rows, known } = this.first
    const differing = filterIndices(rows.length, (position) => this.hasDisagreement(position))
    const patternsByKey = new Map<number, Disagreement>()
    for (const position of differing) {
      let key = rows[position]
      for (const { columns } of this.members) key = key * (known.length + 1) + columns[position]
      const pattern = patternsByKey.get(key)
      if (pattern) pattern.frames++
      else patternsByKey.set(key, { row: rows[position], outcomes: this.getOutcomes(position), frames: 1 })
    }
    const patterns = [...patternsByKey.values()].sort((a, b) => b.frames - a.frames).slice(0, MAX_PATTERNS)
    return { frames: differing.length, patterns }
  }
}
