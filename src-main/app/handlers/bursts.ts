import { basename } from 'node:path'
import type { burstCalls, BurstExport } from '../../../src-preload/contract/bursts.ts'
import { formatCount } from '../../../src-preload/shared/format.ts'
import { listLabelledRecordings } from '../../queries/bursts/labelled.ts'
import { getBurstDetail, getBurstList } from '../../queries/bursts/list.ts'
import { getRecordingFile } from '../../queries/library/recordingFile.ts'
import { analyzeRecording } from '../../services/bursts/analysis.ts'
import { createBurstDataset } from '../../services/bursts/datasets.ts'
import { editBursts } from '../../services/bursts/edits.ts'
import { synchronizeScannedSamples } from '../../services/bursts/sampleChanges.ts'
import {
  setRecordingRun,
  classifyPendingBursts,
  resolveRecordingRun,
  scanRecording,
} from '../../services/bursts/scanning.ts'
import { ensureStarterRun } from '../../services/bursts/starterRun.ts'
import { labelBursts, redoLabelAction, undoLabelAction } from '../../services/labels/actions.ts'
import { addExampleRecording } from '../../services/library/exampleRecording.ts'
import { getRecording } from '../../store/library/recordings.ts'
import { getRun, getModelPath } from '../../store/runs/runs.ts'
import type { Handlers, WindowContext } from './context.ts'

async function exportWithDialog(
  context: WindowContext,
  recordingId: number,
  as: BurstExport,
  numbers?: number[],
) {
  const { workspace, desktop } = context
  const { ANNOTATIONS_EXTENSION, exportBursts, exportSnippets } =
    await import('../../services/bursts/export.ts')
  const { pickExportPath } = await import('./saveDialog.ts')
  const chosen = new Set(numbers)
  const analyzeSelection = async () => {
    const fullAnalysis = await analyzeRecording(context, recordingId)
    return numbers
      ? { ...fullAnalysis, bursts: fullAnalysis.bursts.filter(({ number }) => chosen.has(number)) }
      : fullAnalysis
  }
  if (as === 'snippets') {
    const [directory] = await desktop.pickFiles({
      title: 'Choose a directory for the snippets',
      folder: true,
    })
    if (!directory) return null
    const analysis = await analyzeSelection()
    const { warnings } = await exportSnippets(context, analysis, desktop.resolveToken(directory.token))
    return { saved: `${formatCount(analysis.bursts.length)} snippet(s) in ${directory.name}`, warnings }
  }
  const name = `${getRecording(workspace, recordingId).name} bursts`
  const path = await pickExportPath(desktop, name, as === 'csv' ? 'csv' : ANNOTATIONS_EXTENSION)
  if (!path) return null
  const { warnings } = await exportBursts(context, await analyzeSelection(), path, as === 'recording')
  return { saved: basename(path), warnings }
}

export const burstHandlers: Handlers<typeof burstCalls> = {
  'recordings.facts': async (context, { recordingId }) => {
    await synchronizeScannedSamples(context, recordingId)
    return context.jobs.runViewing('recordingFacts', {
      file: getRecordingFile(context.workspace, recordingId),
    })
  },
  'recordings.tile': ({ workspace, jobs }, { recordingId, view }) =>
    jobs.runViewing('spectrogramTile', { file: getRecordingFile(workspace, recordingId), view }),
  'recordings.example': addExampleRecording,

  'bursts.list': ({ workspace }, { recordingId }) => getBurstList(workspace, recordingId),
  'bursts.detail': ({ workspace }, { recordingId, number }) => getBurstDetail(workspace, recordingId, number),
  'bursts.frames': async (context, { recordingId, number }) => {
    const { workspace, jobs } = context
    const modelPath = getModelPath(workspace, await resolveRecordingRun(context, recordingId))
    const detail = getBurstDetail(workspace, recordingId, number)
    if (!detail) return []
    const burst = {
      box: detail.box,
      overrides: detail.overrides,
      storedVerdict: detail.decision,
      clocked: Boolean(detail.decision?.measurements.symbolRate),
    }
    return jobs.runInteractive('framesOfBurst', {
      file: getRecordingFile(workspace, recordingId),
      modelPath,
      burst,
    })
  },
  'bursts.scan': (context, { recordingId, sensitivity }) => scanRecording(context, recordingId, sensitivity),
  'bursts.decide': (context, { recordingId }) => classifyPendingBursts(context, recordingId),
  'bursts.chooseModel': async (context, { recordingId, runId }) =>
    setRecordingRun(
      context,
      recordingId,
      runId === null ? await ensureStarterRun(context) : getRun(context.workspace, runId),
    ),
  'bursts.edit': (context, { recordingId, edits }) => editBursts(context, recordingId, edits),
  'bursts.label': labelBursts,
  'bursts.undoLabel': undoLabelAction,
  'bursts.redoLabel': redoLabelAction,
  'bursts.export': (context, { recordingId, as, numbers }) =>
    exportWithDialog(context, recordingId, as, numbers),
  'bursts.labelled': ({ workspace }) => listLabelledRecordings(workspace),
  'bursts.makeDataset': async (context, { name, recordingIds }) =>
    (await createBurstDataset(context, name, recordingIds)).id,
}
