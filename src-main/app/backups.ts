import { basename } from 'node:path'
import { formatTime } from '../../src-preload/shared/format.ts'
import { BACKUP_EXTENSION } from '../services/backup/archive.ts'
import { backUpWorkspace } from '../services/backup/backUp.ts'
import { restoreWorkspace } from '../services/backup/restore.ts'
import { openExistingWorkspace } from './workspaces.ts'
import type { WindowSession } from './windowSession.ts'

const filters = [{ name: 'Wavesift backup', extensions: [BACKUP_EXTENSION] }]

export async function backUpWithDialog({ context, desktop, opening }: WindowSession): Promise<void> {
  const [today] = formatTime(new Date().toISOString()).split(' ')
  const fileName = `${basename(opening.directory)} ${today}.${BACKUP_EXTENSION}`
  const path = await desktop.pickSavePath({ title: 'Back up the workspace', fileName, filters })
  if (!path) return
  await backUpWorkspace(context, path)
  desktop.send({ type: 'success', message: `Saved ${basename(path)}` })
}

export async function restoreWithDialog(workstation: WindowSession): Promise<void> {
  const { desktop, context } = workstation
  const [backup] = await desktop.pickFiles({
    title: 'Restore a backup',
    filters: [...filters, { name: 'All files', extensions: ['*'] }],
  })
  const targetDirectory =
    backup && (await desktop.pickDirectory('Make an empty directory for the restored workspace'))
  if (!targetDirectory) return
  const { folder: directory, missingRecordings } = await restoreWorkspace(
    context.jobs,
    desktop.resolveToken(backup.token),
    targetDirectory,
  )
  const notice =
    missingRecordings.length > 0
      ? `Restored. A backup holds no recordings, so use "Find the file" on: ${missingRecordings.join(', ')}.`
      : `Restored into ${directory}`
  if (!(await workstation.switchWorkspace(() => openExistingWorkspace(directory), notice)))
    desktop.send({ type: 'success', message: notice })
}
