import type { Signal, SignalActivity, SurveyOverview } from '../../../src-preload/contract/types/surveys.ts'
import { formatMeasurement, formatSignalFrequency } from '../../../src-preload/shared/signalText.ts'
import { ACTIVITY_STRIDE } from '../../methods/surveys/types.ts'
import { countCaptures, countTimeSources, listFormatQuestions } from '../../store/surveys/captures.ts'
import { listSignals, readSignalArray, type StoredSignal } from '../../store/surveys/signals.ts'
import { getSurvey, listSources } from '../../store/surveys/surveys.ts'
import type { Workspace } from '../../store/types.ts'

/** Inexpensive transmitters and receivers differ by this much in tuning. */
const FREQUENCY_TOLERANCE_HZ = 50e3

/** The ratio beyond which a parameter counts as changed. */
const COMPARED_PARAMETERS = [
  ['bandwidthHz', 'Bandwidth', 'Hz', 2],
  ['symbolRateHz', 'Symbol rate', 'Bd', 1.1],
  ['packetSeconds', 'Packet duration', 's', 1.5],
  ['repeatPeriodSeconds', 'Repeat period', 's', 1.25],
] as const

export function listDifferences(before: StoredSignal, now: StoredSignal): string[] {
  const differences: string[] = []
  const isComparable = before.isRadioFrequency && now.isRadioFrequency
  const shiftHz = Math.abs((now.frequencyHz ?? 0) - (before.frequencyHz ?? 0))
  if (isComparable && shiftHz > Math.max(FREQUENCY_TOLERANCE_HZ, (now.bandwidthHz ?? 0) / 2))
    differences.push(`Frequency: ${formatSignalFrequency(before)} → ${formatSignalFrequency(now)}`)
  if (before.modulation && now.modulation && before.modulation !== now.modulation)
    differences.push(`Modulation: ${before.modulation} → ${now.modulation}`)
  for (const [field, name, unit, maxRatio] of COMPARED_PARAMETERS) {
    const [oldValue, newValue] = [before[field], now[field]]
    if (oldValue && newValue && Math.max(oldValue / newValue, newValue / oldValue) > maxRatio)
      differences.push(`${name}: ${formatMeasurement(oldValue, unit)} → ${formatMeasurement(newValue, unit)}`)
  }
  return differences
}

const STATUSES = { named: 'known', group: 'new', deleted: 'new', clutter: 'clutter' } as const

const toSignal = (
  { kind, ...signal }: StoredSignal,
  change: Signal['change'] = null,
  differences: string[] = [],
): Signal => ({ ...signal, status: STATUSES[kind], change, differences })

const STATUS_ORDER = ['new', 'known', 'clutter']

/** New signals first, then known ones, each by capture count; then those that only the baseline has. */
export function listComparedSignals(workspace: Workspace, surveyId: number): Signal[] {
  const { baselineId } = getSurvey(workspace, surveyId)
  const signals = listSignals(workspace, surveyId)
  const baseline = new Map(listSignals(workspace, baselineId ?? 0).map((signal) => [signal.number, signal]))
  const present = signals.map((signal) => {
    if (baselineId === null || signal.kind === 'clutter') return toSignal(signal)
    const before = baseline.get(signal.baselineNumber ?? NaN)
    if (!before) return toSignal(signal, 'appeared')
    const differences = listDifferences(before, signal)
    return toSignal(signal, differences.length > 0 ? 'changed' : 'same', differences)
  })
  const matchedNumbers = new Set(signals.map(({ baselineNumber }) => baselineNumber))
  const gone = [...baseline.values()]
    .filter(({ number, kind }) => kind !== 'clutter' && !matchedNumbers.has(number))
    .map((signal) => toSignal(signal, 'gone'))
    .map((signal) =>
      signal.status === 'new' ? { ...signal, name: `${signal.name} of the baseline` } : signal,
    )
  const compareSignals = (a: Signal, b: Signal) =>
    STATUS_ORDER.indexOf(a.status) - STATUS_ORDER.indexOf(b.status) || b.captureCount - a.captureCount
  return [...present.sort(compareSignals), ...gone.sort(compareSignals)]
}

export const getSurveyOverview = (workspace: Workspace, surveyId: number): SurveyOverview => ({
  survey: getSurvey(workspace, surveyId),
  sources: listSources(workspace, surveyId),
  captureCounts: countCaptures(workspace, surveyId),
  timeSources: countTimeSources(workspace, surveyId),
  questions: listFormatQuestions(workspace, surveyId),
  signals: listComparedSignals(workspace, surveyId),
})

export const listActivity = (workspace: Workspace, surveyId: number): SignalActivity[] =>
  listSignals(workspace, surveyId).map((signal) => {
    const values = readSignalArray(workspace, signal, 'activity')
    const points = Array.from({ length: values.length / ACTIVITY_STRIDE }, (_, index) => {
      const [burstId, time, frequencyHz, isRadio] = values.subarray(index * ACTIVITY_STRIDE)
      return { burstId, time, frequencyHz, isRadioFrequency: isRadio === 1 }
    })
    return { number: signal.number, points }
  })
