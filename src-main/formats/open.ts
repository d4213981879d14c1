import { statSync } from 'node:fs'
import { basename, dirname, posix, resolve } from 'node:path'
import { InputError } from '../common/errors.ts'
import { listDirectorySources, createFileSource, type InputSource } from './archives/members.ts'
import { readNpyMembers } from './arrays/npy.ts'
import { openArrays } from './arrays/open.ts'
import { assembleDataset, type DatasetPart } from './datasets/assemble.ts'
import { matchesRoleName } from './datasets/roles.ts'
import { prefixErrorWithFileName, wrapReadErrors, finalizeReader } from './finalizeReader.ts'
import { CLASS_LISTS, openFile } from './openFile.ts'
import { resolveDatatype } from './recordings/datatypes.ts'
import { COPY_SUFFIX } from './recordings/fileNames.ts'
import { findDescribedSource } from './recordings/sidecars.ts'
import { resolveOption } from './resolveOption.ts'
import type { DatasetReader, ReadContext, Reader } from './types.ts'

const DATA_EXTENSION =
  /\.(np[yz]|pkl|pickle|dat|h5|hdf5?|mat|csv|tsv|txt|wav|sigmf(-meta|-data)?|sdriq|iq|raw|bin|data|gz|bz2|xz)$/i
const IGNORED_FILES = /(^|\/)(\.|__MACOSX|(readme|licen[cs]e|copying|notice)[^/]*$)/i

/** Also where copying added a suffix, as in `a.cu8 (3)`. */
export function hasDataExtension(name: string): boolean {
  const original = name.replace(COPY_SUFFIX, '')
  return DATA_EXTENSION.test(original) || resolveDatatype(posix.extname(original).slice(1)) !== undefined
}

/** Opens one file, or several files and directories as one dataset. Invalid input throws an InputError that names its file. */
export async function openFiles(paths: string[], context: ReadContext): Promise<Reader> {
  const parts = await openPaths(paths, context)
  const [{ reader }] = parts
  const isSingleRecording = parts.length === 1 && reader.kind === 'recording' && !context.options.frameLength
  if (!isSingleRecording) return assembleDataset(parts, context)
  return {
    ...reader,
    origin: { ...reader.origin, paths: [...paths.map((path) => resolve(path)), ...reader.origin.paths] },
  }
}

export async function openDataset(paths: string[], context: ReadContext): Promise<DatasetReader> {
  return assembleDataset(await openPaths(paths, context), context)
}

async function openPaths(paths: string[], context: ReadContext): Promise<DatasetPart[]> {
  const files: InputSource[] = []
  const parts: DatasetPart[] = []
  for (const path of new Set(paths.map((path) => resolve(path)))) {
    try {
      const stats = statSync(path)
      if (stats.isFile()) files.push(createFileSource(path))
      else if (!stats.isDirectory()) throw new InputError('It is neither a file nor a directory.')
      else
        parts.push(
          ...(await openCollection(
            await listDirectorySources(path, paths.length > 1 ? dirname(path) : path),
            0,
            context,
          )),
        )
    } catch (error) {
      throw prefixErrorWithFileName(basename(path), error)
    }
  }
  const dataFiles = files.length > 1 ? excludeSidecarFiles(files) : files
  return [...parts, ...(await openSources(dataFiles.length ? dataFiles : files, 0, context))]
}

/** Excludes sidecar files, which are only read with another file. */
export function excludeSidecarFiles(sources: InputSource[]): InputSource[] {
  const names = new Set(sources.map(({ name }) => name))
  return sources.filter((source) => {
    const { name } = source
    const stem = posix.join(posix.dirname(name), posix.parse(name).name)
    const described = !name.endsWith('.sigmf-meta') && names.has(`${stem}.sigmf-meta`)
    return (
      !described &&
      !findDescribedSource(source) &&
      !CLASS_LISTS.includes(posix.basename(name)) &&
      !IGNORED_FILES.test(name)
    )
  })
}

/** The files of a directory or an archive. */
async function openCollection(
  all: InputSource[],
  depth: number,
  context: ReadContext,
): Promise<DatasetPart[]> {
  if (depth > 1) throw new InputError('It is an archive within an archive. Unpack it first.')
  const { member, frameLength } = context.options
  let sources = excludeSidecarFiles(all).filter(({ name }) => hasDataExtension(name))
  if (!sources.length) throw new InputError('It holds no file in a format that Wavesift knows.')
  const described = sources.filter(({ name }) => name.endsWith('.sigmf-meta'))
  // A SigMF archive may hold any other files besides.
  const isSigmfArchive = depth > 0 && described.length > 0
  if (isSigmfArchive) sources = described
  if (member !== undefined || (isSigmfArchive && sources.length > 1 && !frameLength)) {
    const chosen = resolveOption(context, {
      option: 'member',
      title: 'File',
      choices: sources.map(({ name }) => ({ value: name, label: name })),
      clear: undefined,
      doubt: 'It holds several recordings.',
    })
    sources = sources.filter(({ name }) => name === chosen)
  }
  const parts = await openSources(sources, depth, context)
  return parts.map((part) => ({ ...part, inCollection: part.inCollection || sources.length > 1 }))
}

async function openSources(
  sources: InputSource[],
  depth: number,
  context: ReadContext,
): Promise<DatasetPart[]> {
  const stems = sources.map(({ name }) => name.replace(/\.npy$/i, ''))
  const isNpyGroup =
    sources.every(({ name }) => /\.npy$/i.test(name)) &&
    stems.some((stem) => matchesRoleName('labels', stem) || stem === context.options.labels)
  const parts: DatasetPart[] = []
  for (const [index, source] of sources.entries()) {
    const name = isNpyGroup ? sources.map(({ name }) => name).join(', ') : source.name
    const report: ReadContext['report'] = (stage, fraction) =>
      sources.length > 1
        ? context.report('Opening files', (index + fraction) / sources.length)
        : context.report(stage, fraction)
    try {
      if (index > 0) report('Opening', 0)
      const opened = isNpyGroup
        ? openArrays(await readNpyMembers(sources), context)
        : await openFile(source, { ...context, report })
      if (Array.isArray(opened)) parts.push(...(await openCollection(opened, depth + 1, context)))
      else
        parts.push({
          name,
          reader: wrapReadErrors(name, finalizeReader(name, opened, context.options)),
          inCollection: false,
        })
    } catch (error) {
      throw prefixErrorWithFileName(name, error)
    }
    if (isNpyGroup) break
  }
  return parts
}
