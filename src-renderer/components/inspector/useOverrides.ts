import { computed, type Ref } from 'vue'
import type { DemodulationOverrides } from '../../../src-preload/contract/types/demodulation.ts'
import { callMain } from '../../api.ts'
import { useInspector, type OverrideEdit } from '../../stores/inspector.ts'
import type { InspectorEntry } from './entry.ts'

/** Stores overrides and demodulates again. Undo and redo reach only the bursts that are open. */
export function useOverrides(
  entries: InspectorEntry[],
  current: Ref<InspectorEntry>,
  loadEntry: (entry: InspectorEntry) => Promise<void>,
) {
  const { undoStack, redoStack } = useInspector()
  const findEntry = ({ recordingId, number }: OverrideEdit) =>
    entries.find(({ reference }) => reference.recordingId === recordingId && reference.number === number)

  async function applyEdit(edit: OverrideEdit, inverseStack: OverrideEdit[]) {
    inverseStack.push({ ...edit, overrides: await callMain('inspector.setOverrides', edit) })
    current.value = findEntry(edit) ?? current.value
    await loadEntry(current.value)
  }

  async function revertLastEdit(stack: OverrideEdit[], inverseStack: OverrideEdit[]) {
    const index = stack.findLastIndex(findEntry)
    if (index >= 0) await applyEdit(stack.splice(index, 1)[0], inverseStack)
  }

  return {
    canUndo: computed(() => undoStack.some(findEntry)),
    canRedo: computed(() => redoStack.some(findEntry)),
    undo: () => revertLastEdit(undoStack, redoStack),
    redo: () => revertLastEdit(redoStack, undoStack),
    /** An undefined value returns to the automatic choice. */
    changeOverrides(change: DemodulationOverrides) {
      const { reference, result } = current.value
      const overrides = { ...result?.overrides, ...change }
      // A threshold is an amplitude or a frequency, so it holds for one modulation only.
      if ('modulation' in change) overrides.threshold = undefined
      else if (change.threshold !== undefined) overrides.modulation ??= result?.modulation ?? undefined
      redoStack.length = 0
      return applyEdit({ ...reference, overrides }, undoStack)
    },
  }
}
