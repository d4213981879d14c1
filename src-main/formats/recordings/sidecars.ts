// Files that describe the raw samples beside them: PortaPack's NAME.TXT and GNU Radio's NAME.hdr.
import { posix } from 'node:path'
import type { InputSource } from '../archives/members.ts'
import { readLeadingBytes } from '../io/bytes.ts'
import { hasGnuRadioHeader } from './gnuRadio.ts'

function findSiblingByExtension(source: InputSource, extensions: string[]): InputSource | undefined {
  const stem = posix.parse(source.name).name
  const sibling = extensions
    .flatMap((extension) => [extension.toUpperCase(), extension])
    .map((extension) => source.findSibling(`${stem}.${extension}`))
    .find(Boolean)
  return sibling && { ...source, ...sibling }
}

/** The samples that `source` describes, if it is a sidecar file. */
export function findDescribedSource(source: InputSource): InputSource | undefined {
  const { name, ext } = posix.parse(source.name)
  if (ext.toLowerCase() === '.txt') return findSiblingByExtension(source, ['c16', 'c8'])
  const sibling = ext.toLowerCase() === '.hdr' ? source.findSibling(name) : undefined
  return sibling && { ...source, ...sibling }
}

export async function openDetachedHeader(source: InputSource) {
  const name = posix.basename(source.name)
  const file = await (source.findSibling(`${name}.hdr`) ?? source.findSibling(`${name}.HDR`))?.open()
  return file && hasGnuRadioHeader(readLeadingBytes(file, 16)) ? file : undefined
}

/** PortaPack writes lines of KEY=VALUE. */
export async function readPortaPackMetadata(source: InputSource) {
  const file = /\.c(16|8)$/i.test(source.name) && (await findSiblingByExtension(source, ['txt'])?.open())
  if (!file) return undefined
  const text = new TextDecoder().decode(readLeadingBytes(file, 4096))
  const readValue = (key: string) =>
    Number(new RegExp(String.raw`^\s*${key}\s*=(.*)`, 'im').exec(text)?.[1]) || undefined
  return { path: file.path, rate: readValue('sample_rate'), center: readValue('center_frequency') }
}
