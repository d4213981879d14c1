import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'

const directory = resolve(import.meta.dirname, '../../../shared/data')

/** Public datasets whose licences keep them out of the repository. CI must have them. */
export const hasSharedData = existsSync(directory)
if (process.env.CI && !hasSharedData) throw new Error(`CI may not skip the tests that read ${directory}.`)

export const getSharedDataPath = (...parts: string[]) => join(directory, ...parts)
