import type { Signal, SurveyCapture } from '../../../src-preload/contract/types/surveys.ts'
import { createTypeMatcher } from '../../methods/signalTypes/matching.ts'
import { getScan } from '../../store/bursts/scans.ts'
import { readVerdicts } from '../../store/bursts/verdicts.ts'
import { getRun } from '../../store/runs/runs.ts'
import { readSignalArray } from '../../store/surveys/signals.ts'
import { listTaughtTypes } from '../../store/surveys/signalTypes.ts'
import { readRecordingSignatures } from '../../store/surveys/signatures.ts'
import { getSurvey } from '../../store/surveys/surveys.ts'
import type { Workspace } from '../../store/types.ts'
import { listActiveBursts } from '../bursts/list.ts'
import { memoizeById } from '../memoize.ts'

const getCachedRun = memoizeById(8, getRun)

/** Each capture's bursts as `classify` gives them, with their group and signal type. */
export function serializeCaptureBursts(
  workspace: Workspace,
  surveyId: number,
  signals: Signal[],
  captures: SurveyCapture[],
) {
  const { runId: surveyRunId, acceptance } = getSurvey(workspace, surveyId)
  const matchType = createTypeMatcher(listTaughtTypes(workspace, surveyRunId), acceptance)
  const memberships = new Map<number, { signal: Signal; score: number }>()
  for (const signal of signals.filter((signal) => signal.surveyId === surveyId)) {
    const scores = readSignalArray(workspace, signal, 'memberScores')
    readSignalArray(workspace, signal, 'memberIds').forEach((id, index) =>
      memberships.set(id, { signal, score: scores[index] }),
    )
  }

  function serializeBursts(recordingId: number, sampleRate: number | null) {
    const { runId } = getScan(workspace, recordingId)
    const verdicts =
      runId === null ? undefined : readVerdicts(workspace, recordingId, getCachedRun(workspace, runId))
    const measured = readRecordingSignatures(workspace, recordingId)
    const rate = sampleRate ?? 1
    return listActiveBursts(workspace, recordingId).flatMap(({ number, box }) => {
      const [decision, burst] = [verdicts?.get(number), measured.get(number)]
      const membership = burst && memberships.get(burst.id)
      if (!decision || !burst || !membership) return []
      const { verdict, label, score, measurements } = decision
      const centerHz = burst.frequencyHz ?? measurements.centre
      const toFrequency = (cycles: number) => centerHz + (cycles - measurements.centre) * rate
      const { status, name, number: group } = membership.signal
      const nearest =
        status === 'known' ? { label: name, score: membership.score } : matchType(burst.signature)
      const typeVerdict = ({ known: 'known', new: 'unknown', clutter: 'noise' } as const)[status]
      return {
        number,
        sampleStart: box.sampleStart,
        sampleCount: box.sampleCount,
        lowerHz: toFrequency(box.lower),
        upperHz: toFrequency(box.upper),
        time: new Date(burst.time).toISOString(),
        verdict,
        label,
        score,
        measurements: {
          centerHz,
          bandwidthHz: measurements.bandwidth * rate,
          symbolRateHz: measurements.symbolRate && measurements.symbolRate * rate,
          snrDb: measurements.snrDb,
        },
        signalType: { verdict: typeVerdict, label: nearest.label, score: nearest.score },
        group: status === 'clutter' ? null : group,
      }
    })
  }

  return captures.flatMap(({ path, recordingId, sampleRate, sha256, timeSource, warnings }) =>
    recordingId === null
      ? []
      : { path, sha256, timeSource, warnings, bursts: serializeBursts(recordingId, sampleRate) },
  )
}
