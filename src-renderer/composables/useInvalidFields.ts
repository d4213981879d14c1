import { computed, onScopeDispose, reactive, watchEffect } from 'vue'

const invalidFields = reactive(new Set<symbol>())

/** True while a field shows text that it refused. A form must not be submitted then, as it holds an older value. */
export const hasInvalidField = computed(() => invalidFields.size > 0)

export function useFieldValidity(isInvalid: () => boolean): void {
  const field = Symbol()
  watchEffect(() => (isInvalid() ? invalidFields.add(field) : invalidFields.delete(field)))
  onScopeDispose(() => invalidFields.delete(field))
}
