// Describes an item's dependents for the deletion confirmation.
import type { Dependents } from '../../src-preload/contract/types/deletion.ts'
import type { Workspace } from './types.ts'

type Finder = (workspace: Workspace, id: number) => Dependents

const queryDescriptions = ({ db }: Workspace, id: number, ...queries: string[]) =>
  queries.flatMap((query) => db.prepare<{ id: number }, string>(query).pluck().all({ id }))

const formatCount = (count: number, noun: string) =>
  `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`

const countRows = ({ db }: Workspace, id: number, rows: string, aggregate = 'count(*)') =>
  db.prepare<{ id: number }, number>(`SELECT ${aggregate} FROM ${rows}`).pluck().get({ id }) ?? 0

function describeLabels(
  workspace: Workspace,
  id: number,
  owner: string,
  noun: string,
  boxes = 0,
): Dependents['labels'] {
  const entries = countRows(workspace, id, `label_entries WHERE ${owner} = :id`)
  if (entries + boxes === 0) return null
  const labelled = countRows(
    workspace,
    id,
    `label_changes JOIN label_entries ON id = entry_id WHERE ${owner} = :id`,
    'sum(length(frames) / 4 * ((new_kind NOT NULL) - (old_kind NOT NULL)))',
  )
  const parts = [
    entries > 0 &&
      `the labels of ${formatCount(labelled, noun)}, with their log of ${formatCount(entries, 'action')}`,
    boxes > 0 && `${formatCount(boxes, 'burst')} that you drew or corrected`,
  ]
  return { description: parts.filter(Boolean).join(', and '), actions: entries + boxes }
}

const RUN = `format('Run %d, "%s"', r.id, r.name)`
const ON_DATASET = 'experiment_id IN (SELECT id FROM experiments WHERE dataset_id = :id)'

export const findDatasetDependents: Finder = (workspace, id) => ({
  blockers: queryDescriptions(
    workspace,
    id,
    `SELECT ${RUN} FROM runs r WHERE ${ON_DATASET}`,
    `SELECT format('The training "%s"', name) FROM trainings WHERE ${ON_DATASET} AND state = 'queued'`,
  ),
  losses: queryDescriptions(
    workspace,
    id,
    `SELECT format('The study "%s" goes with it.', name) FROM studies WHERE dataset_id = :id`,
    `SELECT format('The unfinished training "%s" goes with it.', name) FROM trainings
    WHERE ${ON_DATASET} AND study_id IS NULL AND state IN ('stopped', 'failed')`,
    `SELECT ${RUN} || ', loses its verdicts on these frames and their review.'
    FROM scorings JOIN runs r ON r.id = run_id WHERE dataset_id = :id AND kind = 'applied'`,
  ),
  labels: describeLabels(workspace, id, 'dataset_id', 'frame'),
})

export const findRunDependents: Finder = (workspace, id) => ({
  blockers: queryDescriptions(
    workspace,
    id,
    `SELECT ${RUN} || ', which was taught from it' FROM runs r WHERE parent_id = :id`,
  ),
  losses: queryDescriptions(
    workspace,
    id,
    `SELECT format('The study "%s" loses this result until it is resumed.', s.name)
    FROM trainings JOIN studies s ON s.id = study_id WHERE run_id = :id`,
    `SELECT DISTINCT format('Its review of "%s" goes with it.', d.name)
    FROM reviews JOIN scorings s ON s.id = scoring_id JOIN datasets d ON d.id = dataset_id
    WHERE run_id = :id`,
    `SELECT format('The recording "%s" loses this run''s verdicts on its bursts.', name) FROM recordings
    WHERE id IN (SELECT recording_id FROM burst_verdicts WHERE run_id = :id UNION SELECT recording_id FROM scans WHERE run_id = :id)`,
    `SELECT 'It has been adopted, and its family goes back to the run that was in use before.'
    FROM runs WHERE id = :id AND parent_id NOT NULL AND id IN (SELECT run_id FROM adoptions)`,
  ),
  labels: null,
})

export const findStudyDependents: Finder = (workspace, id) => {
  const unfinished = countRows(workspace, id, 'trainings WHERE study_id = :id AND run_id IS NULL')
  const losses = unfinished > 0 ? [`It takes ${formatCount(unfinished, 'unfinished training')} with it.`] : []
  return { blockers: [], losses, labels: null }
}

export const findRecordingDependents: Finder = (workspace, id) => {
  const activeBursts = 'bursts WHERE recording_id = :id AND NOT deleted'
  const bursts = countRows(workspace, id, activeBursts)
  const edited = countRows(
    workspace,
    id,
    `${activeBursts} AND ((sample_start, sample_count, lower, upper) IS NOT (found_start, found_count, found_lower, found_upper)
      OR coalesce(stated_centre, stated_bandwidth, stated_symbol_rate, stated_snr_db) NOT NULL)`,
  )
  return {
    blockers: [],
    losses: [
      ...(bursts > 0
        ? [`It takes ${formatCount(bursts, 'burst')} with it, with any verdicts and reviews.`]
        : []),
      ...queryDescriptions(
        workspace,
        id,
        `SELECT format('It leaves the survey "%s" until that is scanned again.', name)
        FROM survey_captures JOIN surveys s ON s.id = survey_id WHERE recording_id = :id`,
      ),
    ],
    labels: describeLabels(workspace, id, 'recording_id', 'burst', edited),
  }
}
