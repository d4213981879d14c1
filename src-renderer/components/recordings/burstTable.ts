import { computed, type Ref } from 'vue'
import type { ListedBurst } from '../../../src-preload/contract/types/burstList.ts'
import { formatBurstOutcome, getBoxState } from '../../../src-preload/shared/charts/waterfall.ts'
import { formatLabel } from '../../../src-preload/shared/labelText.ts'
import { getBoxBandwidth, getBoxCentre } from './viewport.ts'
import { useScreenState } from '../../composables/useScreenState.ts'

const NO_BURSTS: ListedBurst[] = []
const LAST = Number.MAX_VALUE

export function createSortKeys(frequencyAt: (sample: number, cycles: number) => number) {
  return {
    Burst: ({ number }) => number,
    Start: ({ box }) => box.sampleStart,
    Duration: ({ box }) => box.sampleCount,
    Frequency: ({ box }) => frequencyAt(box.sampleStart, getBoxCentre(box).cycles),
    Bandwidth: ({ box }) => getBoxBandwidth(box),
    SNR: ({ prediction }) => prediction?.snrDb ?? LAST,
    Score: ({ prediction }) => prediction?.score ?? LAST,
    Verdict: formatBurstOutcome,
    Label: ({ label }) => (label ? formatLabel(label) : '\uffff'),
  } satisfies Record<string, (burst: ListedBurst) => number | string>
}
export type BurstColumn = keyof ReturnType<typeof createSortKeys>

export const ALL_BURSTS_FILTER = 'all'

/** Each burst belongs to several lists. Keys have a prefix, so that no class name collides with another key. */
function getFilterEntries(burst: ListedBurst): [key: string, name: string][] {
  const { label, prediction } = burst
  const lists: [string, string][] = [
    [ALL_BURSTS_FILTER, 'All bursts'],
    [`by model: ${getBoxState(burst)} ${formatBurstOutcome(burst)}`, formatBurstOutcome(burst)],
    label
      ? [`labelled: ${label.kind} ${label.name}`, `Labelled ${formatLabel(label)}`]
      : ['none', 'Not labelled'],
  ]
  return prediction?.warnings ? [...lists, ['warned', 'With warnings']] : lists
}

/**
 * The bursts as the list shows them: filtered, and sorted by one column. A `picked` burst is always listed, and choosing
 * a filter drops those that it hides, so that no action reaches a burst that cannot be seen.
 */
export function useBurstTable(
  recordingId: number,
  bursts: Ref<ListedBurst[]>,
  picked: Ref<number[]>,
  keys: ReturnType<typeof createSortKeys>,
) {
  const chosen = useScreenState(`bursts.filter ${recordingId}`, ALL_BURSTS_FILTER)
  const order = useScreenState<{ column: BurstColumn; descending: boolean }>('bursts.order', {
    column: 'Start',
    descending: false,
  })
  const lists = computed(() => {
    const entries = bursts.value.flatMap((burst) =>
      getFilterEntries(burst).map(([key, name]) => ({ key, name, burst })),
    )
    return [...Map.groupBy(entries, ({ key }) => key)]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([key, members]) => ({ key, name: members[0].name, bursts: members.map(({ burst }) => burst) }))
  })
  const list = computed(() => lists.value.find(({ key }) => key === chosen.value) ?? lists.value.at(0))
  const listedNumbers = computed(() => new Set(list.value?.bursts.map(({ number }) => number)))
  /** The same array while it is empty, so that picking a listed burst does not sort the rows again. */
  const unlistedPicks = computed((): ListedBurst[] => {
    const numbers = new Set(picked.value.filter((number) => !listedNumbers.value.has(number)))
    return numbers.size > 0 ? bursts.value.filter(({ number }) => numbers.has(number)) : NO_BURSTS
  })
  function setFilter(key: string) {
    chosen.value = key
    picked.value = picked.value.filter((number) => listedNumbers.value.has(number))
  }
  const rows = computed(() => {
    const getSortKey = keys[order.value.column]
    const keyed = [...(list.value?.bursts ?? []), ...unlistedPicks.value].map((burst) => ({
      burst,
      key: getSortKey(burst),
    }))
    const sign = order.value.descending ? -1 : 1
    return keyed.sort((a, b) => sign * (a.key < b.key ? -1 : Number(a.key > b.key))).map(({ burst }) => burst)
  })
  return {
    lists,
    rows,
    order,
    filter: computed({ get: () => list.value?.key ?? ALL_BURSTS_FILTER, set: setFilter }),
    sortBy: (column: BurstColumn) =>
      (order.value = { column, descending: order.value.column === column && !order.value.descending }),
  }
}
