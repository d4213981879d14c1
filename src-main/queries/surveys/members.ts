import type { MemberExplanation, SignalMember } from '../../../src-preload/contract/types/surveys.ts'
import { InputError } from '../../common/errors.ts'
import { createTypeMatcher, explainMatch } from '../../methods/signalTypes/matching.ts'
import { findTimeSource } from '../../store/surveys/captures.ts'
import { findSignal, readSignalArray, type StoredSignal } from '../../store/surveys/signals.ts'
import { listExamples, listTaughtTypes, type TypeExample } from '../../store/surveys/signalTypes.ts'
import { readBursts } from '../../store/surveys/signatures.ts'
import { getSurvey } from '../../store/surveys/surveys.ts'
import type { Workspace } from '../../store/types.ts'

export interface SignalKey {
  surveyId: number
  number: number
}

export function getSignal(workspace: Workspace, { surveyId, number }: SignalKey): StoredSignal {
  const signal = findSignal(workspace, surveyId, number)
  if (!signal) throw new InputError(`Signal ${number} is no longer in the survey.`)
  return signal
}

interface MemberQuery extends SignalKey {
  onlyDoubtful: boolean
  offset: number
  limit: number
  burstId?: number
}

/** Labels given since the last summary already count: a moved member is gone, and a confirmed one is not doubtful. */
export function listMembers(workspace: Workspace, { onlyDoubtful, limit, burstId, ...query }: MemberQuery) {
  const signal = findSignal(workspace, query.surveyId, query.number)
  if (!signal) return { members: [], offset: 0, totalCount: 0 }
  const allIds = readSignalArray(workspace, signal, 'memberIds')
  const allScores = readSignalArray(workspace, signal, 'memberScores')
  const firstDoubtful = allIds.length - signal.doubtfulCount
  const first = onlyDoubtful ? firstDoubtful : 0
  const totalCount = allIds.length - first
  const burstIndex = burstId === undefined ? -1 : allIds.subarray(first).indexOf(burstId)
  const requestedIndex = burstIndex >= 0 ? burstIndex : Math.min(query.offset, Math.max(0, totalCount - 1))
  const offset = requestedIndex - (requestedIndex % limit)
  const pageIds = allIds.subarray(first + offset, first + offset + limit)
  const members = readBursts(workspace, pageIds)
    .filter(({ typeId }) => typeId === null || typeId === signal.typeId)
    .map(({ burst, typeId, role }): SignalMember => {
      const index = first + offset + pageIds.indexOf(burst.id)
      const isConfirmed = typeId !== null && role === 'confirmed'
      return {
        ...burst,
        score: allScores[index],
        isConfirmed,
        isDoubtful: index >= firstDoubtful && !isConfirmed,
      }
    })
    .filter(({ isDoubtful }) => isDoubtful || !onlyDoubtful)
  return { members, offset, totalCount }
}

/** Those of a taught type, or typical members of an untaught group. */
const listSignalExamples = (workspace: Workspace, signal: StoredSignal): TypeExample[] =>
  signal.kind === 'named' && signal.typeId !== null
    ? listExamples(workspace, signal.typeId)
    : readBursts(workspace, readSignalArray(workspace, signal, 'exampleIds')).map(({ burst, signature }) => ({
        signature,
        origin: `${burst.captureName} #${burst.number}`,
        burstId: burst.id,
      }))

export const findExampleBurst = (workspace: Workspace, { burstId }: TypeExample) =>
  readBursts(workspace, burstId === null ? [] : [burstId]).at(0)?.burst ?? null

/** A member is compared with the examples other than itself. Null once the signal or the burst has gone. */
export function explainMember(
  workspace: Workspace,
  { surveyId, number, burstId }: SignalKey & { burstId: number },
): MemberExplanation | null {
  const signal = findSignal(workspace, surveyId, number)
  const member = readBursts(workspace, [burstId]).at(0)
  if (!signal || !member) return null
  const { runId, acceptance } = getSurvey(workspace, surveyId)
  const otherTypes = listTaughtTypes(workspace, runId).filter(({ id }) => id !== signal.typeId)
  const { label, score } = createTypeMatcher(otherTypes, acceptance)(member.signature)
  const context = {
    timeSource: findTimeSource(workspace, member.burst.recordingId),
    nearestOtherType: label === null ? null : { name: label, score },
  }
  const examples = listSignalExamples(workspace, signal).filter((example) => example.burstId !== burstId)
  if (signal.kind === 'clutter' || examples.length === 0) {
    const reason =
      signal.kind === 'clutter'
        ? 'It is treated as clutter: noise, a spur, a gain step or a by-product of another burst.'
        : `It is the only example of ${signal.name}.`
    return { ...context, reason, parameters: [], examples: [] }
  }
  const { nearestExamples, ...explanation } = explainMatch(member.signature, {
    name: signal.name,
    examples: examples.map(({ signature }) => signature),
  })
  return {
    ...context,
    ...explanation,
    examples: nearestExamples.map(({ exampleIndex, score }) => ({
      score,
      origin: examples[exampleIndex].origin,
      burst: findExampleBurst(workspace, examples[exampleIndex]),
    })),
  }
}
