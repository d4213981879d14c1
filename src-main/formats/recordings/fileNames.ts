import { posix } from 'node:path'
import { resolveDatatype } from './datatypes.ts'

/** Metadata parsed from a recording's file name. */
export interface FileNameMetadata {
  datatype?: string
  /** The complex and the real reading of a type such as s16, where the name does not say which it is. */
  candidateDatatypes?: [string, string]
  rate?: number
  center?: number
  /** In Hz, where the name does not say whether it is the rate or the centre. */
  unexplained?: number
}

const PREFIX_EXPONENTS: Record<string, number> = { '': 0, k: 3, m: 6, g: 9 }
/** No common receiver samples faster, so a larger value is a centre frequency. */
const MAX_SAMPLE_RATE = 62e6
const MAX_RTL_SDR_RATE = 3.2e6

export const applySiPrefix = (digits: string, prefix = '') =>
  Number((Number(digits) * 10 ** PREFIX_EXPONENTS[prefix.toLowerCase()]).toPrecision(15))

/** Names with fixed positions for the rate and the centre. Their programs write cf32, except KiwiSDR. */
const FIXED_NAMES: [RegExp, datatype?: string][] = [
  [/gqrx[_ ]\d{8}[_ ]\d{6}[_ ](?<center>\d+)[_ ](?<rate>\d+)[_ ]fc/i, 'cf32_le'],
  [/sigdigger[_ ](?:\d{8}[_ ]\d{6}Z[_ ])?(?<rate>\d+)[_ ](?<center>-?\d+)[_ ]float32[_ ]iq/i, 'cf32_le'],
  // osmocom_fft
  [/f(?<center>\d\.\d+e[+-]\d+)[-_ ]s(?<rate>\d\.\d+e[+-]\d+)/i, 'cf32_le'],
  // KiwiSDR
  [/\d{8}T\d{6}Z[_ ](?<center>\d+)[_ ]/i],
]
/** What browsers and file managers append to the name of a copy. */
export const COPY_SUFFIX = /( ?\(\d+\)| copy|\.\d+|\.)$/i
const RTL_433_OLD = /^g(file)?\d+.*\.data\b/i
/** URH writes 433.92 MHz as 433_92MHz, between hyphens. */
const URH_DECIMAL_MARK = /(?<=-\d+)_(?=\d+[KMG](Hz|Sps)(?![a-z\d_]))/gi
/** SDR#, HDSDR, SDRuno and SDR++ name the centre. */
const NAMES_CENTER = /SDRSharp|HDSDR|SDRuno|baseband[_ ]\d+Hz|Hz[_ ](IQ|RF)/i
/** A number and a unit. Digits that end a word, as in g001.250k, are not the start of a number. */
const UNIT_TOKEN = /(?<!\d|[a-z](?=0))(\d+(?:[.,]\d+)?) ?([kmg]?)(hz|sps)(?![a-z])/gi
/** rtl_433's short tokens: M alone marks the centre, and k alone the rate. 9k6 is a symbol rate. */
const SHORT_TOKEN = /(?<![a-z\d])(?:f|fc|fs|freq|s|sr)?(\d+(?:[.,]\d+)?)([km])(?![a-z\d])/gi
/** SatDump writes I/Q under these extensions, and rtl_433 and inspectrum one real channel. */
const COMPONENT_TYPES = new Map<string, [string, string]>([
  ['s8', ['ci8', 'ri8']],
  ['u8', ['cu8', 'ru8']],
  ['s16', ['ci16_le', 'ri16_le']],
  ['f32', ['cf32_le', 'rf32_le']],
])

/** The type in the extension, or else the last one that the name mentions, as after `.cu8` became `.cu8 (3)`. */
function parseDatatype(name: string): Pick<FileNameMetadata, 'datatype' | 'candidateDatatypes'> {
  const lower = name.toLowerCase()
  const [, content, extension = ''] = /(?:\.(am|fm|i|q))?\.(\w+)$/.exec(lower.replace(COPY_SUFFIX, '')) ?? []
  const candidateDatatypes = COMPONENT_TYPES.get(extension)
  const words = lower.split(/[^a-z\d]/)
  if (candidateDatatypes) {
    if (content) return { datatype: candidateDatatypes[1] }
    const isComplex = words.includes('iq') || /\dsps[_ ]\d+hz/.test(lower)
    return isComplex ? { datatype: candidateDatatypes[0] } : { candidateDatatypes }
  }
  const mentioned = words.filter((word) => /^(c[a-z]+|sc|fc)\d+[su]?$|^cfile$/.test(word))
  const datatype = [...mentioned, extension].map(resolveDatatype).findLast(Boolean)
  return { datatype: datatype ?? (RTL_433_OLD.test(name) ? 'cu8' : undefined) }
}

/** rtl_433's rules, in any case and order, where a later token replaces an earlier one. */
function parseTuningTokens(name: string, datatype?: string) {
  const text = name.replace(URH_DECIMAL_MARK, '.')
  const listTokens = (pattern: RegExp) =>
    [...text.matchAll(pattern)]
      .map(([, digits, prefix, unit = prefix]) => ({
        value: applySiPrefix(digits.replace(',', '.'), prefix),
        unit: unit.toLowerCase(),
      }))
      .filter(({ value }) => value > 0)
  // In the name of a WAV, 20m and 12k are more often a band and a symbol rate.
  const allowsShortTokens = !/\.wav\b/i.test(name) || /\dM[_ ][\d.]+k[_ .]/.test(name)
  const tokens = [...(allowsShortTokens ? listTokens(SHORT_TOKEN) : []), ...listTokens(UNIT_TOKEN)]
  const isRate = ({ value, unit }: (typeof tokens)[number]) =>
    unit === 'sps' || (unit === 'k' && value <= MAX_SAMPLE_RATE)
  const rate = tokens.findLast(isRate)?.value
  const frequencies = tokens.filter((token) => !isRate(token)).map(({ value }) => value)
  if (frequencies.length === 0) return { rate, center: undefined }
  const maxRate = datatype === 'cu8' ? MAX_RTL_SDR_RATE : MAX_SAMPLE_RATE
  const center =
    frequencies.findLast((value) => value > maxRate) ??
    (rate !== undefined || NAMES_CENTER.test(name) ? Math.max(...frequencies) : undefined)
  const unexplained = frequencies.find((value) => value !== center && value <= maxRate)
  return { rate, center, unexplained: rate === undefined ? unexplained : undefined }
}

export function parseFileNameMetadata(path: string): FileNameMetadata {
  const name = posix.basename(path)
  const types = parseDatatype(name)
  for (const [pattern, datatype] of FIXED_NAMES) {
    const { rate, center } = pattern.exec(name)?.groups ?? {}
    if (center)
      return { datatype: types.datatype ?? datatype, rate: Number(rate) || undefined, center: Number(center) }
  }
  return { ...types, ...parseTuningTokens(name, types.datatype) }
}
