import { crc32 } from 'node:zlib'
import { InputError } from '../../common/errors.ts'
import { readLeadingBytes, type FileBytes } from '../io/bytes.ts'
import type { ReadContext, RecordingReader } from '../types.ts'
import { formatEpochSeconds } from './startTime.ts'
import type { SampleFormat } from './storedSamples.ts'
import { checkTrailingBytes, createSampleStream, createSingleCapture, getBytesPerSample } from './stream.ts'

/** Little-endian: rate (32 bits), centre (64), start time (64), bits per component (32), filler (32), CRC-32. */
const HEADER_BYTES = 32
const CHECKED_BYTES = 28
/** Versions before 7 wrote seconds, and later ones milliseconds. */
const MAX_EPOCH_SECONDS = 1e11

const hasSampleSize = (header: Buffer) =>
  header.length >= HEADER_BYTES && [16, 24].includes(header.readUInt32LE(20))

export const hasSdrangelHeader = (header: Buffer) =>
  hasSampleSize(header) && crc32(header.subarray(0, CHECKED_BYTES)) === header.readUInt32LE(CHECKED_BYTES)

/** SDRangel's .sdriq, whose 24-bit components are sign-extended to 32 bits. */
export function readSdrangel(file: FileBytes, context: ReadContext): RecordingReader {
  const header = readLeadingBytes(file, HEADER_BYTES)
  if (!hasSampleSize(header)) {
    throw new InputError(
      'Its name says that it is an SDRangel recording, but it has no header with a sample size of 16 or 24 bits. To read it as raw samples, give --datatype.',
    )
  }
  const bits = header.readUInt32LE(20)
  const format: SampleFormat = {
    type: { kind: 'signed', bigEndian: false, ...(bits === 24 ? { bytes: 4, bits } : { bytes: 2 }) },
    complex: true,
    channels: 1,
  }
  const dataBytes = file.size - HEADER_BYTES
  const samples = Math.floor(dataBytes / getBytesPerSample(format))
  const timestamp = Number(header.readBigUInt64LE(12))
  const milliseconds = timestamp < MAX_EPOCH_SECONDS ? 1000 * timestamp : timestamp
  const warnings = checkTrailingBytes(dataBytes, format)
  if (!hasSdrangelHeader(header))
    warnings.push('Its header fails its CRC, so the sample rate, centre frequency and time may be wrong.')
  const segments = [{ sampleStart: 0, position: HEADER_BYTES }]
  return {
    ...createSampleStream({ bytes: file, format, segments, samples }, context),
    format: 'SDRangel',
    datatype: `complex int${bits}`,
    sampleRate: header.readUInt32LE(0),
    captures: createSingleCapture(
      Number(header.readBigUInt64LE(4)) || null,
      formatEpochSeconds(Math.floor(milliseconds / 1000), (milliseconds % 1000) / 1000),
    ),
    annotations: [],
    warnings,
  }
}
