import { until } from '@vueuse/core'
import { computed, ref, watch, type Ref } from 'vue'
import type { Signal } from '../../../src-preload/contract/types/surveys.ts'
import { useLiveQuery } from '../../composables/useLiveQuery.ts'
import { getSignalKey } from './signalOrder.ts'

export const MEMBER_PAGE_SIZE = 48

/** One page of the selected signal's members. Only members on that page can be selected. */
export function useMemberSelection(signal: Readonly<Ref<Signal | undefined>>) {
  const signalKey = computed(() => signal.value && getSignalKey(signal.value))
  const onlyDoubtful = ref(false)
  const position = ref<{ offset: number; burstId?: number }>({ offset: 0 })
  const currentId = ref<number>()
  const extraIds = ref<number[]>([])

  function select(burstId: number | undefined, others: number[] = []): void {
    currentId.value = burstId
    extraIds.value = others
  }

  watch(
    [signalKey, onlyDoubtful],
    () => {
      position.value = { offset: 0 }
      select(undefined)
    },
    { flush: 'sync' },
  )

  const query = useLiveQuery(
    'surveys.members',
    () => {
      if (!signal.value) return undefined
      const { surveyId, number } = signal.value
      return {
        surveyId,
        number,
        onlyDoubtful: onlyDoubtful.value,
        limit: MEMBER_PAGE_SIZE,
        ...position.value,
      }
    },
    ['signalTypes'],
  )
  const page = computed(() => {
    const requested = query.requested.value
    const isCurrent =
      requested &&
      getSignalKey(requested) === signalKey.value &&
      requested.onlyDoubtful === onlyDoubtful.value
    return (isCurrent && query.data.value) || { members: [], offset: 0, totalCount: 0 }
  })
  const list = computed(() => page.value.members)
  const current = computed(() => list.value.find(({ id }) => id === currentId.value) ?? list.value.at(0))
  const selected = computed(() =>
    list.value.filter(({ id }) => id === current.value?.id || extraIds.value.includes(id)),
  )
  const findIndex = (burstId?: number) => list.value.findIndex(({ id }) => id === burstId)
  const waitForPage = () => until(query.loading).toBe(false)

  function turnPage(delta: number): void {
    const offset = page.value.offset + delta * MEMBER_PAGE_SIZE
    if (offset >= 0 && offset < page.value.totalCount) position.value = { offset }
  }

  return {
    onlyDoubtful,
    page,
    current,
    selected,
    turnPage,

    /** Ctrl toggles one member, and Shift selects a range. */
    pick(burstId: number, { ctrlKey, metaKey, shiftKey }: MouseEvent) {
      const ids = selected.value.map(({ id }) => id)
      const [first, last] = [findIndex(current.value?.id), findIndex(burstId)].sort((a, b) => a - b)
      const others = ids.filter((id) => id !== burstId)
      if (shiftKey)
        select(
          current.value?.id,
          list.value.slice(first, last + 1).map(({ id }) => id),
        )
      else if (!ctrlKey && !metaKey) select(burstId)
      else select(ids.includes(burstId) ? (others[0] ?? burstId) : burstId, others)
    },
    selectAll: () =>
      select(
        current.value?.id,
        list.value.map(({ id }) => id),
      ),
    step(delta: number) {
      const index = findIndex(current.value?.id) + delta
      if (index >= 0 && index < list.value.length) select(list.value[index].id)
      else turnPage(delta)
    },
    reveal(burstId: number) {
      onlyDoubtful.value = false
      position.value = { offset: 0, burstId }
      select(burstId)
    },
    /** Selects the member after `burstIds`. Resolves with the length of the page, once that has been reloaded. */
    async advancePast(burstIds: number[]): Promise<number> {
      const following = list.value.slice(findIndex(burstIds[0]) + 1).find(({ id }) => !burstIds.includes(id))
      select(following?.id ?? (onlyDoubtful.value ? undefined : burstIds[0]))
      await query.reload()
      await waitForPage()
      return list.value.length
    },
  }
}
