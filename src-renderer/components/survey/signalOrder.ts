import { computed, ref } from 'vue'
import type { Signal } from '../../../src-preload/contract/types/surveys.ts'

export type SortField = keyof Signal

export const getSignalKey = ({ surveyId, number }: Pick<Signal, 'surveyId' | 'number'>) =>
  `${surveyId}/${number}`

const { compare: compareText } = new Intl.Collator('en', { numeric: true })

/** Until a column is chosen, the signals keep main's order, with the new ones first. */
export function useSignalOrder(getSignals: () => Signal[]) {
  const filter = ref('')
  const sort = ref<{ field: SortField; direction: 1 | -1 }>()

  const signals = computed(() => {
    const query = filter.value.trim().toLowerCase()
    const matching = getSignals().filter(({ name, status, change, modulation, lineCode, notes }) =>
      [name, status, change, modulation, lineCode, notes].join(' ').toLowerCase().includes(query),
    )
    if (!sort.value) return matching
    const { field, direction } = sort.value
    return matching.sort(({ [field]: a }, { [field]: b }) => {
      if (a === null || b === null) return Number(a === null) - Number(b === null)
      return (
        direction *
        (typeof a === 'number' && typeof b === 'number' ? a - b : compareText(String(a), String(b)))
      )
    })
  })

  /** Ascending, descending, then unsorted. */
  function cycleSort(field: SortField): void {
    if (sort.value?.field !== field) sort.value = { field, direction: 1 }
    else sort.value = sort.value.direction === 1 ? { field, direction: -1 } : undefined
  }

  return { signals, filter, sort, cycleSort }
}
