import type { BurstVerdict } from '../../../src-preload/contract/types/bursts.ts'
import { UNLABELLED } from '../../common/frames.ts'
import { splitRows } from '../../common/rows.ts'
import { prepareDisplayFrame } from '../../dsp/measurement/display.ts'
import { writeFrames } from '../../formats/datasets/writeFrames.ts'
import { auditImportedDataset, type ImportedDataset } from '../../formats/importFiles.ts'
import { recoverConstellationSymbols } from '../../methods/bursts/features/symbolRecovery.ts'
import { extractBurstFrames } from '../../methods/bursts/inputMatching.ts'
import type { BurstRequest } from '../../methods/bursts/types.ts'
import { readModelInfo } from '../../methods/model/modelFile.ts'
import { openRecording, type RecordingFile } from './openRecording.ts'

export interface FramedBurst extends BurstRequest {
  /** The model's verdict on the burst, on which its frames can depend. */
  storedVerdict?: Pick<BurstVerdict, 'verdict' | 'label'> | null
  snrDb?: number | null
  clocked?: boolean
}

export interface BurstFramesRequest {
  modelPath: string
  recordings: { file: RecordingFile; bursts: (FramedBurst & { group: number; className?: string })[] }[]
  framesPath: string
  /** For a dataset of the library. It renumbers the groups. */
  audit?: boolean
}

/** `clocked` bursts also get their symbols, where the model's frames lie on the symbol clock. */
export async function prepareDisplayFrames(file: RecordingFile, modelPath: string, burst: FramedBurst) {
  const { recording } = await openRecording(file, () => undefined)
  const info = readModelInfo(modelPath)
  return splitRows(extractBurstFrames(info, recording, burst, burst.storedVerdict), 2 * info.frameLength)
    .map(prepareDisplayFrame)
    .map((samples) => ({
      samples,
      symbols: burst.clocked && !info.channel ? recoverConstellationSymbols(samples) : null,
    }))
}

/** Writes the frames that a model makes of some bursts. Each frame has the group, class and SNR of its burst. */
export async function writeBurstFrames(
  { modelPath, recordings, framesPath, audit }: BurstFramesRequest,
  report: (stage: string, fraction: number) => void,
): Promise<ImportedDataset> {
  const info = readModelInfo(modelPath)
  const all = recordings.flatMap(({ bursts }) => bursts)
  const classes = [...new Set(all.flatMap(({ className }) => className ?? []))]
  const frameBursts: typeof all = []

  async function* generateBatches() {
    let done = 0
    for (const { file, bursts } of recordings) {
      const { recording } = await openRecording(file, report)
      for (const burst of bursts) {
        report('Preparing bursts', done++ / all.length)
        const frames = extractBurstFrames(info, recording, burst, burst.storedVerdict)
        frameBursts.push(...splitRows(frames, 2 * info.frameLength).map(() => burst))
        yield frames
      }
    }
  }

  const frames = await writeFrames(framesPath, info.frameLength, generateBatches())
  const index = {
    classes,
    label: Int32Array.from(frameBursts, ({ className }) =>
      className === undefined ? UNLABELLED : classes.indexOf(className),
    ),
    snr: Float32Array.from(frameBursts, ({ snrDb }) => Math.round(snrDb ?? NaN)),
    group: Int32Array.from(frameBursts, ({ group }) => group),
  }
  const written = { frames, index, findings: [] }
  return audit ? auditImportedDataset(written, report) : written
}
