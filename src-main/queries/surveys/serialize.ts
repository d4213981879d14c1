// A survey as JSON and CSV, for scripts and spreadsheets.
import type { Signal } from '../../../src-preload/contract/types/surveys.ts'
import { BYTE_ORDER_MARK, formatCsv } from '../../formats/documents/csv.ts'

export const serializeSignal = (signal: Signal) => ({
  id: signal.number,
  name: signal.name,
  status: signal.status,
  change: signal.change,
  modulation: signal.modulation,
  lineCode: signal.lineCode,
  centerHz: signal.frequencyHz,
  isRadioFrequency: signal.isRadioFrequency,
  bandwidthHz: signal.bandwidthHz,
  symbolRateHz: signal.symbolRateHz,
  deviationHz: signal.deviationHz,
  durationSeconds: signal.durationSeconds,
  packetSeconds: signal.packetSeconds,
  repeatCount: signal.repeatCount,
  repeatPeriodSeconds: signal.repeatPeriodSeconds,
  snrDb: signal.snrDb,
  burstCount: signal.burstCount,
  captureCount: signal.captureCount,
  doubtfulCount: signal.doubtfulCount,
  firstSeen: new Date(signal.firstSeen).toISOString(),
  lastSeen: new Date(signal.lastSeen).toISOString(),
  differences: signal.differences,
  notes: signal.notes,
})

/** One line for each signal. */
export function formatSignalsCsv(signals: Signal[]): string {
  const records = signals.map(serializeSignal)
  const toCell = (value: (typeof records)[number][keyof (typeof records)[number]]) =>
    Array.isArray(value) ? value.join('; ') : typeof value === 'boolean' ? String(value) : value
  const header = Object.keys(records.at(0) ?? { id: null })
  return BYTE_ORDER_MARK + formatCsv([header, ...records.map((record) => Object.values(record).map(toCell))])
}
