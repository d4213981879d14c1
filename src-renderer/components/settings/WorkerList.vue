<script setup lang="ts">
import { useIntervalFn } from '@vueuse/core'
import { callMain } from '../../api.ts'
import { useQuery } from '../../composables/useQuery.ts'

const REFRESH_MS = 2000

const {
  data: workers,
  error,
  loading,
  reload,
} = useQuery(() => callMain('workers.list', {}), [], { quiet: true })
useIntervalFn(() => loading.value || reload(), REFRESH_MS)
</script>

<template>
  <div>
    <p v-if="error" class="danger" role="alert">{{ error }}</p>
    <p v-else-if="!workers" class="muted">Asking the server…</p>
    <p v-else-if="workers.length === 0" class="warning">
      No worker is connected. On each machine that is to train, run
      <kbd>wavesift worker --server URL --folder DIR</kbd>
    </p>
    <table v-else class="data" aria-label="Connected workers">
      <thead>
        <tr>
          <th>Worker</th>
          <th>Device</th>
          <th>State</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="({ name, device, training, obstacle }, index) in workers" :key="index">
          <td>{{ name }}</td>
          <td>{{ device }}</td>
          <td v-if="obstacle" class="warning">Not usable: it {{ obstacle }}</td>
          <td v-else :class="{ muted: !training }">{{ training ?? 'Idle' }}</td>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
p {
  padding: 10px var(--gap);
}
</style>
