import { InputError } from '../../common/errors.ts'
import type { ArchiveMember } from '../archives/members.ts'
import { readLeadingBytes, type FileBytes } from '../io/bytes.ts'
import { convertPyArray } from '../pickle/globals.ts'
import { parsePickle } from '../pickle/parse.ts'
import { expectInstance, PyArray } from '../pickle/values.ts'
import { createNumpyArray } from './numpy.ts'
import { createRecordArrays } from './records.ts'
import type { ArrayFile, StoredArray } from './types.ts'

export const NPY_MAGIC = '\x93NUMPY'
const MAX_HEADER_BYTES = 1 << 16

export function readNpy(name: string, file: FileBytes): StoredArray[] {
  const start = readLeadingBytes(file, 12)
  if (start.length < 12 || start.toString('latin1', 0, 6) !== NPY_MAGIC) {
    throw new InputError(`${name} does not start as a NumPy array does.`)
  }
  const [offset, length] = start[6] === 1 ? [10, start.readUInt16LE(8)] : [12, start.readUInt32LE(8)]
  const header = file.read(offset, Math.min(length, MAX_HEADER_BYTES)).toString()
  const descr = /'descr':\s*(?:'([^']*)'|(\[.*\]))/.exec(header)
  const order = /'fortran_order':\s*(True|False)/.exec(header)
  const lengths = /'shape':\s*\(([\dL, ]*)\)/.exec(header)
  if (!descr || !order || !lengths) throw new InputError(`The header of the array ${name} is corrupt.`)
  const layout = {
    name,
    descr: descr[1] ?? descr[2],
    shape: (lengths[1].match(/\d+/g) ?? []).map(Number),
    columnMajor: order[1] === 'True',
  }
  const content = file.slice(offset + length)
  if (layout.descr === '|O') return [convertPyArray(name, expectInstance(parsePickle(content), PyArray))]
  return descr[2] ? createRecordArrays(layout, content) : [createNumpyArray(layout, content)]
}

/** The members of an `.npz`, or `.npy` files that belong together. */
export async function readNpyMembers(members: ArchiveMember[]): Promise<ArrayFile> {
  const arrays: StoredArray[] = []
  for (const member of members)
    arrays.push(...readNpy(member.name.replace(/\.npy$/i, ''), await member.open()))
  return { format: 'NumPy arrays', arrays, framesComeFirst: true }
}
