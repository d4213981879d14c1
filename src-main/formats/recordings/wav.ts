import type { StartTime } from '../../../src-preload/contract/types/formats.ts'
import { InputError } from '../../common/errors.ts'
import type { FileBytes } from '../io/bytes.ts'
import { Cursor } from '../io/cursor.ts'
import { decodeNumbers, isSupportedNumberType, formatNumberType, type NumberType } from '../io/numbers.ts'
import { checkLimit, formatGroupedInteger, LIMITS } from '../limits.ts'
import { recordQuestion } from '../resolveOption.ts'
import type { ReadContext, RecordingReader } from '../types.ts'
import { parseFileNameMetadata } from './fileNames.ts'
import { normalizeDatetime, parseFileNameTime } from './startTime.ts'
import { getBytesPerSample, createSingleCapture, createSampleStream } from './stream.ts'
import type { SampleFormat, Segment } from './storedSamples.ts'

const [PCM, IEEE_FLOAT, EXTENSIBLE] = [1, 3, 0xfffe]
const UNKNOWN_LENGTH = 0xffffffff
const WRAP = 2 ** 32
const MAX_HEADER_BYTES = 1 << 16

interface Chunks {
  /** The first of each kind but `data`. */
  headers: Map<string, Buffer>
  data: { position: number; length: number }[]
  warnings: string[]
}

function readChunks(file: FileBytes): Chunks {
  const input = new Cursor(file)
  const chunks: Chunks = { headers: new Map(), data: [], warnings: [] }
  const startsChunk = (position: number) => {
    if (position + 8 > file.size) return false
    const header = input.peek(position, 8)
    const id = header.toString('latin1', 0, 4)
    return id === 'data' || (/^[\w ]{4}$/.test(id) && position + 8 + header.readUInt32LE(4) <= file.size)
  }
  for (input.position = 12; input.remaining >= 8;) {
    const header = input.readBytes(8)
    const id = header.toString('latin1', 0, 4)
    const { position, remaining: left } = input
    let length = header.readUInt32LE(4)
    if (id === 'data') {
      const ds64 = chunks.headers.get('ds64')
      if (length === UNKNOWN_LENGTH && ds64 && ds64.length >= 16) length = Number(ds64.readBigUInt64LE(8))
      const declared = length
      const isValidChunkEnd = (end: number) =>
        end <= file.size && (file.size - end < 8 || startsChunk(end + (end % 2)) || startsChunk(end))
      // Recorders that crash leave a length of 0 or a stale one, and those without RF64 let it wrap at 4 GiB.
      while (!isValidChunkEnd(position + length) && length < left) length += WRAP
      const tagFollows =
        declared + 4 <= left &&
        /^(LIST|kiwi|auxi|ID3|TAG)/i.test(input.peek(position + declared, 4).toString())
      if (length > left) length = tagFollows ? declared : left
      if (length !== declared) {
        chunks.warnings.push(
          `Its header gives the data length as ${formatGroupedInteger(declared)} bytes, but ${formatGroupedInteger(length)} are there` +
            `${length < declared && declared !== UNKNOWN_LENGTH ? ': it is cut short' : ''}. The length was repaired, and all of them are read.`,
        )
      }
      if (length) checkLimit(chunks.data.push({ position, length }), LIMITS.segments, 'data chunks')
    } else if (!startsChunk(position - 8)) {
      if (!chunks.data.length) throw new InputError('Its WAV header is cut short or corrupt.')
      chunks.warnings.push(
        `The last ${formatGroupedInteger(left + 8)} bytes are no WAV chunk, and are not read.`,
      )
      break
    } else if (['fmt ', 'ds64', 'auxi'].includes(id) && !chunks.headers.has(id)) {
      chunks.headers.set(id, file.read(position, Math.min(length, MAX_HEADER_BYTES)))
    }
    const end = position + length
    input.position = length % 2 && !startsChunk(end) ? end + 1 : end
  }
  return chunks
}

function parseFormatChunk(fmt: Buffer): SampleFormat {
  const declared = fmt.readUInt16LE(0)
  const encoding = declared === EXTENSIBLE && fmt.length >= 26 ? fmt.readUInt16LE(24) : declared
  const channels = fmt.readUInt16LE(2)
  const packedBytes = Math.ceil(fmt.readUInt16LE(14) / 8)
  // The block alignment gives the size of a word, which may be wider than its bits. Some writers leave it wrong.
  const wordBytes = fmt.readUInt16LE(12) / channels
  const bytes =
    [2, 3, 4].includes(wordBytes) &&
    wordBytes > packedBytes &&
    (packedBytes === 3 || fmt.readUInt32LE(8) === fmt.readUInt32LE(4) * channels * wordBytes)
      ? wordBytes
      : packedBytes
  const kind = encoding === IEEE_FLOAT ? 'float' : bytes === 1 ? 'unsigned' : 'signed'
  const type: NumberType = { kind, bytes, bigEndian: false }
  if ((encoding !== PCM && encoding !== IEEE_FLOAT) || !isSupportedNumberType(type) || channels === 0) {
    throw new InputError(
      `It is a WAV of encoding ${encoding} with ${channels} channel(s) of ${8 * bytes} bits. Only PCM and float hold I/Q.`,
    )
  }
  return { type, complex: channels === 2, channels: channels === 2 ? 1 : channels }
}

