import type { Command } from 'commander'
import { resolve } from 'node:path'
import { InputError } from '../../common/errors.ts'
import type { ReportRequest } from '../../queries/reports/report.ts'
import type { CommandRunner } from '../commandRunner.ts'
import { createRepeatableParser } from '../experimentOptions.ts'
import { printPdf } from '../printPdf.ts'

type ReportOptions = Pick<ReportRequest, 'title' | 'analyst' | 'notes'> & {
  out: string
  recording?: string[]
}

export function addReportCommands(program: Command, runCommand: CommandRunner): void {
  program
    .command('report')
    .description('write a report on runs, recordings, or both')
    .argument('[runs...]', 'ids or names')
    .option(
      '--recording <name>',
      'a recording of the library; may be repeated',
      createRepeatableParser(String),
    )
    .requiredOption('--out <file>', 'ending in .html, .pdf, .csv or .json')
    .option('--title <text>', "the report's title")
    .option('--analyst <name>', "who signs it (default: the workspace's analyst)")
    .option('--notes <text>', "the analyst's notes")
    .action((references: string[], { out, recording = [], ...textFields }: ReportOptions) =>
      runCommand(async (context) => {
        if (references.length + recording.length === 0)
          throw new InputError('Name a run, or a recording with --recording.')
        const { workspace } = context
        const { getRecordingIdByName } = await import('../../store/library/recordings.ts')
        const { resolveRunReference } = await import('../../store/runs/runs.ts')
        const { buildReport } = await import('../../queries/reports/report.ts')
        const { resolveDocumentFormat, writeDocument } = await import('../../queries/documents/write.ts')
        const runIds = references.map((reference) => resolveRunReference(workspace, reference).id)
        const recordingIds = recording.map((name) => getRecordingIdByName(workspace, name))
        const path = resolve(out)
        resolveDocumentFormat(path)
        const { completeScans } = await import('../../services/bursts/scanning.ts')
        await completeScans(context, recordingIds)
        await writeDocument(
          { workspace, printPdf },
          path,
          await buildReport(context, { ...textFields, runIds, recordingIds }),
        )
        return { json: { path }, text: path }
      }),
    )
}
