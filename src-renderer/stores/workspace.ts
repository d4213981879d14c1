import { defineStore } from 'pinia'
import { computed } from 'vue'
import { callMain } from '../api.ts'
import { useQuery } from '../composables/useQuery.ts'

const QUIET = { quiet: true }

/** What nearly every screen lists, kept up to date. Newest first. */
export const useWorkspace = defineStore('workspace', () => {
  const about = useQuery(() => callMain('system.workspace', {}), ['settings'], QUIET)
  const datasets = useQuery(() => callMain('library.list', {}), ['datasets'], QUIET)
  const recordings = useQuery(() => callMain('recordings.list', {}), ['recordings'], QUIET)
  const runs = useQuery(() => callMain('runs.list', {}), ['runs', 'datasets'], QUIET)
  return {
    loaded: computed(() => [about, datasets, recordings, runs].every(({ data }) => data.value)),
    /** Why the workspace cannot be read. */
    problem: computed(
      () => about.error.value ?? datasets.error.value ?? recordings.error.value ?? runs.error.value,
    ),
    directory: computed(() => about.data.value?.folder ?? ''),
    analyst: computed(() => about.data.value?.analyst ?? ''),
    datasets: computed(() => datasets.data.value ?? []),
    recordings: computed(() => recordings.data.value ?? []),
    runs: computed(() => runs.data.value ?? []),
  }
})