/** The specification puts 24 bits at the top of a 4-byte word, but ALSA's arecord puts them at the bottom. */
function isRightJustified(file: FileBytes, { position, length }: Chunks['data'][number]): boolean {
  const wordCount = Math.min(length / 4, 4096)
  const words = [0, 0.5, 1].flatMap((fraction) => {
    const start = position + 4 * Math.floor(fraction * (length / 4 - wordCount))
    return Array.from(
      decodeNumbers(file.read(start, 4 * wordCount), { kind: 'signed', bytes: 4, bigEndian: false }),
    )
  })
  return words.some((word) => word & 0xff) && words.every((word) => word === (word << 8) >> 8)
}

/** A SYSTEMTIME has no zone: year, month, day of the week, day, hour, minute, second and millisecond. */
function parseAuxiStartTime(auxi: Buffer | undefined): StartTime | undefined {
  if (!auxi || auxi.length < 16) return undefined
  const [year, month, , day, hour, minute, second, millis] = [4, 2, 2, 2, 2, 2, 2, 3].map((width, index) =>
    String(auxi.readUInt16LE(2 * index)).padStart(width, '0'),
  )
  const time = normalizeDatetime(`${year}-${month}-${day}T${hour}:${minute}:${second}.${millis}`)
  return time ? { time, source: 'metadata' } : undefined
}

/** SpectraVue's layout: the start and stop as Windows SYSTEMTIMEs, then the centre. SDR Console writes XML instead. */
function parseAuxiCenterFrequency(auxi: Buffer | undefined): number | undefined {
  if (!auxi || auxi.length < 36) return undefined
  if (!/^(\ufeff)?</.test(auxi.toString('utf16le', 0, 4))) return auxi.readUInt32LE(32) || undefined
  return Number(/RadioCenterFreq="(\d+)"/.exec(auxi.toString('utf16le'))?.[1]) || undefined
}

/** RIFF or RF64. Left is I and right is Q. */
export function readWav(name: string, file: FileBytes, context: ReadContext): RecordingReader {
  const { headers, data, warnings } = readChunks(file)
  const fmt = headers.get('fmt ')
  if (!fmt || fmt.length < 16) throw new InputError('It is a WAV file without a format chunk.')
  const format = parseFormatChunk(fmt)
  if (
    format.type.bytes === 4 &&
    fmt.readUInt16LE(14) === 24 &&
    data.length &&
    isRightJustified(file, data[0])
  )
    format.type.bits = 24
  let samples = 0
  const segments = data.map(({ position, length }): Segment => {
    const sampleStart = samples
    samples += Math.floor(length / getBytesPerSample(format))
    return { sampleStart, position }
  })
  const stream = createSampleStream({ bytes: file, format, segments, samples }, context)

  const nameMetadata = parseFileNameMetadata(name)
  const center = parseAuxiCenterFrequency(headers.get('auxi')) ?? nameMetadata.center ?? null
  const namedTime = parseFileNameTime(name)
  const headerRate = fmt.readUInt32LE(4)
  const namedRate =
    nameMetadata.rate ??
    (format.complex && nameMetadata.unexplained !== center ? nameMetadata.unexplained : undefined)
  const isRateAmbiguous = namedRate !== undefined && headerRate > 0 && namedRate !== headerRate
  if (isRateAmbiguous) {
    const { rate } = context.options
    const choices = [
      { value: String(headerRate), label: `${headerRate} Hz, from the header` },
      { value: String(namedRate), label: `${namedRate} Hz, from the name` },
    ]
    recordQuestion(context, {
      option: 'rate',
      title: 'Sample rate',
      choices,
      value: rate === undefined ? null : String(rate),
    })
    if (rate === undefined) {
      warnings.push(
        `The header gives the sample rate as ${headerRate} Hz, but the name says ${namedRate} Hz. Choose one (--rate).`,
      )
    }
  }
  return {
    ...stream,
    format: !format.complex && format.channels === 1 ? 'WAV (mono audio)' : 'WAV',
    datatype: `${format.complex ? 'complex' : 'real'} ${formatNumberType(format.type)}`,
    sampleRate: isRateAmbiguous ? null : headerRate || (namedRate ?? null),
    captures: createSingleCapture(center),
    startTime: namedTime?.time.endsWith('Z') ? namedTime : parseAuxiStartTime(headers.get('auxi')),
    annotations: [],
    warnings,
  }
}
