<script setup lang="ts">
import { watchDebounced } from '@vueuse/core'
import { NButton, NSpin } from 'naive-ui'
import { computed, shallowRef, useTemplateRef, watch } from 'vue'
import { VERDICTS } from '../../../src-preload/contract/types/evaluation.ts'
import { createEmbeddingChart } from '../../../src-preload/shared/charts/index.ts'
import type { MapGroup, MapPoint } from '../../../src-preload/shared/charts/map.ts'
import type { Point } from '../../../src-preload/shared/charts/measurements.ts'
import { formatCount } from '../../../src-preload/shared/format.ts'
import { useLiveQuery } from '../../composables/useLiveQuery.ts'
import { useTheme } from '../../stores/theme.ts'
import ChartCanvas from '../ChartCanvas.vue'

/** Drag to lasso, or click a point. Rejects are triangles, and frames outside `selected` are faint. */
const props = defineProps<{
  scoringId: number
  acceptance: number
  /** Colours by true class. Otherwise a frame has the colour of its label, or else of its accepted class. */
  reveal: boolean
  selected?: Int32Array
  current?: number
  legend?: boolean
}>()
const emit = defineEmits<{ lasso: [outline: Point[]]; pick: [frame: number] }>()

const MAX_SELECTED_POINTS = 500
const DEBOUNCE_MS = 400
const CLICK_TOLERANCE_PX = 10
const KNOWN = VERDICTS.indexOf('known')

const theme = useTheme()
const canvas = useTemplateRef('canvas')
/** The current frame, once it has turned out not to be among those drawn. */
const missing = shallowRef<number[]>([])
const { data, error, reload } = useLiveQuery('frames.map', () => {
  const { scoringId, acceptance, reveal, selected = new Int32Array() } = props
  const step = Math.ceil(selected.length / MAX_SELECTED_POINTS)
  const include = new Int32Array(step && Math.floor(selected.length / step)).map(
    (_, index) => selected[index * step],
  )
  return { scoringId, acceptance, reveal, include: Int32Array.of(...include, ...missing.value) }
})

defineExpose({ reload })

const points = computed(() => {
  const { frames = [], coordinates: coordinates = [] } = data.value ?? {}
  return Array.from(frames, (frame, index): MapPoint => ({
    frame,
    x: coordinates[2 * index],
    y: coordinates[2 * index + 1],
  }))
})
const isSelected = computed(() => {
  const { selected } = props
  if (!selected?.length) return () => true
  const mask = new Uint8Array(selected.reduce((highest, frame) => Math.max(highest, frame)) + 1)
  for (let index = 0; index < selected.length; index++) mask[selected[index]] = 1
  return (frame: number) => mask[frame] === 1
})

const groups = computed(() => {
  if (!data.value) return []
  const { classes, classIndices: classOf, verdicts } = data.value
  const found = new Map<number, MapGroup>()
  points.value.forEach((point, index) => {
    const rejected = verdicts[index] !== KNOWN
    const faint = !isSelected.value(point.frame)
    const code = classOf[index]
    const key = 4 * code + 2 * Number(rejected) + Number(faint)
    const name = classes[code] ?? (props.reveal ? 'No true class' : 'Rejected')
    const group = found.get(key) ?? {
      name,
      color: code < 0 ? theme.chart.text : theme.chart.classColor(name),
      rejected,
      faint,
      points: [],
    }
    found.set(key, group)
    group.points.push(point)
  })
  return [...found].sort(([a], [b]) => a - b).map(([, group]) => group)
})
const option = computed(() => createEmbeddingChart({ groups: groups.value, legend: false }, theme.chart))
const colors = computed(() => new Map(groups.value.map(({ name, color }) => [name, color])))

const lassoPath = shallowRef<Point[]>([])
const toMap = (pixel: Point) => canvas.value?.chart?.convertFromPixel('grid', pixel) as Point
const toPixel = ({ x, y }: MapPoint) =>
  canvas.value?.chart?.convertToPixel('grid', [x, y]) as Point | undefined
