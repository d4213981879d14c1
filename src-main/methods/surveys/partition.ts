import { groupSignatures } from '../signalTypes/grouping.ts'
import { createTypeMatcher } from '../signalTypes/matching.ts'
import { isClutter } from '../signalTypes/signature.ts'
import { CLUTTER_ID, DOUBTFUL_SCORE, type BurstRecord, type SummaryRequest } from './types.ts'

export interface Member {
  burst: BurstRecord
  score: number
}

/** The bursts of one signal type, or of one untaught group. */
export interface Partition {
  typeId: number | null
  members: Member[]
}

export const isDoubtfulMember = ({ burst: { typeId, role }, score }: Member) =>
  typeId === null ? score < DOUBTFUL_SCORE : role === 'doubtful'

/** The type that most of the labelled members have; null if none is labelled. */
function findMajorityType(members: Member[]): number | null {
  const byType = Map.groupBy(members, ({ burst }) => burst.typeId)
  byType.delete(null)
  return [...byType].sort(([, a], [, b]) => b.length - a.length).at(0)?.[0] ?? null
}

/**
 * Puts every burst in exactly one partition. The analyst's label comes first, then a match with a taught type, then
 * grouping. An unlabelled burst joins the edited group that most of its cluster is in.
 */
export function partitionBursts({ bursts, types, acceptance }: SummaryRequest): Partition[] {
  const matchAnyType = createTypeMatcher(types, acceptance)
  const ownMatchers = new Map(types.map((type) => [type.id, createTypeMatcher([type], acceptance)]))
  const byType = new Map<number, Member[]>()
  const addMember = (typeId: number, member: Member) => byType.getOrInsert(typeId, []).push(member)

  const untaught: BurstRecord[] = []
  for (const burst of bursts) {
    const { typeId, signature } = burst
    if (typeId === CLUTTER_ID || (typeId === null && isClutter(signature))) {
      addMember(CLUTTER_ID, { burst, score: 1 })
    } else if (typeId === null) {
      const { verdict, typeIndex, score } = matchAnyType(signature)
      if (verdict === 'known') addMember(types[typeIndex].id, { burst, score })
      else untaught.push(burst)
    } else {
      const score = ownMatchers.get(typeId)?.(signature).score
      if (score === undefined && !isClutter(signature)) untaught.push(burst)
      else addMember(typeId, { burst, score: score ?? 0 })
    }
  }

  const groups: Partition[] = []
  for (const group of groupSignatures(untaught.map(({ signature }) => signature))) {
    const members = group.members.map((index, rank) => ({
      burst: untaught[index],
      score: group.scores[rank],
    }))
    const typeId = findMajorityType(members)
    if (typeId === null) groups.push({ typeId, members })
    else for (const member of members) addMember(member.burst.typeId ?? typeId, member)
  }
  return [...[...byType].map(([typeId, members]) => ({ typeId, members })), ...groups]
}
