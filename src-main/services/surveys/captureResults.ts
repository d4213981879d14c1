// Stores what the engine found in a capture. Call these in a transaction.
import { basename, dirname } from 'node:path'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import type { AnalysedBurst, CaptureOutcome, ScannedCapture } from '../../jobs/handlers/surveyCapture.ts'
import { isSameBurstRequest, listBursts, writeBursts } from '../../store/bursts/bursts.ts'
import { getScan, updateScan } from '../../store/bursts/scans.ts'
import { addVerdicts } from '../../store/bursts/verdicts.ts'
import { addRecording } from '../../store/library/recordings.ts'
import * as captures from '../../store/surveys/captures.ts'
import { writeSignatures } from '../../store/surveys/signatures.ts'
import type { Workspace } from '../../store/types.ts'

export function storeMeasurements(
  workspace: Workspace,
  recordingId: number,
  run: Run,
  bursts: AnalysedBurst[],
) {
  addVerdicts(
    workspace,
    recordingId,
    run,
    bursts.map(({ number, decision }) => [number, decision]),
  )
  writeSignatures(workspace, recordingId, bursts)
  captures.markSignaturesCurrent(workspace, recordingId)
}

/** File names repeat across directories, so the recording's name includes the directory's. */
function addUnlistedRecording(
  workspace: Workspace,
  path: string,
  { options, content }: ScannedCapture,
): number {
  const baseName = `${basename(path)} (${basename(dirname(path))})`
  let name = baseName
  for (let copy = 2; captures.isRecordingNameTaken(workspace, name); copy++) name = `${baseName} ${copy}`
  const { id } = addRecording(workspace, name, { path, options, content })
  captures.setRecordingListed(workspace, id, false)
  return id
}

/**
 * A file that the workspace already has keeps its recording, with the analyst's boxes and labels. A file whose
 * samples have changed becomes a new recording, so that no label passes to another signal.
 */
export function storeCaptureOutcome(
  workspace: Workspace,
  capture: captures.PendingCapture,
  outcome: CaptureOutcome,
  run: Run,
): void {
  if (!captures.isStillPending(workspace, capture)) return
  if (!('scanned' in outcome))
    return captures.markCaptureFailed(workspace, capture.id, outcome.message, outcome.question)
  const { scanned } = outcome
  const { content, sha256, bursts } = scanned
  const recordingId =
    captures.findMatchingRecordingId(workspace, {
      path: capture.path,
      sha256,
      fingerprint: content.fingerprint,
      rate: content.sampleRate,
      center: content.captures[0].centerFrequency,
    }) ?? addUnlistedRecording(workspace, capture.path, scanned)
  captures.markCaptureScanned(workspace, capture.id, recordingId, scanned)

  const detected = bursts.map(({ number, box }) => ({
    number,
    box,
    found: box,
    overrides: {},
    deleted: false,
  }))
  const { lastNumber, runId } = getScan(workspace, recordingId)
  if (lastNumber === 0) {
    writeBursts(
      workspace,
      recordingId,
      detected.map((burst) => ({ ...burst, number: undefined })),
    )
    updateScan(workspace, recordingId, { runId: runId ?? run.id, sensitivity: 'normal' })
  } else {
    const stored = listBursts(workspace, recordingId)
    const isUnedited =
      stored.length === detected.length &&
      stored.every(
        (burst) => burst.number <= detected.length && isSameBurstRequest(burst, detected[burst.number - 1]),
      )
    // The next refresh measures the analyst's own boxes.
    if (!isUnedited) return
  }
  storeMeasurements(workspace, recordingId, run, bursts)
}
