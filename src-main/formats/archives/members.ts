import { existsSync, statSync } from 'node:fs'
import { opendir } from 'node:fs/promises'
import { basename, dirname, join, posix, relative, sep } from 'node:path'
import { FileBytes } from '../io/bytes.ts'
import { checkLimit, LIMITS } from '../limits.ts'

/** A standalone file, or an entry of a directory or archive. */
export interface ArchiveMember {
  /** With forward slashes. */
  name: string
  /** Read in place if stored uncompressed, else decompressed. */
  open(): Promise<FileBytes>
}

/** A member that can locate its sidecar files. */
export interface InputSource extends ArchiveMember {
  findSibling(fileName: string): ArchiveMember | undefined
}

export function createFileSource(path: string, name = basename(path)): InputSource {
  return {
    name,
    open: async () => new FileBytes(path),
    findSibling(fileName) {
      const other = join(dirname(path), fileName)
      return existsSync(other) && statSync(other).isFile() ? createFileSource(other) : undefined
    },
  }
}

export function createArchiveSources(members: ArchiveMember[]): InputSource[] {
  const byName = new Map(members.map((member) => [posix.normalize(member.name), member]))
  return [...byName].map(([name, { open }]) => ({
    name,
    open,
    findSibling: (fileName) => byName.get(posix.join(posix.dirname(name), fileName)),
  }))
}

/** Lists `directory` recursively in natural order, with names relative to `root`. Directory symlinks are not followed. */
export async function listDirectorySources(directory: string, root: string): Promise<InputSource[]> {
  const sources: InputSource[] = []
  for await (const entry of await opendir(directory, { recursive: true })) {
    const path = join(entry.parentPath, entry.name)
    if (!entry.isFile() && !statSync(path, { throwIfNoEntry: false })?.isFile()) continue
    checkLimit(
      sources.push(createFileSource(path, relative(root, path).replaceAll(sep, '/'))),
      LIMITS.archiveMembers,
      'files',
    )
  }
  const { compare } = new Intl.Collator('en', { numeric: true })
  return sources.sort((a, b) => compare(a.name, b.name))
}
