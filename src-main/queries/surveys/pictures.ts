import type { SpectrogramFigure } from '../../../src-preload/contract/types/charts.ts'
import { LEVEL_COLOURS, quantizeTileLevels } from '../../../src-preload/shared/charts/waterfall.ts'
import { createFrequencyAxis, getBoxEnd, selectTimeUnit } from '../../../src-preload/shared/tuning.ts'
import { InputError } from '../../common/errors.ts'
import { encodePngDataUrl } from '../../formats/documents/png.ts'
import { createBurstFinder } from '../../store/bursts/bursts.ts'
import { getRecording } from '../../store/library/recordings.ts'
import { findThumbnail, readBursts, setThumbnail } from '../../store/surveys/signatures.ts'
import type { Context } from '../context.ts'
import { getRecordingFile } from '../library/recordingFile.ts'

const THUMBNAIL_SIZE = { columns: 144, rows: 64 }
/** Only the start of a longer burst is drawn, so that its pulses can be seen. */
const MAX_VIEW_SECONDS = 0.1
const MAX_VIEW_SAMPLES = 2 ** 20
const MIN_VIEW_BANDWIDTH = 0.25
const TIME_MARGIN = 0.06
const DYNAMIC_RANGE_DB = 40

/** A spectrogram around a burst; null if the burst has gone or its capture cannot be read. */
export async function renderBurstSpectrogram(
  { workspace, jobs }: Context,
  burstId: number,
  size: { columns: number; rows: number },
): Promise<SpectrogramFigure | null> {
  const burst = readBursts(workspace, [burstId]).at(0)?.burst
  const box = burst && createBurstFinder(workspace, burst.recordingId)(burst.number)?.box
  if (!burst || !box) return null
  const { samples, sampleRate } = getRecording(workspace, burst.recordingId)
  const length = Math.min(box.sampleCount, MAX_VIEW_SECONDS * (sampleRate ?? Infinity), MAX_VIEW_SAMPLES)
  const sampleStart = Math.max(0, Math.round(box.sampleStart - TIME_MARGIN * length))
  const sampleCount = Math.min(samples - sampleStart, Math.ceil((1 + 2 * TIME_MARGIN) * length))
  const [centre, halfSpan] = [
    (box.lower + box.upper) / 2,
    Math.max(MIN_VIEW_BANDWIDTH / 2, 0.9 * (box.upper - box.lower)),
  ]
  const band = { lower: Math.max(-0.5, centre - halfSpan), upper: Math.min(0.5, centre + halfSpan) }
  const file = getRecordingFile(workspace, burst.recordingId)
  try {
    const facts = await jobs.runViewing('recordingFacts', { file })
    const tile = await jobs.runViewing('spectrogramTile', {
      file,
      view: { sampleStart, sampleCount, ...band, ...size },
    })
    const levels = quantizeTileLevels(tile, [
      Math.max(tile.floorDb, tile.peakDb - DYNAMIC_RANGE_DB),
      tile.peakDb,
    ])
    const unit = selectTimeUnit(facts, sampleCount)
    const toTime = (sample: number) => (sample - box.sampleStart) / (unit.size * (sampleRate ?? 1))
    const axis = createFrequencyAxis(facts, tile)
    return {
      image: encodePngDataUrl(levels, tile.columns, LEVEL_COLOURS),
      time: { name: `Time (${unit.name})`, span: [toTime(tile.sampleStart), toTime(getBoxEnd(tile))] },
      frequency: { name: axis.name, span: [axis.valueAt(tile.lower), axis.valueAt(tile.upper)] },
      boxes: [],
    }
  } catch (error) {
    if (error instanceof InputError) return null
    throw error
  }
}

/** Cached in the workspace, so that it outlasts the capture's file. */
export async function getThumbnail(context: Context, burstId: number): Promise<string | null> {
  const cached = findThumbnail(context.workspace, burstId)
  if (cached) return cached
  const image = (await renderBurstSpectrogram(context, burstId, THUMBNAIL_SIZE))?.image ?? null
  if (image) setThumbnail(context.workspace, burstId, image)
  return image
}
