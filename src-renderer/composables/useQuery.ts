import { computed, onScopeDispose, ref, shallowRef, watchEffect } from 'vue'
import type { Topic } from '../../src-preload/contract/system.ts'
import { subscribeToEvents } from '../api.ts'
import { useNotices } from '../stores/notices.ts'

/**
 * Loads now, when anything reactive that `load` reads before its first await changes, and when main reports a
 * change to one of `topics`. The last value stays in place meanwhile, and a stale response is discarded.
 * A failure is shown as a notice, unless the caller shows `error` itself (`quiet`).
 */
export function useQuery<Value>(
  load: () => Promise<Value> | undefined,
  topics: Topic[] = [],
  { quiet = false } = {},
) {
  const data = shallowRef<Value>()
  const error = ref<string>()
  const loading = ref(false)
  const revision = ref(0)
  const reload = () => void revision.value++
  const { showError } = useNotices()

  watchEffect(async (onCleanup) => {
    let current = true
    onCleanup(() => (current = false))
    void revision.value
    loading.value = true
    try {
      const value = await load()
      if (!current) return
      data.value = value
      error.value = undefined
    } catch (failure) {
      if (!current) return
      data.value = undefined
      error.value = (failure as Error).message
      if (!quiet) showError(failure)
    }
    loading.value = false
  })
  onScopeDispose(
    subscribeToEvents((event) => event.type === 'changed' && topics.includes(event.topic) && reload()),
  )

  return { data: computed(() => data.value), error, loading, reload }
}
