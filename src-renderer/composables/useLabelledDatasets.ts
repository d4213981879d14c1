import { computed } from 'vue'
import { useWorkspace } from '../stores/workspace.ts'

/** Those that can be trained on. */
export function useLabelledDatasets() {
  const workspace = useWorkspace()
  return computed(() => workspace.datasets.filter(({ classes }) => classes.length >= 2))
}
