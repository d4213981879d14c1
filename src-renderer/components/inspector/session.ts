import { createInjectionState, refDebounced } from '@vueuse/core'
import { computed, onScopeDispose, ref, shallowReactive, shallowRef, watch } from 'vue'
import type { BurstReference } from '../../../src-preload/contract/types/inspector.ts'
import { callMain } from '../../api.ts'
import { useActionQueue } from '../../composables/useActionQueue.ts'
import type { InspectorEntry } from './entry.ts'
import { useAudio } from './useAudio.ts'
import { useOverrides } from './useOverrides.ts'
import { usePacketRows } from './usePacketRows.ts'
import { useTimeView } from './useTimeView.ts'

/** More rows than these bursts give cannot be compared by eye. */
export const MAX_BURSTS = 200
const SEGMENT_DEBOUNCE_MS = 250

function createSession(references: BurstReference[]) {
  const entries = references
    .slice(0, MAX_BURSTS)
    .map((reference) => shallowReactive<InspectorEntry>({ reference, segment: 0 }))
  const current = shallowRef(entries[0])
  const burst = computed(() => current.value.burst)
  const result = computed(() => current.value.result)
  const timeView = useTimeView(burst)
  let isDisposed = false
  onScopeDispose(() => (isDisposed = true))

  const latestRequests = new Map<InspectorEntry, symbol>()
  async function loadEntry(entry: InspectorEntry) {
    const request = Symbol()
    latestRequests.set(entry, request)
    try {
      entry.burst ??= await callMain('inspector.open', entry.reference)
      const loaded = await callMain('inspector.demodulate', { ...entry.reference, segment: entry.segment })
      if (latestRequests.get(entry) === request) Object.assign(entry, { result: loaded, error: undefined })
    } catch (failure) {
      entry.error = (failure as Error).message
    }
  }
  // One at a time, so that the traces of the burst in view are never far back in the queue.
  void (async () => {
    for (const entry of entries) if (!isDisposed) await loadEntry(entry)
  })()

  const segmentInView = computed(() => {
    const { sampleStart, sampleCount } = timeView.view.value
    const segments = burst.value?.segments ?? []
    return Math.max(
      0,
      segments.findLastIndex((segment) => segment.sampleStart <= sampleStart + sampleCount / 2),
    )
  })
  watch(refDebounced(segmentInView, SEGMENT_DEBOUNCE_MS), (segment) => {
    if (segment === current.value.segment || segment !== segmentInView.value) return
    current.value.segment = segment
    void loadEntry(current.value)
  })

  const packetRows = usePacketRows(entries)
  // Selecting bits shows their samples, in whichever burst they are.
  watch(packetRows.selectedSpan, (span) => {
    if (!span) return
    current.value = span.entry
    timeView.revealRange(span)
  })

  return {
    ...timeView,
    ...packetRows,
    ...useOverrides(entries, current, loadEntry),
    ...useAudio(current),
    entries,
    omittedCount: references.length - entries.length,
    current,
    burst,
    result,
    isInspector: true,
    overlay: ref<'shortcuts'>(),
    enqueueAction: useActionQueue(),
    /** Two positions in samples, which all traces share. */
    cursors: shallowRef<[number, number]>(),
    stepBurst(delta: number) {
      current.value = entries[entries.indexOf(current.value) + delta] ?? current.value
    },
    zoomToSelection() {
      const { sampleStart, sampleCount } = timeView.view.value
      const selected = packetRows.selectedSpan.value
      const packets = result.value?.packets ?? []
      const packet = packets.find(
        (one) => one.sampleStart + one.sampleCount > sampleStart + 0.1 * sampleCount,
      )
      const range = selected?.entry === current.value ? selected : (packet ?? packets.at(-1))
      if (range) timeView.frameRange(range)
    },
  }
}

export type InspectorSession = ReturnType<typeof createSession>

const [provideInspectorSession, injectSession] = createInjectionState(createSession)
export { provideInspectorSession }

export function useInspectorSession(): InspectorSession {
  const session = injectSession()
  if (!session)
    throw new Error(
      'useInspectorSession() requires an ancestor component that calls provideInspectorSession().',
    )
  return session
}
