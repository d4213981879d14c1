import { defineStore } from 'pinia'
import { computed, shallowReactive, shallowRef, watch } from 'vue'
import type { DemodulationOverrides } from '../../src-preload/contract/types/demodulation.ts'
import type { BurstReference } from '../../src-preload/contract/types/inspector.ts'
import { useNavigation } from './navigation.ts'

/** Overrides to restore. */
export interface OverrideEdit extends BurstReference {
  overrides: DemodulationOverrides
}

/** Any screen opens the signal inspector over itself with `openInspector`. */
export const useInspector = defineStore('inspector', () => {
  const navigation = useNavigation()
  const bursts = shallowRef<BurstReference[]>([])
  const closeInspector = () => void (bursts.value = [])
  watch([() => navigation.screen, () => navigation.parameters.recordings?.recordingId], closeInspector)
  return {
    bursts,
    isOpen: computed(() => bursts.value.length > 0),
    /** The first burst's traces are shown, and the packets of all are compared. */
    openInspector(references: BurstReference[]) {
      bursts.value = references.map(({ recordingId, number }) => ({ recordingId, number }))
    },
    closeInspector,
    /** Kept here, so that undo still works after the inspector is closed and opened again. */
    undoStack: shallowReactive<OverrideEdit[]>([]),
    redoStack: shallowReactive<OverrideEdit[]>([]),
  }
})
