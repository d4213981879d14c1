import { basename } from 'node:path'
import type { reportCalls } from '../../../src-preload/contract/reports.ts'
import type { Context } from '../../queries/context.ts'
import { buildReport, type ReportRequest } from '../../queries/reports/report.ts'
import { completeScans } from '../../services/bursts/scanning.ts'
import { getSetting, setSetting } from '../../store/settings.ts'
import { runTransaction } from '../../store/workspace.ts'
import type { Handlers } from './context.ts'

async function scanAndBuildReport(context: Context, request: ReportRequest) {
  await completeScans(context, request.recordingIds)
  return buildReport(context, request)
}

export const reportHandlers: Handlers<typeof reportCalls> = {
  'reports.draft': ({ workspace }) => ({
    title: getSetting(workspace, 'report title') ?? '',
    notes: getSetting(workspace, 'report notes') ?? '',
  }),
  'reports.saveDraft': ({ workspace }, { title, notes }) =>
    runTransaction(workspace, () => {
      setSetting(workspace, 'report title', title)
      setSetting(workspace, 'report notes', notes)
    }),
  'reports.preview': async (context, request) => (await scanAndBuildReport(context, request)).document,
  'reports.export': async (context, { format, ...request }) => {
    const { workspace, desktop } = context
    const { pickExportPath } = await import('./saveDialog.ts')
    const { writeDocument } = await import('../../queries/documents/write.ts')
    const report = await scanAndBuildReport(context, request)
    const path = await pickExportPath(desktop, report.document.title, format)
    if (path) await writeDocument({ workspace, printPdf: desktop.printPdf }, path, report)
    return path && basename(path)
  },
}
