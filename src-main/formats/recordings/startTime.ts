import { posix } from 'node:path'
import type { StartTime } from '../../../src-preload/contract/types/formats.ts'

/** Earlier times are a clock that was never set, or one that counts from the start of the stream. */
const MIN_EPOCH_SECONDS = Date.UTC(2000, 0) / 1000
const MAX_EPOCH_SECONDS = Date.UTC(2100, 0) / 1000

/** RFC 3339 in UTC to the nanosecond, or null if the time is not a calendar time. */
export function formatEpochSeconds(seconds: number, fraction = 0): string | null {
  if (!(seconds + fraction >= MIN_EPOCH_SECONDS && seconds + fraction < MAX_EPOCH_SECONDS)) return null
  return Temporal.Instant.fromEpochNanoseconds(
    BigInt(seconds) * 10n ** 9n + BigInt(Math.round(fraction * 1e9)),
  ).toString()
}

/** ISO 8601 in UTC if `text` states an offset, and with no zone if it does not. Null if it is no date and time. */
export function normalizeDatetime(text: string): string | null {
  try {
    const hasOffset = /[T ].*(Z|[+-]\d\d(:?\d\d)?)$/i.test(text)
    // Temporal reads at most nine decimals.
    return (hasOffset ? Temporal.Instant : Temporal.PlainDateTime)
      .from(text.replace(/(?<=\.\d{9})\d+/, ''))
      .toString()
  } catch {
    return null
  }
}

const TIME_PATTERNS = [
  /(?<!\d)(?<year>(?:19|20)\d\d)([-_.]?)(?<month>\d\d)\2(?<day>\d\d)[-_T ]?(?<hour>\d\d)([-_.:]?)(?<minute>\d\d)\6(?<second>\d\d)(?:-(?<millis>\d{3})(?=_\d+SPS))?(?<zone>Z)?(?!\d)/i,
  // SDR++
  /(?<hour>\d\d)-(?<minute>\d\d)-(?<second>\d\d)[_ ](?<day>\d\d)-(?<month>\d\d)-(?<year>20\d\d)/,
]
/** gqrx and SatDump write UTC without saying so. */
const NAMES_UTC = /gqrx[_ ]\d{8}|\d\d[_ ]\d+SPS[_ ]\d+Hz/i
const DIGITAL_RF = /rf@(\d{10})(\.\d+)/

export function parseFileNameTime(path: string): StartTime | undefined {
  const name = posix.basename(path)
  const epoch = DIGITAL_RF.exec(name)
  const {
    year,
    month,
    day,
    hour,
    minute,
    second,
    millis = '0',
    zone,
  } = TIME_PATTERNS.map((pattern) => pattern.exec(name)?.groups).find(Boolean) ?? {}
  const offset = zone || NAMES_UTC.test(name) ? 'Z' : ''
  const time = epoch
    ? formatEpochSeconds(Number(epoch[1]), Number(epoch[2]))
    : year && normalizeDatetime(`${year}-${month}-${day}T${hour}:${minute}:${second}.${millis}${offset}`)
  return time ? { time, source: 'file name' } : undefined
}
