// How a spectrogram and the boxes on it look, in the window and in reports. It is dark in either theme.
import type { ListedBurst } from '../../contract/types/burstList.ts'
import type { BoxState } from '../../contract/types/charts.ts'
import type { Tile } from '../../contract/types/spectrogram.ts'
import { formatLabel } from '../labelText.ts'

/** Lightness rises steadily, and no hue comes near those of the verdicts. */
const STOPS = [
  [8, 8, 20],
  [30, 22, 72],
  [76, 44, 136],
  [140, 84, 178],
  [204, 152, 216],
  [255, 246, 255],
]
export const COLOUR_LEVEL_COUNT = 256

/** Red, green and blue of each level. */
export const LEVEL_COLOURS = Array.from({ length: COLOUR_LEVEL_COUNT }, (_, level) => {
  const stopPosition = (level / COLOUR_LEVEL_COUNT) * (STOPS.length - 1)
  const [below, above] = STOPS.slice(Math.floor(stopPosition))
  return below.map((from, part) => Math.round(from + (above[part] - from) * (stopPosition % 1)))
})

export type Contrast = [floorDb: number, peakDb: number]

/** A level for each value of a tile. Where there is no data, it is the lowest. */
export function quantizeTileLevels({ db }: Tile, [floorDb, peakDb]: Contrast): Uint8ClampedArray {
  const levels = new Uint8ClampedArray(db.length)
  const scale = (COLOUR_LEVEL_COUNT - 1) / Math.max(peakDb - floorDb, 1)
  for (let index = 0; index < db.length; index++) levels[index] = (db[index] - floorDb) * scale
  return levels
}

/** Dashes tell the verdicts apart without colour. */
export const BOX_STYLES = {
  known: { name: 'Known', colour: '#5fd4ff', dashes: [] },
  unknown: { name: 'Rejected', colour: '#ff9a3c', dashes: [7, 3] },
  undecidable: { name: 'Undecidable', colour: '#f0e442', dashes: [2, 3] },
  noise: { name: 'Noise', colour: '#a3acb9', dashes: [2, 3] },
  pending: { name: 'Waiting', colour: '#dfe4ea', dashes: [1, 4] },
}

type Captioned = Pick<ListedBurst, 'number' | 'label'> & {
  prediction: { verdict: BoxState; label: string } | null
}

export const getBoxState = ({ prediction }: Captioned): BoxState => prediction?.verdict ?? 'pending'

/** The class of a known burst, and the verdict of any other. */
export const formatBurstOutcome = (burst: Captioned) =>
  burst.prediction?.verdict === 'known' ? burst.prediction.label : BOX_STYLES[getBoxState(burst)].name

/** A pen icon marks the analyst's label, which takes precedence over the verdict. */
export function formatBurstCaption(burst: Captioned): string {
  const { number, label } = burst
  if (label) return `✎ ${formatLabel(label)} #${number}`
  return `${formatBurstOutcome(burst)} #${number}`
}
