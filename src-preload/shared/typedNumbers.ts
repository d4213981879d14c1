// Reads numbers as people type them, for every field of the window and every option of the command line.

/** What a field or an option accepts. Limits are in `unit`, or fractions. */
export interface NumberSpec {
  /** A fraction is typed as 0.95, 95% or 95: a bare number above 1 is in percent. */
  kind?: 'real' | 'integer' | 'fraction'
  /** The unit of the result and of a bare number, such as Hz, kHz, Bd, S/s, dB or ms. */
  unit?: string
  min?: number
  max?: number
  exclusiveMin?: number
  exclusiveMax?: number
}

/** `error` is a whole sentence that names what was expected and what was typed. */
export type ParsedNumber = { value: number; error?: undefined } | { value?: undefined; error: string }

/** δ, the share of known frames to accept. */
export const ACCEPTANCE_SPEC: NumberSpec = { kind: 'fraction', exclusiveMin: 0, exclusiveMax: 1 }
export const SAMPLE_RATE_SPEC: NumberSpec = { unit: 'Hz', exclusiveMin: 0, max: 1e12 }
export const CENTER_FREQUENCY_SPEC: NumberSpec = { unit: 'Hz', min: -1e12, max: 1e12 }

/** Lower-case m is mega, as in 433.92mhz: no rate, frequency or count here is in thousandths. */
const PREFIX_EXPONENTS: Record<string, number> = { '': 0, k: 3, m: 6, g: 9 }
const RATE_UNIT = /^([kmg]?)(hz|bd|baud|sps|sa?\/s|samples\/s|sym\/s)$/i
const TIME_EXPONENTS = new Map(Object.entries({ s: 0, sec: 0, ms: -3, us: -6, μs: -6, ns: -9 }))
const NUMBER = /^([+-]?) ?([.,]?\d(?:[\d.,_' ]*\d)?[.,]?)(?:e([+-]?\d{1,3}))? ?(.*)$/i

const normalizeText = (text: string) =>
  text.normalize('NFKC').replace(/[−–]/g, '-').replaceAll('’', "'").replace(/\s+/g, ' ').trim()

/** The power of ten that converts a number followed by `suffix` to the spec's unit, if the suffix fits it. */
function getSuffixExponent(suffix: string, { kind, unit = '' }: NumberSpec): number | undefined {
  const [typed, expected] = [suffix, normalizeText(unit)].map((text) => text.toLowerCase())
  if (typed === '' || typed === expected) return 0
  if (kind === 'fraction') return typed === '%' ? -2 : undefined
  const rateUnit = RATE_UNIT.exec(expected)
  const prefix = /^[kmg]$/.test(typed) ? typed : undefined
  if (rateUnit) {
    const typedPrefix = prefix ?? RATE_UNIT.exec(typed)?.[1]
    return typedPrefix === undefined
      ? undefined
      : PREFIX_EXPONENTS[typedPrefix] - PREFIX_EXPONENTS[rateUnit[1]]
  }
  const [from, to] = [typed, expected].map((name) => TIME_EXPONENTS.get(name))
  if (from !== undefined && to !== undefined) return from - to
  return kind === 'integer' && prefix ? PREFIX_EXPONENTS[prefix] : undefined
}

/** The plain decimals that `digits` can mean: two for 1,234, whose comma may group digits or mark decimals. */
function listDecimalReadings(digits: string): string[] {
  if (/^\d*\.?\d*$/.test(digits)) return [digits]
  const readings = /^\d*,\d*$/.test(digits) ? [digits.replace(',', '.')] : []
  const grouped = /^([1-9]\d{0,2}([.,_' ])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d*))?$/.exec(digits)
  return grouped ? [`${grouped[1].replace(/\D/g, '')}.${grouped[3] ?? ''}`, ...readings] : readings
}

const isWithinSpec = (value: number, { kind, min, max, exclusiveMin, exclusiveMax }: NumberSpec) =>
  (kind === 'integer' ? Number.isSafeInteger(value) : Number.isFinite(value)) &&
  value >= (min ?? (kind === 'fraction' ? 0 : -Infinity)) &&
  value <= (max ?? (kind === 'fraction' ? 1 : Infinity)) &&
  value > (exclusiveMin ?? -Infinity) &&
  value < (exclusiveMax ?? Infinity)

/** Text that `parseTypedNumber` reads back as `value`, to 15 digits. */
export function formatTypedNumber(value: number, { kind, unit }: NumberSpec = {}): string {
  const round = (scaled: number) => Number(scaled.toPrecision(15))
  if (kind === 'fraction') return `${round(100 * value)}%`
  const power = Math.min(3, Math.floor(Math.log10(Math.abs(value)) / 3))
  const hasPrefix = RATE_UNIT.exec(unit ?? '')?.[1] === '' && power > 0
  return hasPrefix ? `${round(value / 1000 ** power)}${' kMG'[power]}` : String(round(value))
}

function describeSpec(spec: NumberSpec): string {
  const { kind, unit, min, max, exclusiveMin, exclusiveMax } = spec
  const limits = Object.entries({
    'at least': min,
    above: exclusiveMin,
    'at most': max,
    below: exclusiveMax,
  }).flatMap(([relation, limit]) =>
    limit === undefined ? [] : [`${relation} ${formatTypedNumber(limit, spec)}`],
  )
  const noun =
    kind === 'fraction'
      ? 'a fraction such as 0.95 or 95%'
      : `${kind === 'integer' ? 'an integer' : 'a number'}${unit ? ` in ${unit}` : ''}`
  const example = unit === 'Hz' ? ' such as 2400000 or 2.4M' : ''
  return [noun + example, limits.join(' and ')].filter(Boolean).join(', ')
}

/** Reads 2.4M, 433.92 MHz, 2,400,000, 1e6, −4 dB, 95% and 97,5. The decimal text is scaled, so nothing is rounded twice. */
export function parseTypedNumber(text: string, spec: NumberSpec = {}): ParsedNumber {
  const [, sign, digits = '', exponent = '0', suffix = ''] = NUMBER.exec(normalizeText(text)) ?? []
  const suffixExponent = getSuffixExponent(suffix, spec)
  const readings = digits && suffixExponent !== undefined ? listDecimalReadings(digits) : []
  const values = readings
    .map((reading) => {
      const scale = (shift: number) => Number(`${sign}${reading}e${Number(exponent) + shift}`) + 0
      const isPercent = spec.kind === 'fraction' && !suffix && scale(0) > 1
      return scale(isPercent ? -2 : (suffixExponent ?? 0))
    })
    .filter((value) => isWithinSpec(value, spec))
  // Nobody types a count, or a rate in plain hertz, to three decimals.
  const isGrouped =
    suffixExponent === 0 && (spec.kind === 'integer' || RATE_UNIT.exec(spec.unit ?? '')?.[1] === '')
  if (values.length === 1 || (values.length > 1 && isGrouped)) return { value: values[0] }
  const typed = JSON.stringify(text.trim())
  if (values.length === 0) return { error: `Expected ${describeSpec(spec)}; got ${typed}.` }
  const spellings = readings.map((reading) => `${sign}${Number(reading)} ${suffix}`.trim())
  return { error: `The comma in ${typed} is ambiguous. Write ${spellings.join(' or ')}.` }
}

/** Items are separated by semicolons if there are any, and otherwise by commas or spaces. A unit stays with its number. */
export const splitNumberList = (text: string): string[] =>
  text
    .split(text.includes(';') ? ';' : /,|\s+(?=[+\-−–.\d])/)
    .map((item) => item.trim())
    .filter(Boolean)
