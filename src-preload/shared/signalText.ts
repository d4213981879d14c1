// How a survey's signals read in the window, the terminal and reports.
import type { SignalParameters } from '../contract/types/signalTypes.ts'
import type { BaselineChange, SignalStatistics, SignalStatus } from '../contract/types/surveys.ts'
import { formatCount, MISSING } from './format.ts'

export const EXAMPLE_SURVEY_NAME = 'Example, day'

export const STATUS_NAMES: Record<SignalStatus, string> = { known: 'Known', new: 'New', clutter: 'Clutter' }

export const CHANGE_NAMES: Record<BaselineChange, string> = {
  appeared: 'Appeared',
  gone: 'Gone',
  changed: 'Changed',
  same: 'Unchanged',
}

export const formatCountedNoun = (count: number, noun: string) =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`

const SI_PREFIXES = ['µ', 'm', '', 'k', 'M', 'G']

/** To three significant digits, such as 19.2 kBd. Times take no prefix above seconds. */
export function formatMeasurement(value: number | null, unit: 'Hz' | 'Bd' | 's'): string {
  if (value === null) return MISSING
  const rounded = Number(value.toPrecision(3))
  const [lowest, highest] = unit === 's' ? [-2, 0] : [0, 3]
  const power = Math.max(lowest, Math.min(highest, Math.floor(Math.log10(Math.abs(rounded)) / 3)))
  return `${Number((rounded / 1000 ** power).toPrecision(3))} ${SI_PREFIXES[power + 2]}${unit}`
}

/** An offset from an unknown centre has a sign. */
export function formatSignalFrequency({
  frequencyHz,
  isRadioFrequency,
}: Pick<SignalStatistics, 'frequencyHz' | 'isRadioFrequency'>): string {
  if (frequencyHz === null) return MISSING
  if (isRadioFrequency) return `${(frequencyHz / 1e6).toFixed(frequencyHz < 30e6 ? 4 : 3)} MHz`
  return `${frequencyHz < 0 ? '−' : '+'}${formatMeasurement(Math.abs(frequencyHz), 'Hz')}`
}

/** Local time, as 2025-03-31 14:05:09. `time` is in milliseconds since 1970. */
export const formatSightingTime = (time: number, timeStyle: 'short' | 'medium' = 'medium') =>
  new Date(time).toLocaleString('sv-SE', { dateStyle: 'short', timeStyle })

export const describeTimeSources = (sources: { source: string; captureCount: number }[]) =>
  sources.map(({ source, captureCount }) => `${source} (${formatCount(captureCount)})`).join(', ')

export const listParameterTexts = (parameters: SignalParameters): [name: string, value: string][] => [
  ['Modulation', parameters.modulation ?? MISSING],
  ['Line code', parameters.lineCode ?? MISSING],
  ['Bandwidth', formatMeasurement(parameters.bandwidthHz, 'Hz')],
  ['Symbol rate', formatMeasurement(parameters.symbolRateHz, 'Bd')],
  ['Deviation', formatMeasurement(parameters.deviationHz, 'Hz')],
  ['Packet duration', formatMeasurement(parameters.packetSeconds, 's')],
  ['Packets', parameters.repeatCount === null ? MISSING : formatCount(Math.round(parameters.repeatCount))],
  ['Repeat period', formatMeasurement(parameters.repeatPeriodSeconds, 's')],
]
