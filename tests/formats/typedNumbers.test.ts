import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseSnrRange } from '../../src-main/cli/optionParsers.ts'
import {
  ACCEPTANCE_SPEC,
  CENTER_FREQUENCY_SPEC,
  formatTypedNumber,
  parseTypedNumber,
  SAMPLE_RATE_SPEC,
  splitNumberList,
} from '../../src-preload/shared/typedNumbers.ts'

test.each([
  [2.4e6, SAMPLE_RATE_SPEC, '2.4M|2,4M|2.4 MS/s|2.4Msps|2400k|2.4e6|2,400,000|2.400.000|2 400 000|2_400_000'],
  [250e3, SAMPLE_RATE_SPEC, '250k|250 kHz|250K|250,000| 250000 |.25M|２５０ｋ'],
  [433.92e6, CENTER_FREQUENCY_SPEC, '433.92 MHz|433.92mhz|433,92 M|0.43392G|433\u202f920\u202f000 Hz'],
  [0.95, ACCEPTANCE_SPEC, '0.95|95%|95 %|95|0,95|.95|0,950'],
  [0.975, ACCEPTANCE_SPEC, '97,5|97.5%|0.975|97,500'],
  [0.005, { kind: 'fraction' }, '0.5%|0.005'],
  [38.4, { unit: 'kBd' }, '38.4|38400 Bd|38.4k|38,4 kbaud'],
  [-4, { unit: 'dB' }, '-4|−4 dB|–4dB|- 4'],
  [32000, { kind: 'integer' }, '32k|32,000|3.2e4'],
  [0.25, { unit: 's' }, '250 ms|0,25 s|250000 µs'],
  [1234.5, {}, '1,234.5|1.234,5|1234,5'],
])('%d is read from each spelling', (value, spec, spellings) => {
  for (const text of spellings.split('|')) expect(parseTypedNumber(text, spec), text).toEqual({ value })
})

test.each([
  ['fast', SAMPLE_RATE_SPEC, /in Hz such as 2400000 or 2\.4M, .*above 0.*; got "fast"/],
  ['0', SAMPLE_RATE_SPEC, /above 0/],
  ['', {}, /got ""/],
  ['5 dB', SAMPLE_RATE_SPEC, /got "5 dB"/],
  ['1.2.3', {}, /Expected a number/],
  ['1m', {}, /Expected a number/],
  ['1.5', { kind: 'integer' }, /an integer/],
  ['100', ACCEPTANCE_SPEC, /below 100%/],
  ['1,234', {}, /ambiguous\. Write 1234 or 1\.234\./],
  ['433,920 kHz', CENTER_FREQUENCY_SPEC, /Write 433920 kHz or 433\.92 kHz/],
])('%j is refused with the reason', (text, spec, message) => {
  expect(parseTypedNumber(text, spec).error).toMatch(message)
})

test('what a field shows reads back as its value', async () => {
  const specs = fc.constantFrom(
    {},
    { unit: 'Hz' },
    { unit: 'kHz' },
    { kind: 'fraction', min: -1e12, max: 1e12 },
  )
  await fc.assert(
    fc.property(fc.integer(), fc.integer({ min: -12, max: 2 }), specs, (mantissa, exponent, spec) => {
      const value = Number(`${mantissa}e${exponent}`)
      expect(parseTypedNumber(formatTypedNumber(value, spec), spec)).toEqual({ value })
    }),
    { seed: 1, numRuns: 2000 },
  )
})

test('lists and ranges keep units with their numbers', () => {
  expect(splitNumberList('0 dB, 6 dB −4,12')).toEqual(['0 dB', '6 dB', '−4', '12'])
  expect(splitNumberList('0,5; 1,5')).toEqual(['0,5', '1,5'])
  expect(parseSnrRange('−4 dB to 18,5 dB')).toEqual([-4, 18.5])
})
