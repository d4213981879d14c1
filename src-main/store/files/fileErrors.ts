import { InputError } from '../../common/errors.ts'
import type { Workspace } from '../types.ts'
import { getRelativeFilePath } from './layout.ts'

const OWNER_QUERY = `
  SELECT format('A file of the dataset "%s"', name) AS what,
    'Restore a backup, or import the same data again under any name, which repairs it and keeps its labels' AS remedy
  FROM datasets WHERE :hash IN (frames_hash, label_hash, snr_hash, group_hash)
  UNION ALL
  SELECT format('The weights file of run %d, "%s",', id, name), 'Restore a backup, or delete the run and make it again'
  FROM runs WHERE model_hash = :hash
  UNION ALL
  SELECT format('A file of results of run %d, "%s",', r.id, r.name), 'Restore a backup, or delete the run and make it again'
  FROM runs r JOIN scorings s ON s.run_id = r.id WHERE s.id IN (
    SELECT scoring_id FROM scoring_columns WHERE hash = :hash
    UNION SELECT scoring_id FROM maps WHERE places_hash = :hash
    UNION SELECT scoring_id FROM reviews JOIN review_clusters ON review_id = id WHERE members_hash = :hash
  )`

/** Names the item that a file belongs to, since its hash tells the user nothing. */
export function createStoredFileError(
  { db }: Workspace,
  hash: string,
  state: 'missing' | 'damaged',
): InputError {
  const { what, remedy } = db
    .prepare<{ hash: string }, { what: string; remedy: string }>(OWNER_QUERY)
    .get({ hash }) ?? { what: 'A file of the workspace', remedy: 'Restore a backup' }
  return new InputError(`${what} is ${state}. ${remedy}. The file is ${getRelativeFilePath(hash)}.`)
}
