// Parsers for commander's options. Commander prefixes each error with the option and its value.
import { InvalidArgumentError } from 'commander'
import { parseTypedNumber, splitNumberList, type NumberSpec } from '../../src-preload/shared/typedNumbers.ts'

export const createNumberParser = (spec: NumberSpec) => (text: string) => {
  const { value, error } = parseTypedNumber(text, spec)
  if (error !== undefined) throw new InvalidArgumentError(error)
  return value
}

export const createNumberListParser =
  <Value>(parse: (text: string) => Value) =>
  (text: string) =>
    splitNumberList(text).map(parse)

export const parseNumberOption = createNumberParser({})
export const parseIntegerOption = createNumberParser({ kind: 'integer' })
export const parseFractionOption = createNumberParser({ kind: 'fraction' })
export const parseDecibelOption = createNumberParser({ unit: 'dB' })

export const parseNameList = (text: string): string[] =>
  text
    .split(',')
    .map((name) => name.trim())
    .filter(Boolean)

export function parseSnrRange(text: string): [number, number] {
  const [low, high = low, ...rest] = text.split(/:|\.\.| to /).map(parseDecibelOption)
  if (rest.length || low > high) throw new InvalidArgumentError('It must be LO:HI in dB, such as -4:18.')
  return [low, high]
}
