import { posix } from 'node:path'
import { InputError } from '../common/errors.ts'
import { COMPRESSIONS } from './archives/compression.ts'
import { createArchiveSources, type InputSource } from './archives/members.ts'
import { listTarMembers } from './archives/tar.ts'
import { listZipMembers } from './archives/zip.ts'
import { readMatlab } from './arrays/matlab.ts'
import { NPY_MAGIC, readNpy, readNpyMembers } from './arrays/npy.ts'
import { openArrays } from './arrays/open.ts'
import type { ArrayFile } from './arrays/types.ts'
import { readLeadingBytes, type FileBytes } from './io/bytes.ts'
import { decompressToScratch } from './io/decompress.ts'
import { readPickle } from './pickle/arrays.ts'
import { parseFileNameMetadata } from './recordings/fileNames.ts'
import { hasGnuRadioHeader, readGnuRadio } from './recordings/gnuRadio.ts'
import { readRaw } from './recordings/raw.ts'
import { hasSdrangelHeader, readSdrangel } from './recordings/sdrangel.ts'
import { findDescribedSource, openDetachedHeader } from './recordings/sidecars.ts'
import { listCollectionSources, readSigmf, replaceSigmfSuffix } from './recordings/sigmf.ts'
import { readWav } from './recordings/wav.ts'
import { readText } from './text/readText.ts'
import type { ReadContext, Reader } from './types.ts'

const HDF5_MAGIC = '\x89HDF\r\n\x1a\n'
/** Protocols 2 to 5 announce themselves; 0 and 1 begin with a container or a constructor. */
// eslint-disable-next-line no-control-regex
const PICKLE_START = /^(\x80[\x02-\x05][\x95}\](c]|\(+[dl]p\d+\r?\n|\(*c[\w.]+\r?\n\w+\r?\n|\}q[\0\x01])/
const TEXT_EXTENSION = /\.(csv|tsv|txt)$/i
export const CLASS_LISTS = ['classes-fixed.json', 'classes-fixed.txt', 'classes.json', 'classes.txt']

/** What a file must be, going by its extension. */
const EXPECTED: [RegExp, string][] = [
  [/\.npy$/i, 'a NumPy array'],
  [/\.(npz|zip)$/i, 'a zip archive'],
  [/\.(h5|hdf5?)$/i, 'an HDF5 file'],
  [/\.mat$/i, 'a MATLAB file of version 5 or later'],
  [/\.wav$/i, 'a RIFF or RF64 WAV file'],
  [/\.(sigmf|tar)$/i, 'a tar archive'],
  [/\.(gz|tgz|bz2|xz)$/i, 'a compressed file'],
]

