import { Argument, type Command } from 'commander'
import { resolve } from 'node:path'
import type { Deletable } from '../../../src-preload/contract/deletion.ts'
import { formatCount } from '../../../src-preload/shared/format.ts'
import { InputError } from '../../common/errors.ts'
import type { Context } from '../../queries/context.ts'
import type { Workspace } from '../../store/types.ts'
import type { CommandOutput, CommandRunner } from '../commandRunner.ts'

type Kind = Deletable['kind']

const LISTS: Record<
  Exclude<Kind, 'run'>,
  (workspace: Workspace) => Promise<{ id: number; name: string }[]>
> = {
  dataset: async (workspace) => (await import('../../store/library/datasets.ts')).listDatasets(workspace),
  study: async (workspace) => (await import('../../store/training/studies.ts')).listStudies(workspace),
  recording: async (workspace) =>
    (await import('../../store/library/recordings.ts')).listRecordings(workspace),
}

/** Datasets and recordings are referenced by name; runs and studies by name or id. */
async function resolveItemId(workspace: Workspace, kind: Kind, reference: string): Promise<number> {
  if (kind === 'run')
    return (await import('../../store/runs/runs.ts')).resolveRunReference(workspace, reference).id
  if (kind === 'study' && /^\d+$/.test(reference)) return Number(reference)
  const matches = (await LISTS[kind](workspace)).filter(({ name }) => name === reference)
  if (matches.length === 1) return matches[0].id
  throw new InputError(
    matches.length === 0
      ? `The workspace has no ${kind} named "${reference}".`
      : `${matches.length} items of kind ${kind} are named "${reference}". Give the id.`,
  )
}

async function runDeleteCommand(
  context: Context,
  kind: Kind,
  reference: string,
  { yes, withLabels }: { yes?: boolean; withLabels?: boolean },
): Promise<CommandOutput> {
  const { deleteItem, previewDeletion } = await import('../../services/deletion/deleteItem.ts')
  const item = { kind, id: await resolveItemId(context.workspace, kind, reference) }
  const { name, blockers, losses, labels } = previewDeletion(context.workspace, item)
  const effects = [...losses, ...(labels ? [`You would lose ${labels.description}.`] : [])]
  const isConfirmed = withLabels || (!labels && (yes || losses.length === 0))
  if (!isConfirmed && blockers.length === 0) {
    throw new InputError(
      `"${name}" was not deleted. ${effects.join(' ')} To go ahead, add ${labels ? '--with-labels' : '--yes'}.`,
    )
  }
  await deleteItem(context, { ...item, labelActions: labels?.actions ?? 0 })
  return { json: { deleted: { ...item, name } }, text: `Deleted the ${kind} "${name}".` }
}

async function runBackupCommand(context: Context, out: string): Promise<CommandOutput> {
  const { backUpWorkspace } = await import('../../services/backup/backUp.ts')
  const path = resolve(out)
  return { json: { path, ...(await backUpWorkspace(context, path)) }, text: path }
}

async function runRestoreCommand(
  { jobs }: Context,
  archive: string,
  targetDirectory?: string,
): Promise<CommandOutput> {
  const { restoreWorkspace } = await import('../../services/backup/restore.ts')
  const { getDefaultWorkspacePath } = await import('../../store/workspace.ts')
  const restored = await restoreWorkspace(jobs, archive, targetDirectory ?? getDefaultWorkspacePath())
  const hints = restored.missingRecordings.map(
    (name) => `The file of the recording "${name}" is not on this machine. Find it with: wavesift relink`,
  )
  return { json: restored, text: [restored.folder, ...hints].join('\n') }
}

async function runCheckCommand({ workspace }: Context): Promise<CommandOutput> {
  const result = await (await import('../../services/backup/check.ts')).checkWorkspace(workspace)
  if (result.problems.length > 0) process.exitCode = 1
  return {
    json: result,
    text:
      result.problems.join('\n') ||
      `The database and all ${formatCount(result.files)} files passed the integrity check.`,
  }
}

export function addWorkspaceCommands(program: Command, runCommand: CommandRunner): void {
  program
    .command('delete')
    .description('delete an item; if other work depends on it, say what and ask first')
    .addArgument(new Argument('<kind>').choices(['run', ...Object.keys(LISTS)]))
    .argument('<name>', 'its name, or the id of a run or study')
    .option('--yes', 'also delete what goes with it, except labels')
    .option('--with-labels', 'also delete what goes with it, labels included')
    .action((kind, reference, options) =>
      runCommand((context) => runDeleteCommand(context, kind, reference, options)),
    )

  program
    .command('backup')
    .description('write the workspace to one file, even while it is in use; recordings stay where they are')
    .requiredOption('--out <file>', 'such as lab.wavesift-backup')
    .action(({ out }) => runCommand((context) => runBackupCommand(context, out)))

  program
    .command('restore')
    .description('make a workspace of a backup, in the new or empty directory that --workspace names')
    .argument('<file>')
    .action((archive) =>
      runCommand((context) => runRestoreCommand(context, archive, program.opts().workspace)),
    )

  program
    .command('check')
    .description('verify every file of the workspace against its checksum')
    .action(() => runCommand(runCheckCommand))
}
