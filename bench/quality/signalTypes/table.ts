// Recognition, rejection and grouping of the off-air ISM captures, over random draws of types and examples.
import { Random } from '../../../src-main/common/random.ts'
import { mean } from '../../../src-main/common/statistics.ts'
import { computeAdjustedRandIndex } from '../../../src-main/evaluation/randIndex.ts'
import { groupSignatures } from '../../../src-main/methods/signalTypes/grouping.ts'
import { createTypeMatcher } from '../../../src-main/methods/signalTypes/matching.ts'
import { findCommonBursts } from '../../../src-main/methods/signalTypes/teaching.ts'
import { formatPercent } from '../../../src-preload/shared/format.ts'
import { readManifest, scanCapture, type ManifestRow, type ScannedCapture } from './captures.ts'

export interface LabelledCapture extends ManifestRow {
  /** As recorded; only for types with enough captures to be taught. */
  original?: ScannedCapture
  perturbed: ScannedCapture
}

const TYPE_COUNT = 20
const CAPTURES_PER_TYPE = 6
const EXAMPLE_COUNT = 3
const DRAW_COUNT = 20

const isTeachable = ({ length }: unknown[]) => length >= CAPTURES_PER_TYPE

/** Every third type by name, among the teachable types and among the others. They played no part in the design. */
export function listHeldOutTypes(rows: ManifestRow[]): Set<string> {
  const types = [...Map.groupBy(rows, (row) => row.signalType)].sort(([a], [b]) => (a < b ? -1 : 1))
  const strata = Map.groupBy(types, ([, own]) => isTeachable(own))
  return new Set(
    [...strata.values()].flatMap((stratum) =>
      stratum.filter((_, index) => index % 3 === 2).map(([name]) => name),
    ),
  )
}

function measureGrouping(captures: LabelledCapture[]) {
  const groups = groupSignatures(captures.flatMap(({ perturbed }) => perturbed.signatures))
  let offset = 0
  const found = captures.map(({ path, perturbed: { signatures, packetIndex } }) => {
    const group = groups.findIndex(
      ({ members }) => packetIndex >= 0 && members.includes(offset + packetIndex),
    )
    offset += signatures.length
    return group < 0 ? path : String(group)
  })
  const truth = captures.map(({ signalType }) => signalType)
  return { randIndex: computeAdjustedRandIndex(truth, found), groupCount: groups.length }
}

/** Draws at most 20 types, teaches each from three captures, and tests every other capture. */
export function measureDraw(captures: LabelledCapture[], seed: number) {
  const random = new Random(seed, 'signal types')
  const drawn = random
    .shuffle([...Map.groupBy(captures, (capture) => capture.signalType).values()].filter(isTeachable))
    .slice(0, TYPE_COUNT)
    .map((own) => random.shuffle(own).slice(0, CAPTURES_PER_TYPE))
  const types = drawn.map((own) => {
    const examples = own.slice(0, EXAMPLE_COUNT).map(({ original }) => original?.signatures ?? [])
    return {
      name: own[0].signalType,
      examples: findCommonBursts(examples).map(
        ({ captureIndex, burstIndex }) => examples[captureIndex][burstIndex],
      ),
    }
  })
  const matchType = createTypeMatcher(types)
  const recognise = ({ path, signalType, perturbed: { signatures, packetIndex } }: LabelledCapture) => {
    const match = packetIndex < 0 ? undefined : matchType(signatures[packetIndex])
    return { path, signalType, found: match?.verdict === 'known' ? match.label : null }
  }
  return {
    taught: drawn.flatMap((own) => own.slice(EXAMPLE_COUNT)).map(recognise),
    others: captures
      .filter(({ signalType }) => !types.some(({ name }) => name === signalType))
      .map(recognise),
    typeCount: types.length,
    ...measureGrouping(drawn.flat()),
  }
}

export function formatQualityRow(name: string, captures: LabelledCapture[]): string {
  const draws = Array.from({ length: DRAW_COUNT }, (_, seed) => measureDraw(captures, seed))
  const formatSpread = (values: number[], format: (value: number) => string) =>
    `${format(mean(values))} (${format(Math.min(...values))} to ${format(Math.max(...values))})`
  const cells = [
    name,
    draws[0].typeCount,
    formatSpread(
      draws.map(({ taught }) => mean(taught.map(({ signalType, found }) => Number(found === signalType)))),
      formatPercent,
    ),
    formatSpread(
      draws.map(({ others }) => mean(others.map(({ found }) => Number(found === null)))),
      formatPercent,
    ),
    formatSpread(
      draws.map(({ randIndex }) => randIndex),
      (value) => value.toFixed(3),
    ),
    formatSpread(
      draws.map(({ groupCount }) => groupCount),
      (value) => value.toFixed(0),
    ),
  ]
  return `| ${cells.join(' | ')} |`
}

export function printSignalTypes(directory: string): void {
  const rows = readManifest(directory)
  const heldOut = listHeldOutTypes(rows)
  const captures = [...Map.groupBy(rows, (row) => row.signalType).values()].flatMap((own) =>
    own.map((row) => ({
      ...row,
      original: isTeachable(own) ? scanCapture(directory, row, false) : undefined,
      perturbed: scanCapture(directory, row, true),
    })),
  )
  console.log(
    '\nSignal types\n\n| Types | Taught | Right type (%) | Others rejected (%) | Adjusted Rand index | Groups |',
  )
  console.log(
    formatQualityRow(
      'Development',
      captures.filter(({ signalType }) => !heldOut.has(signalType)),
    ),
  )
  console.log(
    formatQualityRow(
      'Held out',
      captures.filter(({ signalType }) => heldOut.has(signalType)),
    ),
  )
  console.log(formatQualityRow('All', captures))
}
