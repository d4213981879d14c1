import type { Topic } from '../../src-preload/contract/system.ts'
import { writeLog } from '../common/log.ts'
import type { Context } from '../queries/context.ts'
import { listOtherSessions } from '../store/database/sessions.ts'
import { collectGarbageFiles } from '../store/files/garbageCollection.ts'
import type { Workspace } from '../store/types.ts'

const POLL_INTERVAL_MS = 500

/** For each topic, queries whose results change when it does. */
const CHANGE_QUERIES: [Topic, ...queries: string[]][] = [
  ['datasets', 'SELECT id, name FROM datasets'],
  ['recordings', 'SELECT * FROM recordings WHERE is_listed'],
  ['surveys', 'SELECT * FROM surveys'],
  ['signalTypes', 'SELECT max(id) FROM signal_entries'],
  [
    'bursts',
    'SELECT scans.* FROM scans JOIN recordings ON id = recording_id WHERE is_listed',
    'SELECT count(*), max(id) FROM burst_verdicts',
  ],
  ['runs', 'SELECT id, name, acceptance FROM runs', 'SELECT max(id) FROM adoptions'],
  ['trainings', 'SELECT id, study_id, state, owner FROM trainings', 'SELECT id FROM studies'],
  ['curves', 'SELECT max(rowid) FROM curve_points'],
  ['scorings', 'SELECT id FROM scorings', 'SELECT id FROM reviews'],
  ['labels', 'SELECT max(id) FROM label_entries'],
  ['settings', 'SELECT * FROM settings'],
]

const readChangeSignatures = ({ db }: Workspace) =>
  CHANGE_QUERIES.map(([, ...queries]) =>
    JSON.stringify(queries.map((query) => db.prepare(query).raw().all())),
  )

/** Tells open views what other processes do in the workspace, until it is closed. */
export function watchWorkspace({ workspace, changed }: Pick<Context, 'workspace' | 'changed'>): void {
  // The first number changes when another connection commits, and the second when this one does.
  const writes = workspace.db
    .prepare<[], [theirs: number, ours: number]>(
      'SELECT data_version, total_changes() FROM pragma_data_version',
    )
    .raw()
  let [dataVersion, localChangeCount] = writes.all()[0]
  let signatures = readChangeSignatures(workspace)
  let otherSessionIds = listOtherSessions(workspace)

  function pollChanges(): void {
    const previous = {
      theirs: dataVersion,
      ours: localChangeCount,
      signs: signatures,
      others: otherSessionIds,
    }
    otherSessionIds = listOtherSessions(workspace)
    ;[dataVersion, localChangeCount] = writes.all()[0]
    const hasWritten = dataVersion !== previous.theirs
    if (hasWritten || localChangeCount !== previous.ours) signatures = readChangeSignatures(workspace)
    if (hasWritten)
      CHANGE_QUERIES.forEach(
        ([topic], index) => signatures[index] !== previous.signs[index] && changed(topic),
      )
    const hasSessionEnded = previous.others.some((id) => !otherSessionIds.includes(id))
    // A killed process writes nothing, yet its trainings are now interrupted.
    if (hasSessionEnded) changed('trainings')
    if (otherSessionIds.length === 0 && (hasSessionEnded || hasWritten)) collectGarbageFiles(workspace)
  }

  let wasFailing = false
  const timer = setInterval(() => {
    if (!workspace.db.open) return clearInterval(timer)
    try {
      pollChanges()
      wasFailing = false
    } catch (error) {
      // A lock or a full disk is transient, so polling continues.
      if (!wasFailing) writeLog('error', 'Changes by other processes could not be polled:', error)
      wasFailing = true
    }
  }, POLL_INTERVAL_MS).unref()
}
