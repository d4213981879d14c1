import type { Finding } from '../../../src-preload/contract/types/formats.ts'
import type { Dataset } from '../../../src-preload/contract/types/library.ts'
import { InputError } from '../../common/errors.ts'
import type { FrameFile, FrameIndex } from '../../common/frames.ts'
import {
  getVerifiedFilePath,
  commitStagedFile,
  readValues,
  stageFile,
  stageValues,
  withScratchDirectory,
} from '../files/storage.ts'
import type { Workspace } from '../types.ts'
import { insertRow, runTransaction } from '../workspace.ts'
import { assertNameAvailable } from './names.ts'

const SELECT = `SELECT id, name, created_at AS createdAt, origin, frame_count AS frameCount,
  frame_length AS frameLength, frames_hash AS hash FROM datasets`

function selectDatasets({ db }: Workspace, clause: string, ...values: (string | number)[]): Dataset[] {
  const classes = db
    .prepare<[number], string>('SELECT name FROM dataset_classes WHERE dataset_id = ? ORDER BY position')
    .pluck()
  const findings = db.prepare<[number], Finding>(
    'SELECT kind, class_name AS className, message FROM dataset_findings WHERE dataset_id = ? ORDER BY position',
  )
  return db
    .prepare<unknown[], Omit<Dataset, 'classes' | 'findings'>>(`${SELECT} ${clause}`)
    .all(...values)
    .map((row) => ({ ...row, classes: classes.all(row.id), findings: findings.all(row.id) }))
}

export const listDatasets = (workspace: Workspace) => selectDatasets(workspace, 'ORDER BY id DESC')

export function getDataset(workspace: Workspace, id: number): Dataset {
  const [dataset] = selectDatasets(workspace, 'WHERE id = ?', id)
  if (!dataset) throw new InputError('That dataset is no longer in the workspace.')
  return dataset
}

export function getDatasetByName(workspace: Workspace, name: string): Dataset {
  const [dataset] = selectDatasets(workspace, 'WHERE name = ?', name)
  if (!dataset) throw new InputError(`The workspace has no dataset named "${name}".`)
  return dataset
}

export function getFrameFile(workspace: Workspace, id: number): FrameFile {
  const { hash, frameCount, frameLength } = getDataset(workspace, id)
  return { path: getVerifiedFilePath(workspace, hash), hash, count: frameCount, frameLength }
}

export function readFrameIndex(workspace: Workspace, id: number): FrameIndex {
  const { classes } = getDataset(workspace, id)
  const [label, snr, group] = workspace.db
    .prepare('SELECT label_hash, snr_hash, group_hash FROM datasets WHERE id = ?')
    .raw()
    .get(id) as string[]
  return {
    classes,
    label: readValues(workspace, label, Int32Array),
    snr: readValues(workspace, snr, Float32Array),
    group: readValues(workspace, group, Int32Array),
  }
}

/** Moves `frames`, which must be in scratch space, into the workspace. `onInsert` runs in the same transaction. */
export function addDataset(
  workspace: Workspace,
  name: string,
  frames: FrameFile,
  index: FrameIndex,
  { origin = '', findings = [] }: Partial<Pick<Dataset, 'origin' | 'findings'>> = {},
  onInsert?: (datasetId: number) => void,
) {
  return withScratchDirectory(workspace, async (scratch) => {
    const [framesFile, label, snr, group] = await Promise.all([
      stageFile(frames.path, frames.hash),
      ...[index.label, index.snr, index.group].map((column) => stageValues(scratch, column)),
    ])
    return runTransaction(workspace, () => {
      assertNameAvailable(workspace, 'datasets', name)
      const id = insertRow(workspace, 'datasets', {
        name,
        created_at: new Date().toISOString(),
        origin,
        frame_count: frames.count,
        frame_length: frames.frameLength,
        frames_hash: commitStagedFile(workspace, framesFile),
        label_hash: commitStagedFile(workspace, label),
        snr_hash: commitStagedFile(workspace, snr),
        group_hash: commitStagedFile(workspace, group),
      })
      index.classes.forEach((className, position) =>
        insertRow(workspace, 'dataset_classes', { dataset_id: id, position, name: className }),
      )
      findings.forEach(({ kind, className, message }, position) =>
        insertRow(workspace, 'dataset_findings', {
          dataset_id: id,
          position,
          kind,
          class_name: className,
          message,
        }),
      )
      onInsert?.(id)
      return getDataset(workspace, id)
    })
  })
}

/** Its labels go with it: see services/deletion.ts. */
export function deleteDataset({ db }: Workspace, id: number): void {
  db.prepare('DELETE FROM datasets WHERE id = ?').run(id)
}
