import { VERDICTS } from '../../../src-preload/contract/types/evaluation.ts'
import type { MapView } from '../../../src-preload/contract/types/frames.ts'
import { formatLabel } from '../../../src-preload/shared/labelText.ts'
import { resolveItemSource } from '../../../src-preload/shared/itemSource.ts'
import type { Context } from '../../queries/context.ts'
import { findRejectedPositions, getCachedMap } from '../../queries/frames/embeddingMap.ts'
import {
  NO_POSITION,
  getEmbeddingPath,
  getCachedFrameIndex,
  getScoringResults,
} from '../../queries/frames/results.ts'
import { getItemLabelState, NO_LABEL } from '../../queries/labels/labelState.ts'
import { memoizeById } from '../../queries/memoize.ts'
import { addMap, hasMap } from '../../store/review/embeddingMaps.ts'
import { getRun } from '../../store/runs/runs.ts'

const getPendingLayout = memoizeById(Infinity, (): { job?: Promise<void> } => ({}))

/** Computes a scoring's 2-D layout, unless it is stored or in progress. */
async function ensureMap({ workspace, jobs }: Context, scoringId: number): Promise<void> {
  if (hasMap(workspace, scoringId)) return
  const { name } = getRun(workspace, getScoringResults(workspace, scoringId).scoring.runId)
  const input = {
    embedding: getEmbeddingPath(workspace, scoringId),
    favoured: findRejectedPositions(workspace, scoringId),
  }
  const slot = getPendingLayout(workspace, scoringId)
  await (slot.job ??= jobs
    .run('layOut', input, { title: `Mapping the frames of ${name}` })
    .then((coordinates) => addMap(workspace, scoringId, coordinates))
    .finally(() => delete slot.job))
}

export async function buildMapView(
  context: Context,
  query: { scoringId: number; acceptance: number; include?: Int32Array; reveal: boolean },
): Promise<MapView> {
  const { workspace } = context
  const { scoringId, acceptance, include = [], reveal } = query
  await ensureMap(context, scoringId)
  const results = getScoringResults(workspace, scoringId)
  const { places: coordinates, drawn } = getCachedMap(workspace, scoringId)
  const included = Array.from(include, (frame) => results.positionByFrame[frame] ?? NO_POSITION)
  const positions = Int32Array.from(new Set([...drawn, ...included])).filter(
    (position) => position !== NO_POSITION,
  )
  const frames = results.getFrameIndices(positions)
  const verdicts = results.getVerdicts(acceptance)
  const { datasetId } = results.scoring
  const truth = reveal && datasetId !== null && getCachedFrameIndex(workspace, datasetId)
  const { codes, labels } = getItemLabelState(workspace, resolveItemSource(results.scoring))
  const getDisplayedClass = (position: number, row: number) => {
    if (codes[frames[row]] !== NO_LABEL) return results.classes.length + codes[frames[row]]
    return VERDICTS[verdicts[position]] === 'known' ? results.scores.predicted[position] : -1
  }
  return {
    frameCount: results.bursts ? new Set(results.scores.frame).size : verdicts.length,
    frames,
    coordinates: new Float32Array(2 * positions.length).map(
      (_, position) => coordinates[2 * positions[position >> 1] + (position & 1)],
    ),
    verdicts: Uint8Array.from(positions, (position) => verdicts[position]),
    classIndices: truth ? frames.map((frame) => truth.label[frame]) : positions.map(getDisplayedClass),
    classes: truth ? truth.classes : [...results.classes, ...labels.map(formatLabel)],
  }
}
