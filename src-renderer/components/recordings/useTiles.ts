import { computed, ref, shallowRef, watch } from 'vue'
import type { Box } from '../../../src-preload/contract/types/bursts.ts'
import type { Tile } from '../../../src-preload/contract/types/spectrogram.ts'
import {
  LEVEL_COLOURS,
  quantizeTileLevels,
  type Contrast,
} from '../../../src-preload/shared/charts/waterfall.ts'
import { getBoxEnd } from '../../../src-preload/shared/tuning.ts'
import { useLiveQuery } from '../../composables/useLiveQuery.ts'
import { getBoxBandwidth, type TimeFrequencyPoint, type useViewport } from './viewport.ts'

/** A tile in colour. */
export interface TileImage extends Box {
  image: OffscreenCanvas
}

const PIXELS = new Uint32Array(Uint8Array.from(LEVEL_COLOURS.flatMap((colour) => [...colour, 255])).buffer)

export function renderTile(tile: Tile, contrast: Contrast = [tile.floorDb, tile.peakDb]): TileImage {
  const { sampleStart, sampleCount, lower, upper, columns, rows } = tile
  const data = new ImageData(columns, rows)
  const [levels, pixels] = [quantizeTileLevels(tile, contrast), new Uint32Array(data.data.buffer)]
  for (let index = 0; index < levels.length; index++) pixels[index] = PIXELS[levels[index]]
  const image = new OffscreenCanvas(columns, rows)
  image.getContext('2d')?.putImageData(data, 0, 0)
  return { sampleStart, sampleCount, lower, upper, image }
}

/** The spectrogram of what is in view, refined until it holds every sample, and that of the whole file. */
export function useTiles(recordingId: number, { view, whole }: ReturnType<typeof useViewport>) {
  /** Of the plot, in pixels. */
  const size = shallowRef<{ columns: number; rows: number }>()
  const fftSize = ref<number>()
  const manualContrast = ref<Contrast>()
  const wholeTile = shallowRef<Tile>()

  const requestKey = computed(() => {
    // The whole file comes first, as the background of every later view.
    const box = wholeTile.value ? view.value : whole
    const sampleStart = Math.floor(box.sampleStart)
    const sampleCount = Math.min(Math.ceil(getBoxEnd(box)), getBoxEnd(whole)) - sampleStart
    return JSON.stringify(
      size.value && { ...box, sampleStart, sampleCount, ...size.value, fftSize: fftSize.value },
    )
  })
  const query = useLiveQuery('recordings.tile', () =>
    requestKey.value ? { recordingId, view: JSON.parse(requestKey.value) } : undefined,
  )
  const tile = query.data

  watch(tile, (response) => {
    const requested = query.requested.value?.view
    if (!response || !requested) return
    if (requested.sampleCount === whole.sampleCount && getBoxBandwidth(requested) === getBoxBandwidth(whole))
      wholeTile.value = response
  })
  watch([tile, query.loading], () => {
    if (!query.loading.value && tile.value && tile.value.coverage < 1) void query.reload()
  })

  return {
    size,
    fftSize,
    tile,
    tileFailure: query.error,
    manualContrast,
    picture: computed(() => tile.value && renderTile(tile.value, manualContrast.value)),
    overview: computed(() => wholeTile.value && renderTile(wholeTile.value)),
    /** In dBFS, or NaN. */
    getLevelDb({ sample, cycles }: TimeFrequencyPoint): number {
      if (!tile.value) return NaN
      const { db, columns, rows, sampleStart, sampleCount, upper } = tile.value
      const column = Math.floor(((sample - sampleStart) / sampleCount) * columns)
      const row = Math.floor(((upper - cycles) / getBoxBandwidth(tile.value)) * rows)
      return column >= 0 && column < columns ? (db[row * columns + column] ?? NaN) : NaN
    },
  }
}
