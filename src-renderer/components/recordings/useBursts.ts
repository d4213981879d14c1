import { watchDebounced } from '@vueuse/core'
import { computed, onScopeDispose, reactive, ref, shallowRef } from 'vue'
import type { BurstEdit } from '../../../src-preload/contract/bursts.ts'
import type { BurstList } from '../../../src-preload/contract/types/burstList.ts'
import type { Sensitivity } from '../../../src-preload/contract/types/bursts.ts'
import type { Label } from '../../../src-preload/contract/types/labels.ts'
import { callMain, CallError, subscribeToEvents } from '../../api.ts'
import { useNotices } from '../../stores/notices.ts'

/** An undo or redo step. Running it returns its inverse. */
type Step = () => Promise<Step>

const DEBOUNCE_MS = 200

/** Recordings whose work was cancelled or has failed. It starts again only when the analyst acts. */
const halted = reactive(new Set<number>())
const activeTaskCounts = reactive(new Map<number, number>())

/** A recording's bursts, every change to them with its undo, and the work that keeps their verdicts up to date. */
export function useBursts(recordingId: number) {
  const { showError } = useNotices()
  const list = shallowRef<BurstList>()
  const bursts = computed(() => list.value?.bursts ?? [])
  const failure = ref<string>()
  const undoStack = reactive<Step[]>([])
  const redoStack = reactive<Step[]>([])

  // Main answers in the order of the calls, so the last answer is the newest.
  const load = async () => void (list.value = await callMain('bursts.list', { recordingId }))
  // A recording that was deleted unmounts its view, so that failure needs no notice.
  const reload = () => load().catch((error) => (failure.value = error.message))
  onScopeDispose(
    subscribeToEvents(
      (event) => event.type === 'changed' && ['bursts', 'labels', 'runs'].includes(event.topic) && reload(),
    ),
  )
  void reload()

  async function runTask(task: () => Promise<void>) {
    halted.delete(recordingId)
    failure.value = undefined
    const count = (change: number) =>
      activeTaskCounts.set(recordingId, (activeTaskCounts.get(recordingId) ?? 0) + change)
    count(1)
    try {
      await task()
      await load()
    } catch (error) {
      halted.add(recordingId)
      if (!(error instanceof CallError)) showError(error)
      else if (error.kind !== 'cancelled') failure.value = error.message
    }
    count(-1)
  }

  const busy = computed(() => Boolean(activeTaskCounts.get(recordingId)))
  const waiting = computed(() => bursts.value.filter(({ prediction }) => !prediction).length)
  const unscanned = computed(() => list.value?.sensitivity === null)

  function scan(sensitivity: Sensitivity) {
    // A new scan may drop the bursts that these steps name.
    undoStack.length = redoStack.length = 0
    return runTask(() => callMain('bursts.scan', { recordingId, sensitivity }))
  }
  const classifyBursts = () => runTask(() => callMain('bursts.decide', { recordingId }))
  const resume = () => (unscanned.value ? scan('normal') : classifyBursts())

  const skipsScan = ref(halted.has(recordingId))
  const due = computed(
    () =>
      !busy.value && !halted.has(recordingId) && (waiting.value > 0 || (unscanned.value && !skipsScan.value)),
  )
  watchDebounced([due, list], () => due.value && (skipsScan.value ? classifyBursts() : resume()), {
    debounce: DEBOUNCE_MS,
  })

  /** After a cancelled scan, a drawn box gets its verdict without the whole file being scanned. */
  function clearHalted() {
    skipsScan.value ||= halted.has(recordingId)
    halted.delete(recordingId)
  }

  async function applyEdits(edits: BurstEdit[]) {
    const inverse = await callMain('bursts.edit', { recordingId, edits })
    clearHalted()
    await load()
    return inverse
  }
  const createEditStep =
    (edits: BurstEdit[]): Step =>
    async () =>
      createEditStep(await applyEdits(edits))
  const createLabelStep =
    (undoes: boolean): Step =>
    async () => {
      await callMain(undoes ? 'bursts.undoLabel' : 'bursts.redoLabel', { recordingId })
      return createLabelStep(!undoes)
    }

  function pushUndoStep(step: Step) {
    undoStack.push(step)
    redoStack.length = 0
  }
  async function replay(from: Step[], to: Step[]) {
    const step = from.pop()
    if (step) to.push(await step())
  }

  return {
    list,
    bursts,
    failure,
    busy,
    waiting,
    unscanned,
    halted: computed(() => !busy.value && !due.value && (unscanned.value || waiting.value > 0)),
    scan,
    resume,
    /** Returns the numbers of the bursts. */
    async edit(edits: BurstEdit[]): Promise<number[]> {
      if (edits.length === 0) return []
      const inverse = await applyEdits(edits)
      pushUndoStep(createEditStep(inverse))
      return inverse.map(({ number }) => number)
    },
    async label(numbers: number[], label: Label | null, note = '') {
      if (await callMain('bursts.label', { recordingId, numbers, label, note }))
        pushUndoStep(createLabelStep(true))
      await load()
    },
    async chooseModel(runId: number | null) {
      await callMain('bursts.chooseModel', { recordingId, runId })
      clearHalted()
    },
    canUndo: computed(() => undoStack.length > 0),
    canRedo: computed(() => redoStack.length > 0),
    undo: () => replay(undoStack, redoStack),
    redo: () => replay(redoStack, undoStack),
  }
}
