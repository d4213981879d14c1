import { createHash } from 'node:crypto'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { getTrainingPrecision } from '../../engine/backend.ts'

/** Raise this when a change to training makes cached networks stale. */
const CACHE_VERSION = 1

/** The path of a cache entry, whose directory is created. `cacheKey` must hold everything else that affects the result. */
export function prepareCachePath(cacheDirectory: string, seed: number, cacheKey: unknown): string {
  mkdirSync(cacheDirectory, { recursive: true })
  const text = JSON.stringify([CACHE_VERSION, getTrainingPrecision(), seed, cacheKey])
  return join(cacheDirectory, createHash('sha256').update(text).digest('hex'))
}
