// One page of spectrograms with their boxes, for looking at the captures that went wrong.
import { quantizeTileLevels, LEVEL_COLOURS } from '../../../src-preload/shared/charts/waterfall.ts'
import { Spectrogram } from '../../../src-main/dsp/spectrogram/spectrogram.ts'
import type { SampleSource } from '../../../src-main/dsp/types.ts'
import { encodePngDataUrl } from '../../../src-main/formats/documents/png.ts'
import { getVerdictName, type ClassifiedBox } from './ism.ts'

const [COLUMNS, ROWS] = [480, 240]

export function drawCapture(title: string, source: SampleSource, bursts: ClassifiedBox[]): string {
  const view = {
    sampleStart: 0,
    sampleCount: source.samples,
    lower: -0.5,
    upper: 0.5,
    columns: COLUMNS,
    rows: ROWS,
  }
  const tile = new Spectrogram(source).renderTile(view)
  const image = encodePngDataUrl(
    quantizeTileLevels(tile, [tile.floorDb, tile.peakDb]),
    tile.columns,
    LEVEL_COLOURS,
  )
  const boxes = bursts.map((burst) => {
    const [x, y] = [(COLUMNS * burst.sampleStart) / source.samples, ROWS * (0.5 - burst.upper)]
    const [width, height] = [
      (COLUMNS * burst.sampleCount) / source.samples,
      ROWS * (burst.upper - burst.lower),
    ]
    return `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="none" stroke="red"/><text x="${x}" y="${Math.max(12, y)}" fill="white" font-size="12">${getVerdictName(burst)}</text>`
  })
  return `<figure style="display:inline-block;margin:4px"><svg width="${COLUMNS}" height="${ROWS}"><image href="${image}" width="${COLUMNS}" height="${ROWS}" preserveAspectRatio="none"/>${boxes.join('')}</svg><figcaption>${title}</figcaption></figure>`
}
