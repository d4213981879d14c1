import type { Database } from 'better-sqlite3'
import { InputError } from '../../common/errors.ts'
import { burstScoringsMigration } from '../schema/burstScorings.ts'
import { burstsSchema } from '../schema/bursts.ts'
import { demodulationSchema } from '../schema/demodulation.ts'
import { filesSchema } from '../schema/files.ts'
import { librarySchema } from '../schema/library.ts'
import { realDatatypesMigration } from '../schema/realDatatypes.ts'
import { reviewSchema } from '../schema/review.ts'
import { runsSchema } from '../schema/runs.ts'
import { sampleChangesSchema } from '../schema/sampleChanges.ts'
import { settingsSchema } from '../schema/settings.ts'
import { surveysSchema } from '../schema/surveys.ts'
import { trainingsSchema } from '../schema/trainings.ts'

/** Format n is what the first n migrations make. A released one is never edited, not even a comment: opening compares the text. */
export const MIGRATIONS = [
  [filesSchema, settingsSchema, librarySchema, runsSchema, trainingsSchema, reviewSchema, burstsSchema].join(
    '\n',
  ),
  [
    sampleChangesSchema,
    demodulationSchema,
    realDatatypesMigration,
    burstScoringsMigration,
    surveysSchema,
  ].join('\n'),
]

export const getSchemaVersion = (db: Database) => db.pragma('user_version', { simple: true }) as number

export function assertSupportedVersion(format: number, migrations = MIGRATIONS): void {
  if (format <= migrations.length) return
  throw new InputError(`It has format ${format}, from a newer Wavesift. Update Wavesift to open it.`)
}

export function migrateDatabase(db: Database, migrations = MIGRATIONS): void {
  const applyNext = db.transaction(() => {
    // Another process may have migrated while this one waited for the lock.
    const current = getSchemaVersion(db)
    assertSupportedVersion(current, migrations)
    if (current === migrations.length) return
    db.exec(migrations[current])
    db.pragma(`user_version = ${current + 1}`)
  })
  while (getSchemaVersion(db) !== migrations.length) applyNext.immediate()
}