/** One file by its content, and by its name where the content cannot tell. An archive gives its members. */
export async function openFile(
  source: InputSource,
  context: ReadContext,
  isDecompressed = false,
): Promise<Reader | InputSource[]> {
  const { name } = source
  const described = findDescribedSource(source)
  if (described) return openFile(described, context, isDecompressed)
  if (/\.sigmf-meta$/i.test(name)) return readSigmf(source, undefined, context)
  const file = await source.open()
  if (/\.sigmf-collection$/i.test(name)) return listCollectionSources(source, file)
  const meta =
    source.findSibling(replaceSigmfSuffix(name, 'meta')) ??
    source.findSibling(`${posix.parse(name).name}.sigmf-meta`)
  if (file.size === 0) throw new InputError('It is empty: too short to hold a sample.')
  if (meta && /\.sigmf-data$/i.test(name)) return readSigmf({ ...source, ...meta }, undefined, context)
  if (meta && (await referencesDataFile({ ...source, ...meta }, name)))
    return readSigmf({ ...source, ...meta }, file, context)

  const leadingBytes = readLeadingBytes(file, 520)
  const start = leadingBytes.toString('latin1')
  const openArrayFile = async (read: ArrayFile) =>
    openArrays({ ...read, classNames: read.classNames ?? (await readSidecarClassNames(source)) }, context)
  if (start.startsWith('ustar', 257)) return createArchiveSources(await listTarMembers(file))
  if (/^(RIFF|RF64|BW64)....WAVE/s.test(start)) return readWav(name, file, context)
  if (start.startsWith(NPY_MAGIC))
    return openArrayFile({ format: 'NumPy array', arrays: readNpy('X', file), framesComeFirst: true })
  if (start.startsWith(HDF5_MAGIC) || start.startsWith(HDF5_MAGIC, 512)) {
    const { readHdf5 } = await import('./arrays/hdf5.ts')
    return openArrayFile(await readHdf5(file, start.startsWith('MATLAB'), context))
  }
  if (start.startsWith('MATLAB 5.0')) return openArrayFile(await readMatlab(file, context))
  if (start.startsWith('PK\x03\x04')) {
    const members = await listZipMembers(file, context)
    return members.every(({ name }) => /^[^/]+\.npy$/.test(name)) || /\.npz$/i.test(name)
      ? openArrayFile(await readNpyMembers(members.filter(({ name }) => name.endsWith('.npy'))))
      : createArchiveSources(members)
  }

  if (!context.options.datatype) {
    if (hasSdrangelHeader(leadingBytes) || /\.sdriq$/i.test(name)) return readSdrangel(file, context)
    const detached = hasGnuRadioHeader(leadingBytes) ? undefined : await openDetachedHeader(source)
    if (detached || hasGnuRadioHeader(leadingBytes)) return readGnuRadio(file, detached, context)
  }

  // The signatures below are short enough to occur at the start of raw samples.
  const expected = EXPECTED.find(([extension]) => extension.test(name))?.[1]
  const isText = TEXT_EXTENSION.test(name)
  const isPickle = /\.(pkl|pickle)$/i.test(name)
  const { datatype, candidateDatatypes } = parseFileNameMetadata(name)
  if (!expected && !isText && !isPickle && (context.options.datatype || datatype || candidateDatatypes))
    return readRaw(source, file, context)
  const compression = COMPRESSIONS.find(({ magic }) => magic.test(start))
  if (compression && isDecompressed) throw new InputError('It is compressed more than once. Unpack it first.')
  if (compression) {
    const content = await decompressToScratch(file, compression.decoder, context)
    return openFile(
      { ...source, name: name.replace(/\.(gz|tgz|bz2|xz)$/i, ''), open: async () => content },
      context,
      true,
    )
  }
  if (isPickle || PICKLE_START.test(start)) return openArrayFile(readPickle(file, context))
  if (expected && !context.options.datatype)
    throw new InputError(`Its name says that it is ${expected}, but it does not begin as one.`)
  if (
    isText ||
    (!context.options.datatype && /^[\t-\r -~]*\d[\t-\r -~]*$/.test(start) && start.includes('\n'))
  ) {
    return readText(file, await readSidecarClassNames(source), context)
  }
  if (/\.sigmf-data$/i.test(name) && !context.options.datatype) {
    throw new InputError(
      `Its metadata, ${replaceSigmfSuffix(name, 'meta')}, is missing. To read it as raw samples, give --datatype.`,
    )
  }
  return readRaw(source, file, context)
}

/** A non-conforming dataset keeps its own name, which its metadata states. */
async function referencesDataFile(meta: InputSource, name: string): Promise<boolean> {
  return (await readLeadingText(await meta.open())).includes(JSON.stringify(posix.basename(name)))
}

const readLeadingText = async (file: FileBytes) => new TextDecoder().decode(readLeadingBytes(file, 1 << 20))

/** A name on each line, or a Python or JSON list. */
async function readSidecarClassNames(source: InputSource): Promise<string[] | undefined> {
  const list = CLASS_LISTS.map((name) => source.findSibling(name)).find(Boolean)
  if (!list) return undefined
  const text = await readLeadingText(await list.open())
  const quoted = [...text.matchAll(/(['"])(.*?)\1/g)].map((match) => match[2])
  return quoted.length
    ? quoted
    : text
        .split(/[\r\n,]+/)
        .map((name) => name.trim())
        .filter(Boolean)
}
