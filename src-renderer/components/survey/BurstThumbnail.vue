<script setup lang="ts">
import { useElementVisibility } from '@vueuse/core'
import { useTemplateRef } from 'vue'
import { useLiveQuery } from '../../composables/useLiveQuery.ts'

const props = defineProps<{ burstId?: number }>()
const isVisible = useElementVisibility(useTemplateRef('frame'), { once: true })
const { data: image, requested } = useLiveQuery('surveys.thumbnail', () =>
  isVisible.value && props.burstId ? { burstId: props.burstId } : undefined,
)
</script>

<template>
  <span ref="frame" class="thumbnail">
    <img v-if="image && requested?.burstId === burstId" :src="image" alt="" draggable="false" />
  </span>
</template>

<style scoped>
.thumbnail {
  display: block;
  flex: none;
  aspect-ratio: 9 / 4;
  border-radius: 3px;
  overflow: hidden;
  /* The lowest level of the spectrogram, in either theme. */
  background: #080814;
}

img {
  display: block;
  width: 100%;
  height: 100%;
}
</style>
