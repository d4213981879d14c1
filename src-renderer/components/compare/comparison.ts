import { createInjectionState, refDebounced } from '@vueuse/core'
import { computed, ref, shallowRef, watch, type Ref } from 'vue'
import type { FrameFilter } from '../../../src-preload/contract/compare.ts'
import type { RunStatistics } from '../../../src-preload/contract/types/comparison.ts'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { useLiveQuery } from '../../composables/useLiveQuery.ts'

export interface ComparedRun extends RunStatistics {
  name: string
  run: Run
  /** With the first run. */
  comparable: boolean
}

/** Debounces the frame list query while the slider moves. */
const DEBOUNCE_MS = 120

/** What the panels of Compare share: the runs' metrics at δ, and one selection of frames. */
const [provideComparison, injectComparison] = createInjectionState(
  (chosen: Run[], acceptance: Ref<number>) => {
    const runIds = chosen.map((run) => run.id)
    const query = () => ({ runIds, acceptance: acceptance.value })
    const figures = useLiveQuery('compare.figures', query)
    const runs = computed(() =>
      (figures.data.value ?? []).map((own, index, [first]): ComparedRun => {
        const run = chosen[index]
        const isAmbiguous = chosen.some((other) => other !== run && other.name === run.name)
        const name = isAmbiguous ? `#${run.id} ${run.name}` : run.name
        return { ...own, run, name, comparable: own.testSetKey === first.testSetKey }
      }),
    )

    const choice = shallowRef<{ title: string; filter: FrameFilter }>()
    const debounced = refDebounced(acceptance, DEBOUNCE_MS)
    const selection = useLiveQuery(
      'compare.select',
      () => choice.value && { runIds, acceptance: debounced.value, filter: choice.value.filter },
    )
    const cursor = ref(0)
    watch(selection.data, () => (cursor.value = 0))

    return {
      query,
      runs,
      acceptance,
      /** The δ that the displayed metrics belong to. */
      shownAcceptance: computed(() => figures.requested.value?.acceptance),
      error: computed(() => figures.error.value ?? selection.error.value),
      choice,
      selected: selection.data,
      cursor,
      currentFrame: computed(() => selection.data.value?.frames.at(cursor.value)),
      select(run: ComparedRun, what: string, filter: Omit<FrameFilter, 'runId'>) {
        const title = filter.disagree || chosen.length === 1 ? what : `${what} · ${run.name}`
        choice.value = { title, filter: { runId: run.runId, ...filter } }
      },
    }
  },
)

export { provideComparison }

export function useComparison() {
  const comparison = injectComparison()
  if (!comparison)
    throw new Error('useComparison() requires an ancestor component that calls provideComparison().')
  return comparison
}
