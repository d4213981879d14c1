import { createHash } from 'node:crypto'
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'

/** See scripts/fixture.ts for what it holds. */
export const FIXTURE = resolve(import.meta.dirname, 'fixtures/format-1')

export function copyFixture(to: string) {
  cpSync(FIXTURE, to, { recursive: true })
  return to
}

/** Every file under a directory, with the hash of its bytes. */
export const hashDirectoryContents = (directory: string) =>
  Object.fromEntries(
    readdirSync(directory, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => join(parentPath, name))
      .map((path) => [
        relative(directory, path),
        createHash('sha256').update(readFileSync(path)).digest('hex'),
      ]),
  )

/** Every row of every table. */
export const readAllRows = (db: any) =>
  Object.fromEntries(
    db
      .prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'")
      .pluck()
      .all()
      .map((table: string) => [table, db.prepare(`SELECT * FROM ${table}`).all()]),
  )

export function flipByte(path: string, fraction = 0.5) {
  const bytes = readFileSync(path)
  bytes[Math.floor(fraction * bytes.length)] ^= 0x10
  writeFileSync(path, bytes)
}
