import { computed, onScopeDispose, ref, shallowRef, watch } from 'vue'
import type { Args, CallName, Result } from '../../src-preload/contract/index.ts'
import type { Topic } from '../../src-preload/contract/system.ts'
import { callMain, subscribeToEvents } from '../api.ts'

/**
 * A query whose arguments change faster than main can answer, as under a slider or a held key. One call is
 * under way at a time, each answer is shown, and the next call takes the newest arguments.
 */
export function useLiveQuery<Name extends CallName>(
  name: Name,
  args: () => Args<Name> | undefined,
  topics: Topic[] = [],
) {
  const response = shallowRef<{ requested: Args<Name>; data?: Result<Name>; error?: string }>()
  const loading = ref(false)
  let next: (() => Promise<typeof response.value>) | undefined

  async function reload() {
    const requested = args()
    next = async () =>
      requested &&
      callMain(name, requested).then(
        (data) => ({ requested, data }),
        (failure: Error) => ({ requested, error: failure.message }),
      )
    if (loading.value) return
    loading.value = true
    while (next) {
      const load = next
      next = undefined
      response.value = await load()
    }
    loading.value = false
  }

  watch(args, reload, { immediate: true })
  const stopListening = subscribeToEvents(
    (event) => event.type === 'changed' && topics.includes(event.topic) && void reload(),
  )
  onScopeDispose(() => {
    stopListening()
    next = undefined
  })

  return {
    data: computed(() => response.value?.data),
    error: computed(() => response.value?.error),
    /** The arguments that `data` answers. */
    requested: computed(() => response.value?.requested),
    loading,
    reload,
  }
}
