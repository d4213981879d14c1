import { median } from '../../common/statistics.ts'
import { createTypeMatcher } from '../signalTypes/matching.ts'
import { summariseSignatures } from '../signalTypes/summary.ts'
import { numberPartitions } from './numbering.ts'
import { isDoubtfulMember, partitionBursts, type Partition } from './partition.ts'
import { CLUTTER_ID, type BurstRecord, type SignalSummary, type SummaryRequest } from './types.ts'

const EXAMPLE_COUNT = 7
/** Shared among the signals, so that the chart draws as fast for any survey. */
const ACTIVITY_POINT_BUDGET = 20_000
const MIN_ACTIVITY_POINTS = 16

const sampleEvenly = <Item>(items: Item[], count: number) =>
  items.length <= count
    ? items
    : Array.from(
        { length: count },
        (_, index) => items[Math.round((index * (items.length - 1)) / (count - 1))],
      )

function computeMedian(values: (number | null)[]): number | null {
  const defined = values.filter((value) => value !== null)
  return defined.length > 0 ? median(defined) : null
}

/** The lower median, which is a frequency that was received even if the signal is on two bands. */
function selectFrequency(bursts: BurstRecord[]) {
  const isRadioFrequency = bursts.some((burst) => burst.isRadioFrequency)
  const frequencies = Float64Array.from(
    bursts.flatMap((burst) => (burst.isRadioFrequency === isRadioFrequency ? (burst.frequencyHz ?? []) : [])),
  ).sort()
  return { isRadioFrequency, frequencyHz: frequencies.at((frequencies.length - 1) >> 1) ?? null }
}

/** Among the members that fit well, the one with the highest SNR: it makes the clearest picture. */
const selectRepresentative = (ranked: BurstRecord[]) =>
  ranked
    .slice(0, Math.ceil(ranked.length / 4))
    .reduce((best, burst) => ((burst.snrDb ?? 0) > (best.snrDb ?? 0) ? burst : best))

function summarisePartition({ typeId, members }: Partition, pointCount: number) {
  const ranked = members.toSorted(
    (a, b) => Number(isDoubtfulMember(a)) - Number(isDoubtfulMember(b)) || b.score - a.score,
  )
  const bursts = ranked.map(({ burst }) => burst)
  const doubtfulCount = ranked.filter(isDoubtfulMember).length
  const typical = doubtfulCount < bursts.length ? bursts.slice(0, bursts.length - doubtfulCount) : bursts
  const byTime = bursts.toSorted((a, b) => a.time - b.time)
  const examples = sampleEvenly(typical, EXAMPLE_COUNT)
  const points = sampleEvenly(
    byTime.filter(({ frequencyHz }) => frequencyHz !== null),
    pointCount,
  )
  const summary = {
    ...summariseSignatures(typical.map(({ signature }) => signature)),
    ...selectFrequency(typical),
    typeId,
    durationSeconds: computeMedian(typical.map(({ durationSeconds }) => durationSeconds)),
    snrDb: computeMedian(bursts.map(({ snrDb }) => snrDb)),
    burstCount: bursts.length,
    captureCount: new Set(bursts.map(({ recordingId }) => recordingId)).size,
    doubtfulCount,
    firstSeen: byTime[0].time,
    lastSeen: byTime[byTime.length - 1].time,
    medoidId: selectRepresentative(typical).id,
    exampleIds: Int32Array.from(examples, ({ id }) => id),
    memberIds: Int32Array.from(bursts, ({ id }) => id),
    memberScores: Float32Array.from(ranked, ({ score }) => score),
    activity: Float64Array.from(
      points.flatMap((burst) => [
        burst.id,
        burst.time,
        burst.frequencyHz ?? 0,
        Number(burst.isRadioFrequency),
      ]),
    ),
  }
  return { summary, examples }
}

/** A taught type is found by its id; an untaught group, by the baseline group that accepts most of its examples. */
function createBaselineMatcher({ baseline, types, acceptance }: SummaryRequest) {
  const groups = baseline.filter(({ isNamed, examples }) => !isNamed && examples.length > 0)
  const matchGroup = createTypeMatcher(
    groups.map(({ number, examples }) => ({ name: String(number), examples })),
    acceptance,
  )
  return (typeId: number | null, examples: BurstRecord[]): number | null => {
    const sameType = baseline.find((signal) => typeId !== null && signal.typeId === typeId)
    if (sameType) return sameType.number
    if (typeId === CLUTTER_ID || types.some(({ id }) => id === typeId)) return null
    const accepted = examples
      .map(({ signature }) => matchGroup(signature))
      .filter(({ verdict }) => verdict === 'known')
    if (2 * accepted.length < examples.length) return null
    const votes = [...Map.groupBy(accepted, ({ typeIndex }) => typeIndex)]
    return groups[votes.sort(([, a], [, b]) => b.length - a.length)[0][0]].number
  }
}

/** One summary for each signal type and untaught group among the bursts, and one for their clutter. */
export function summariseSurvey(request: SummaryRequest): SignalSummary[] {
  const partitions = partitionBursts(request).sort((a, b) => b.members.length - a.members.length)
  const numbers = numberPartitions(partitions, request.previous)
  const findInBaseline = createBaselineMatcher(request)
  const pointCount = Math.max(MIN_ACTIVITY_POINTS, Math.floor(ACTIVITY_POINT_BUDGET / partitions.length))
  return partitions.map((partition, index) => {
    const { summary, examples } = summarisePartition(partition, pointCount)
    return { ...summary, number: numbers[index], baselineNumber: findInBaseline(partition.typeId, examples) }
  })
}
