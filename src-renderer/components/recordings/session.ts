import { createInjectionState, useLocalStorage } from '@vueuse/core'
import { computed, ref, shallowRef } from 'vue'
import type { BurstEdit } from '../../../src-preload/contract/bursts.ts'
import type { ListedBurst } from '../../../src-preload/contract/types/burstList.ts'
import type { Box, Overrides } from '../../../src-preload/contract/types/bursts.ts'
import type { Label } from '../../../src-preload/contract/types/labels.ts'
import type { RecordingMetadata } from '../../../src-preload/contract/types/library.ts'
import { getAnnotationBox, getBoxEnd, getFrequencyScale } from '../../../src-preload/shared/tuning.ts'
import { CallError } from '../../api.ts'
import { useActionQueue } from '../../composables/useActionQueue.ts'
import { adoptAnnotations } from './annotations.ts'
import { createSortKeys, useBurstTable } from './burstTable.ts'
import { createMergeEdits, findMergeConflict } from './merge.ts'
import { useBursts } from './useBursts.ts'
import { useTiles } from './useTiles.ts'
import {
  getCaptureBounds,
  getBoundingBox,
  getBoxCorners,
  clipBox,
  getBoxCentre,
  constrainBox,
  useViewport,
  type TimeFrequencyPoint,
} from './viewport.ts'

export type Tool = 'select' | 'draw' | 'cursors'

const createEdit = ({ number, box, overrides }: ListedBurst, change: Partial<BurstEdit>): BurstEdit => ({
  ...{ number, box, overrides, deleted: false },
  ...change,
})

function createSession(recordingId: number, facts: RecordingMetadata) {
  const viewport = useViewport(facts)
  const store = useBursts(recordingId)
  const { bursts, edit } = store
  /** In the order of picking: the last is the one in the panel. */
  const picked = shallowRef<number[]>([])
  const table = useBurstTable(
    recordingId,
    bursts,
    picked,
    createSortKeys((sample, cycles) => getFrequencyScale(facts, sample).frequency(cycles)),
  )
  const annotations = facts.annotations.map((note) => ({ ...note, box: getAnnotationBox(facts, note) }))
  const tool = ref<Tool>('select')
  const cursors = shallowRef<[TimeFrequencyPoint, TimeFrequencyPoint]>()

  const byNumber = computed(() => new Map(bursts.value.map((burst) => [burst.number, burst])))
  const selected = computed(() => picked.value.flatMap((number) => byNumber.value.get(number) ?? []))
  const current = computed(() => selected.value.at(-1))
  const numbers = computed(() => selected.value.map(({ number }) => number))

  /** Where a range starts, the selection before it, and the selection that it last made. */
  let anchor: { number?: number; before: number[]; result?: number[] } | undefined

  /** With `extend`, selects every row from the anchor, in place of the previous range. */
  function pick({ number }: ListedBurst, mode: 'only' | 'toggle' | 'extend' = 'only') {
    const others = numbers.value.filter((other) => other !== number)
    if (mode === 'only') return void (picked.value = [number])
    if (mode === 'toggle')
      return void (picked.value = numbers.value.includes(number) ? others : [...others, number])
    if (anchor?.result !== picked.value) anchor = { number: current.value?.number, before: numbers.value }
    const listed = table.rows.value.map((row) => row.number)
    const [from, to] = [listed.indexOf(anchor.number ?? number), listed.indexOf(number)]
    const range = from < 0 || to < 0 ? [] : listed.slice(Math.min(from, to), Math.max(from, to) + 1)
    const rest = new Set([...anchor.before, ...range]).difference(new Set([number]))
    picked.value = anchor.result = [...rest, number]
  }

  function step(delta: number, extend = false) {
    const rows = table.rows.value
    const index = rows.findIndex((row) => row === current.value)
    const next =
      index < 0 ? rows.at(delta > 0 ? 0 : -1) : rows[Math.max(0, Math.min(rows.length - 1, index + delta))]
    if (!next) return
    pick(next, extend ? 'extend' : 'only')
    viewport.reveal(next.box)
  }

  async function add(input: Box) {
    const box = clipBox(getCaptureBounds(facts, getBoxCentre(input).sample), input)
    if (box) picked.value = await edit([{ box, overrides: {}, deleted: false }])
  }

  /** A box that moves keeps its size at the edges of its capture, and one that is resized is cut there. */
  const reshape = (change: (box: Box) => Box, moves: boolean, targets = selected.value) =>
    edit(
      targets.flatMap((burst) => {
        const bounds = getCaptureBounds(facts, burst.box.sampleStart)
        const box = clipBox(bounds, moves ? constrainBox(bounds, change(burst.box)) : change(burst.box))
        return box ? [createEdit(burst, { box })] : []
      }),
    )

  async function merge() {
    const all = selected.value
    if (all.length < 2) return
    const boundingBox = getBoundingBox(all.flatMap(({ box }) => getBoxCorners(box)))
    if (getBoxEnd(boundingBox) > getBoxEnd(getCaptureBounds(facts, boundingBox.sampleStart))) {
      throw new CallError({ kind: 'input', message: 'Bursts of different captures cannot be merged.' })
    }
    const conflict = findMergeConflict(all)
    if (conflict) throw new CallError({ kind: 'input', message: conflict })
    const [mergedNumber] = await edit(createMergeEdits(all, boundingBox))
    picked.value = [mergedNumber]
  }

  async function remove() {
    const [removed, rows] = [selected.value, table.rows.value]
    const left = new Set(numbers.value)
    const next = rows
      .slice(rows.findIndex((row) => row === current.value) + 1)
      .find((row) => !left.has(row.number))
    await edit(removed.map((burst) => createEdit(burst, { deleted: true })))
    if (removed.length > 0) picked.value = next ? [next.number] : []
  }

  return {
    ...viewport,
    ...store,
    ...table,
    ...useTiles(recordingId, viewport),
    recordingId,
    facts,
    annotations,
    adoptAnnotations: () => adoptAnnotations(annotations, store),
    showsAnnotations: useLocalStorage('annotations', true),
    showsBoxes: ref(true),
    overlay: ref<'label' | 'dataset' | 'shortcuts'>(),
    enqueueAction: useActionQueue(),
    tool,
    cursors,
    /** Under the pointer. */
    hovered: shallowRef<TimeFrequencyPoint>(),
    picked,
    selected,
    selectedNumbers: computed(() => new Set(numbers.value)),
    current,
    pick,
    step,
    add,
    reshape,
    merge,
    remove,
    override: (burst: ListedBurst, overrides: Overrides) => edit([createEdit(burst, { overrides })]),
    label: (label: Label | null, note?: string) => store.label(numbers.value, label, note),
    frameSelection() {
      if (current.value)
        viewport.frame(getBoundingBox(selected.value.flatMap(({ box }) => getBoxCorners(box))))
    },
  }
}

export type RecordingSession = ReturnType<typeof createSession>

const [provideSession, injectSession] = createInjectionState(createSession)
export { provideSession }

export function useRecordingSession(): RecordingSession {
  const session = injectSession()
  if (!session)
    throw new Error('useRecordingSession() requires an ancestor component that calls provideSession().')
  return session
}
