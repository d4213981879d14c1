import { ref } from 'vue'

/** Which half of the inspector shows while it is not enlarged. One choice for the whole window. */
export const inspectorPage = ref<'plots' | 'reasons'>('plots')

export const toggleInspectorPage = () =>
  (inspectorPage.value = inspectorPage.value === 'plots' ? 'reasons' : 'plots')
