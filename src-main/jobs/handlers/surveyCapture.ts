// Everything that a survey needs of one capture, in one pass and as plain data.
import { statSync } from 'node:fs'
import type { BurstShape, StoredVerdict } from '../../../src-preload/contract/types/bursts.ts'
import type { Question, ReadOptions } from '../../../src-preload/contract/types/formats.ts'
import { getFrequencyScale } from '../../../src-preload/shared/tuning.ts'
import { InputError } from '../../common/errors.ts'
import { hashFile } from '../../common/hashFile.ts'
import { computeRecordingFingerprint } from '../../formats/recordings/overview.ts'
import { AmbiguousInput, type RecordingReader } from '../../formats/types.ts'
import { computeSignatures } from '../../methods/signalTypes/extraction.ts'
import { computeSampleTime, resolveStartTime } from '../../methods/surveys/captureTime.ts'
import type { MeasuredBurst } from '../../methods/surveys/types.ts'
import type { Report } from '../types.ts'
import { burstJobs } from './bursts.ts'
import { openRecording, type RecordingFile } from './openRecording.ts'

interface ModelInput {
  modelPath: string
  /** δ of the modulation verdicts. */
  acceptance: number
}

export interface CaptureRequest extends ModelInput {
  file: RecordingFile
  /** Used only where the file leaves an option open. */
  answers: ReadOptions
}

export interface MeasurementRequest extends ModelInput {
  file: RecordingFile
  bursts: Omit<BurstShape, 'deleted'>[]
}

export interface AnalysedBurst extends MeasuredBurst, Pick<BurstShape, 'number' | 'box'> {
  decision: StoredVerdict
}

export interface ScannedCapture {
  options: ReadOptions
  content: Pick<RecordingReader, 'format' | 'samples' | 'sampleRate' | 'captures'> & { fingerprint: string }
  sha256: string
  startTime: number
  timeSource: string
  warnings: string[]
  bursts: AnalysedBurst[]
}

export type CaptureOutcome = { scanned: ScannedCapture } | { message: string; question?: Question }

const ignoreProgress = () => undefined

async function openWithAnswers(file: RecordingFile, answers: ReadOptions) {
  const retryWith = (
    option: keyof ReadOptions,
  ): Promise<{ file: RecordingFile; recording: RecordingReader }> =>
    openWithAnswers({ ...file, options: { ...file.options, [option]: answers[option] } }, answers)
  const isUnusedAnswer = (option: keyof ReadOptions) => option in answers && !(option in file.options)
  try {
    const { recording } = await openRecording(file, ignoreProgress)
    return recording.sampleRate === null && isUnusedAnswer('rate') ? retryWith('rate') : { file, recording }
  } catch (error) {
    if (error instanceof AmbiguousInput && isUnusedAnswer(error.question.option))
      return retryWith(error.question.option)
    throw error
  }
}

/** Of a capture with a sidecar, the file that holds the samples. */
const findSampleFile = ({ origin }: RecordingReader) =>
  origin.paths.map((path) => ({ path, stats: statSync(path) })).sort((a, b) => b.stats.size - a.stats.size)[0]

export async function measureBursts(request: MeasurementRequest, report: Report): Promise<AnalysedBurst[]> {
  const { recording } = await openRecording(request.file, ignoreProgress)
  const { sampleRate } = recording
  const { startTime } = resolveStartTime(recording, findSampleFile(recording).stats.mtimeMs)
  const decisions = await burstJobs.decideBursts(request, report)
  const signatures = computeSignatures(
    recording,
    sampleRate,
    request.bursts.map(({ box }, index) => ({ ...decisions[index], box })),
  )
  return request.bursts.map(({ number, box }, index) => {
    const { centre, snrDb } = decisions[index].measurements
    const { frequency, isRadio } = getFrequencyScale(recording, box.sampleStart)
    return {
      number,
      box,
      decision: decisions[index],
      signature: signatures[index],
      time: computeSampleTime(recording, startTime, box.sampleStart),
      frequencyHz: sampleRate && frequency(centre),
      isRadioFrequency: isRadio,
      durationSeconds: sampleRate && box.sampleCount / sampleRate,
      snrDb,
    }
  })
}

/** A file that cannot be read is an outcome, not an error. */
export async function scanCapture(request: CaptureRequest, report: Report): Promise<CaptureOutcome> {
  const { modelPath, acceptance } = request
  try {
    const { file, recording } = await openWithAnswers(request.file, request.answers)
    const { format, samples, sampleRate, captures } = recording
    const boxes = await burstJobs.detectBursts({ file, sensitivity: 'normal' }, report)
    const bursts = boxes.map((box, index) => ({ number: index + 1, box, overrides: {} }))
    const { path, stats } = findSampleFile(recording)
    return {
      scanned: {
        options: file.options,
        content: {
          format,
          samples,
          sampleRate,
          captures,
          fingerprint: computeRecordingFingerprint(recording),
        },
        sha256: await hashFile(path),
        ...resolveStartTime(recording, stats.mtimeMs),
        warnings: recording.warnings,
        bursts: await measureBursts({ file, modelPath, acceptance, bursts }, report),
      },
    }
  } catch (error) {
    if (error instanceof AmbiguousInput) return { message: error.message, question: error.question }
    if (error instanceof InputError) return { message: error.message }
    throw error
  }
}
