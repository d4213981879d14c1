import { refDebounced } from '@vueuse/core'
import { computed, onScopeDispose, watch } from 'vue'
import { formatDuration } from '../../src-preload/shared/format.ts'
import { callMain } from '../api.ts'
import { useQuery } from './useQuery.ts'

const DEBOUNCE_MS = 600

/** The estimated duration of `request` as text, measured once it has stopped changing. Empty without a request. */
export function useEstimate<Request>(
  request: () => Request | undefined,
  measure: (request: Request) => Promise<number>,
) {
  const requestKey = computed(() => JSON.stringify(request()))
  const debounced = refDebounced(requestKey, DEBOUNCE_MS)
  const { data, error, loading } = useQuery(
    () => (debounced.value ? measure(JSON.parse(debounced.value)) : undefined),
    [],
    {
      quiet: true,
    },
  )
  // Estimating trains for some seconds, which must not slow the real work.
  const stop = () => callMain('experiments.stopEstimating', {})
  watch(debounced, (now) => now ?? stop())
  onScopeDispose(stop)

  const pending = computed(
    () => Boolean(requestKey.value) && (loading.value || requestKey.value !== debounced.value),
  )
  const estimate = computed(() => {
    if (!requestKey.value) return ''
    if (pending.value) return 'Estimating the time…'
    return data.value === undefined ? `No estimate: ${error.value}` : `About ${formatDuration(data.value)}`
  })
  return { estimate, pending }
}
