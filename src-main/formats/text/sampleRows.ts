import { InputError } from '../../common/errors.ts'
import type { ArrayFile } from '../arrays/types.ts'
import type { FileBytes } from '../io/bytes.ts'
import { applySiPrefix } from '../recordings/fileNames.ts'
import { createRecordingFromArray } from '../recordings/fromArray.ts'
import { resolveOption, getSingleItem } from '../resolveOption.ts'
import type { ReadContext, Reader } from '../types.ts'
import { FORMAT, IN_PHASE, QUADRATURE, readSampleColumns, findConstantStep } from './columns.ts'
import type { Column, TextLayout } from './layout.ts'
import { parseReal } from './numbers.ts'

const TIME = /^(?:t|time)(?:[ _]?[([]?(|m|u|µ|n)s(?:ec|econds)?[)\]]?)?$/i
const SECONDS: Record<string, number> = { m: 1e-3, u: 1e-6, µ: 1e-6, n: 1e-9 }

/** A recording with a sample in each row. */
export async function readSampleRows(
  file: FileBytes,
  textLayout: TextLayout,
  context: ReadContext,
): Promise<Reader> {
  const numeric = textLayout.columns.filter(({ kind }) => kind !== 'text')
  const complex = numeric.filter(({ kind }) => kind === 'complex')
  const time = numeric.find((column) => TIME.test(column.name) && findConstantStep(column))
  const axis = time ?? (numeric.length > 2 && findConstantStep(numeric[0]) ? numeric[0] : undefined)
  const rest = numeric.filter((column) => column !== axis)
  const pairs = complex.length
    ? complex.map((column) => [column])
    : rest.flatMap((i) => rest.filter((q) => q !== i).map((q) => [i, q]))
  if (!pairs.length) throw new InputError('It has one column of samples. I/Q needs two, or complex numbers.')
  const formatPairName = (pair: Column[]) => pair.map((column) => column.name).join(',')
  const named = pairs.filter(([i, q]) => !q || (IN_PHASE.test(i.name) && QUADRATURE.test(q.name)))
  const chosen = resolveOption(context, {
    option: 'samples',
    title: 'I and Q columns',
    choices: pairs.map((pair) => ({ value: formatPairName(pair), label: formatPairName(pair) })),
    clear: (getSingleItem(named) ?? (rest.length === 2 && !complex.length ? pairs[0] : undefined))
      ?.map(({ name }) => name)
      .join(','),
    doubt: 'It is not clear which columns hold I and Q.',
  })
  const [pair] = pairs.filter((pair) => formatPairName(pair) === chosen)
  const { array, warnings } = await readSampleColumns(file, textLayout, pair, [], context)
  if (!named.includes(pair) && pair[0].named && !context.options.samples) {
    warnings.push(
      `The columns "${pair[0].name}" and "${pair[1].name}" are taken as I and Q, though the file does not call them so.`,
    )
  }
  const unusableTime = time ? undefined : textLayout.columns.find(({ name }) => TIME.test(name))
  if (unusableTime) {
    warnings.push(
      `The column "${unusableTime.name}" does not hold evenly spaced numbers, so it gives no sample rate. Samples may be missing.`,
    )
  }
  const interval =
    time && (findConstantStep(time) ?? 1) * (SECONDS[TIME.exec(time.name)?.[1]?.toLowerCase() ?? ''] ?? 1)
  const inSeconds = time && (time.name.length > 4 || !time.values.every(Number.isInteger))
  const period = parsePreambleValue(textLayout, /x ?delta|sampl(?:e|ing)[ _]?(?:interval|period)/)
  const container: ArrayFile = {
    format: FORMAT,
    arrays: [],
    framesComeFirst: true,
    sampleRate:
      parsePreambleValue(textLayout, /sampl(?:e|ing)[ _]?(?:rate|frequency)|\bfs/) ??
      [period ?? (inSeconds ? interval : undefined)].map(
        (seconds) => seconds && Number((1 / seconds).toPrecision(7)),
      )[0],
    centerFrequency: parsePreambleValue(textLayout, /cent(?:er|re)[ _]?freq(?:uency)?|input ?center|\bfc/),
  }
  return { ...createRecordingFromArray(container, array), datatype: 'decimal numbers', warnings }
}

/** Parses a value in the preamble, such as `Sample rate: 100 MHz` or `Center frequency (kHz),433920`. */
function parsePreambleValue({ preamble, decimal }: TextLayout, title: RegExp): number | undefined {
  const unit = String.raw`([kmg]?)(?:hz|sps|sa?/s)`
  const pattern = new RegExp(
    String.raw`(?:${title.source})\s*(?:[([]${unit}[)\]])?[\s:=,;"]*(\d[\d.,]*(?:e[-+]?\d+)?)\s*(?:${unit}|([a-zµ]+))?`,
    'i',
  )
  const [, before, digits = '', after, otherUnit] =
    preamble.map((line) => pattern.exec(line.slice(0, 400))).find(Boolean) ?? []
  const numberText = digits.replace(/[.,]$/, '')
  const value =
    parseReal(numberText, decimal) ?? parseReal(numberText, decimal === 'point' ? 'comma' : 'point')
  return value && (!otherUnit || otherUnit === 's')
    ? applySiPrefix(String(value), after ?? before)
    : undefined
}
