import { computed, ref, shallowRef } from 'vue'

/** A list of frames or bursts with a cursor and marks. With neither, the whole list is selected. */
export function useListSelection() {
  const frames = shallowRef<Int32Array>(new Int32Array())
  const cursor = ref<number | null>(null)
  const marks = shallowRef<Uint8Array>()
  /** Where a range starts, and the marks that were there before it. */
  let anchor: { position: number; marks?: Uint8Array } | undefined

  const extent = computed(() =>
    marks.value?.includes(1) ? 'marked' : cursor.value === null ? 'list' : 'frame',
  )
  /** 1 at each selected position. The grid shows it and a label goes to it. */
  const selectionMask = computed(() => {
    const list = frames.value
    const mask = extent.value === 'marked' && marks.value ? marks.value : new Uint8Array(list.length)
    if (extent.value === 'list') return mask.fill(1)
    if (extent.value === 'frame') mask[cursor.value ?? 0] = 1
    return mask
  })
  const currentFrame = computed(() => frames.value.at(cursor.value ?? 0))

  function selectAll() {
    cursor.value = null
    marks.value = anchor = undefined
  }

  function moveTo(position: number, extend = false) {
    if (frames.value.length === 0) return
    anchor = extend ? (anchor ?? { position: cursor.value ?? 0, marks: marks.value }) : undefined
    cursor.value = Math.min(Math.max(position, 0), frames.value.length - 1)
    if (!anchor) return
    const [from, to] = [anchor.position, cursor.value].sort((a, b) => a - b)
    marks.value = (anchor.marks?.slice() ?? new Uint8Array(frames.value.length)).fill(1, from, to + 1)
  }

  return {
    frames,
    cursor,
    marks,
    extent,
    currentFrame,
    selectionMask,
    selected: computed(() => {
      const mask = selectionMask.value
      return frames.value.filter((_, index) => mask[index])
    }),
    /** Unlike `selectAll`, it includes the labelled members of a cluster. */
    markAll() {
      selectAll()
      marks.value = new Uint8Array(frames.value.length).fill(1)
    },
    selectOnly(position: number) {
      selectAll()
      moveTo(position)
    },
    selectAll,
    moveTo,
    /** The first move only puts the cursor on the first frame. */
    moveBy: (step: number, extend = false) =>
      moveTo(cursor.value === null && !extend ? 0 : (cursor.value ?? 0) + step, extend),
    show(list: Int32Array) {
      frames.value = list
      selectAll()
    },
    toggleMark() {
      moveTo(cursor.value ?? 0)
      const next = marks.value?.slice() ?? new Uint8Array(frames.value.length)
      next[cursor.value ?? 0] ^= 1
      marks.value = next
    },
    /** Drops the marks and steps past what was selected. */
    advance() {
      const mask = selectionMask.value
      const next = extent.value === 'marked' ? mask.lastIndexOf(1) + 1 : mask.indexOf(0, cursor.value ?? 0)
      marks.value = undefined
      moveTo(next < 0 ? Infinity : next)
    },
  }
}
