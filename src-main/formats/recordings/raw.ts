import { InputError } from '../../common/errors.ts'
import type { InputSource } from '../archives/members.ts'
import type { FileBytes } from '../io/bytes.ts'
import { formatGroupedInteger } from '../limits.ts'
import { resolveOption } from '../resolveOption.ts'
import type { ReadContext, RecordingReader } from '../types.ts'
import { resolveDatatype, DATATYPES, parseSampleFormat } from './datatypes.ts'
import { parseFileNameMetadata, type FileNameMetadata } from './fileNames.ts'
import { findLikelierDatatype } from './guessDatatype.ts'
import { readPortaPackMetadata } from './sidecars.ts'
import { getBytesPerSample, checkTrailingBytes, createSingleCapture, createSampleStream } from './stream.ts'

const COMMON_DATATYPES: Record<string, string> = {
  cu8: 'cu8 (RTL-SDR)',
  ci8: 'ci8 (cs8, HackRF)',
  ci16_le: 'ci16_le (cs16, USRP)',
  cf32_le: 'cf32_le (cf32, GNU Radio)',
}

function describeMissingDatatype(file: FileBytes, { candidateDatatypes }: FileNameMetadata): string {
  if (candidateDatatypes) {
    const [complex, real] = candidateDatatypes
    return `Its extension means I/Q (${complex}) to SatDump, but one real channel (${real}) to rtl_433.`
  }
  const guess = findLikelierDatatype(file)
  return `It is in no format that Wavesift knows. If it holds raw samples, their type is needed.${guess ? ` They look like ${guess}.` : ''}`
}

/** Reads headerless samples, whose only metadata is the file name or PortaPack's sidecar. */
export async function readRaw(
  source: InputSource,
  file: FileBytes,
  context: ReadContext,
): Promise<RecordingReader> {
  const { options } = context
  const nameMetadata = parseFileNameMetadata(source.name)
  const sidecar = await readPortaPackMetadata(source)
  const given = options.datatype && resolveDatatype(options.datatype)
  if (options.datatype && !given) {
    throw new InputError(
      `--datatype ${options.datatype} is not known. It can be cs8, cs16, cf32, ${DATATYPES.join(', ')}.`,
    )
  }
  const datatype = resolveOption(
    { ...context, options: { datatype: given } },
    {
      option: 'datatype',
      title: 'Sample type',
      choices: [
        ...new Set([
          ...(nameMetadata.candidateDatatypes ?? []),
          ...Object.keys(COMMON_DATATYPES),
          ...DATATYPES,
        ]),
      ].map((value) => ({
        value,
        label: COMMON_DATATYPES[value] ?? value,
      })),
      clear: nameMetadata.datatype,
      doubt: given || nameMetadata.datatype ? '' : describeMissingDatatype(file, nameMetadata),
    },
  )
  const format = parseSampleFormat(datatype)
  const samples = Math.floor(file.size / getBytesPerSample(format))
  const warnings = checkTrailingBytes(file.size, format)
  const rate = sidecar?.rate ?? nameMetadata.rate
  const center = sidecar?.center ?? nameMetadata.center
  if (nameMetadata.unexplained && (options.rate ?? options.center ?? rate) === undefined) {
    warnings.push(
      `Its name holds ${formatGroupedInteger(nameMetadata.unexplained)} Hz, which could be the sample rate or the ${center ? 'bandwidth' : 'centre frequency'}.`,
    )
  }
  const stream = createSampleStream(
    { bytes: file, format, segments: [{ sampleStart: 0, position: 0 }], samples },
    context,
  )
  return {
    ...stream,
    origin: { ...stream.origin, paths: sidecar ? [file.path, sidecar.path] : [file.path] },
    format: sidecar?.rate ? 'PortaPack' : 'Raw samples',
    datatype,
    sampleRate: rate ?? null,
    captures: createSingleCapture(center ?? null),
    annotations: [],
    warnings,
  }
}