const marker = shallowRef<Point>()

/** An overlay, so that moving from frame to frame does not draw the whole map again. */
function updateMarker() {
  const point = points.value.find(({ frame }) => frame === props.current)
  marker.value = point && toPixel(point)
}
watch(() => props.current, updateMarker)
watchDebounced(
  () => props.current,
  (frame) => {
    if (frame !== undefined && !marker.value) missing.value = [frame]
  },
  { debounce: DEBOUNCE_MS },
)

function extendLasso(event: PointerEvent) {
  const surface = event.currentTarget as HTMLElement
  const { left, top } = surface.getBoundingClientRect()
  const pixel: Point = [event.clientX - left, event.clientY - top]
  if (lassoPath.value.length > 0) surface.setPointerCapture(event.pointerId)
  else if (event.type !== 'pointerdown' || !canvas.value?.chart?.containPixel('grid', pixel)) return
  lassoPath.value = [...lassoPath.value, pixel]
}

function finishLasso() {
  const pixels = lassoPath.value
  lassoPath.value = []
  if (pixels.length === 0) return
  const getDistance = ([x, y]: Point = [Infinity, 0]) => Math.hypot(x - pixels[0][0], y - pixels[0][1])
  if (pixels.length > 2 && pixels.some((pixel) => getDistance(pixel) > CLICK_TOLERANCE_PX))
    return emit('lasso', pixels.map(toMap))
  const [nearest] = points.value
    .map((point) => ({ frame: point.frame, distance: getDistance(toPixel(point)) }))
    .sort((a, b) => a.distance - b.distance)
  if (nearest?.distance <= CLICK_TOLERANCE_PX) emit('pick', nearest.frame)
}
</script>

<template>
  <div v-if="data" class="mapped">
    <p v-if="legend" class="legend">
      <span v-for="[name, color] in colors" :key="name" class="truncate"
        ><i :style="{ color }">●</i> {{ name }}</span
      >
    </p>
    <div class="map" @pointerdown.left="extendLasso" @pointermove="extendLasso" @pointerup="finishLasso">
      <ChartCanvas ref="canvas" :option="option" label="Embedding map" @finished="updateMarker" />
      <svg aria-hidden="true">
        <polygon :points="lassoPath.join(' ')" />
        <circle v-if="marker" :cx="marker[0]" :cy="marker[1]" r="7" />
      </svg>
      <span
        v-if="points.length < data.frameCount"
        class="sample muted"
        title="A lasso also takes the frames that are not drawn"
      >
        {{ formatCount(points.length) }} of {{ formatCount(data.frameCount) }} drawn
      </span>
    </div>
  </div>
  <div v-else class="waiting muted small">
    <template v-if="error">{{ error }} <NButton size="small" @click="reload">Draw the map</NButton></template>
    <template v-else><NSpin :size="16" /> Laying out the map…</template>
  </div>
</template>

<style scoped>
.mapped {
  display: flex;
  flex-direction: column;
  height: 100%;
}

.legend {
  display: flex;
  flex-wrap: wrap;
  gap: 0 10px;
  padding: 2px 8px 0;
  font-size: 11px;
}

.legend i {
  font-style: normal;
}

.map {
  position: relative;
  flex: 1 1 0;
  min-height: 0;
  overflow: hidden;
  user-select: none;
}

.map :deep(canvas) {
  cursor: crosshair;
}

svg {
  position: absolute;
  inset: 0;
  width: 100%;
  height: 100%;
  pointer-events: none;
}

polygon {
  fill: color-mix(in srgb, var(--accent) 15%, transparent);
  stroke: var(--accent);
}

circle {
  fill: none;
  stroke: var(--text);
  stroke-width: 2;
  filter: drop-shadow(0 0 1px var(--surface)) drop-shadow(0 0 1px var(--surface));
}

.sample {
  position: absolute;
  right: 14px;
  bottom: 24px;
  font-size: 10px;
}

.waiting {
  display: flex;
  align-items: center;
  justify-content: center;
  gap: 8px;
  height: 100%;
}
</style>
