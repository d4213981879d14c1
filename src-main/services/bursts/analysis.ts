import { basename, resolve } from 'node:path'
import type { Sensitivity } from '../../../src-preload/contract/types/bursts.ts'
import type { RecordingFile } from '../../jobs/handlers/openRecording.ts'
import { readRecordingAnalysis, type RecordingAnalysis } from '../../queries/bursts/analysis.ts'
import { matchSignalTypes } from '../../queries/bursts/signalTypes.ts'
import type { Context } from '../../queries/context.ts'
import { readRecordingMetadata } from '../../queries/library/recordingFile.ts'
import type { ModelReference } from '../../queries/runs/starter.ts'
import { getScan } from '../../store/bursts/scans.ts'
import { classifyPendingBursts, completeScan } from './scanning.ts'

/** For a file outside the library. Nothing is stored. */
export async function analyzeFile(
  context: Context,
  inputFile: RecordingFile,
  model: ModelReference,
  sensitivity: Sensitivity = 'normal',
): Promise<RecordingAnalysis> {
  const { jobs } = context
  const file = { ...inputFile, paths: inputFile.paths.map((path) => resolve(path)) }
  const name = basename(file.paths[0])
  const facts = await readRecordingMetadata(context, file)
  const boxes = await jobs.run('detectBursts', { file, sensitivity }, { title: `Scanning ${name}` })
  const requests = boxes.map((box, index) => ({ number: index + 1, box, overrides: {} }))
  const { modelPath, acceptance } = model
  const decisions = await jobs.run(
    'decideBursts',
    { file, modelPath, acceptance, bursts: requests },
    { title: `Classifying with ${model.name}` },
  )
  const bursts = requests.map((burst, index) => ({ ...burst, decision: decisions[index] }))
  return matchSignalTypes(context, { name, file, facts, model, bursts })
}

/** Classifies the pending bursts of a library recording first. */
export async function analyzeRecording(context: Context, recordingId: number): Promise<RecordingAnalysis> {
  // After a cancelled scan, only the boxes that were drawn are exported.
  const isScanned = getScan(context.workspace, recordingId).sensitivity !== null
  await (isScanned ? completeScan : classifyPendingBursts)(context, recordingId)
  return matchSignalTypes(context, await readRecordingAnalysis(context, recordingId))
}
