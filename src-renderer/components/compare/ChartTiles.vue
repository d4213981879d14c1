<script setup lang="ts">
import RunName from './RunName.vue'

defineProps<{ tiles: { title: string; position?: number }[]; tall?: boolean }>()
</script>

<template>
  <div class="tiles" :class="{ tall, single: tiles.length === 1 }">
    <figure v-for="({ title, position }, index) in tiles" :key="index">
      <figcaption class="small">
        <RunName v-if="position !== undefined" :name="title" :position="position" />
        <template v-else>{{ title }}</template>
      </figcaption>
      <slot :index="index" />
    </figure>
  </div>
</template>

<style scoped>
.tiles {
  display: grid;
  grid-template-columns: repeat(2, minmax(0, 1fr));
  grid-auto-rows: minmax(190px, 1fr);
  gap: var(--gap);
  height: 100%;
}

.single {
  grid-template-columns: minmax(0, 1fr);
}

.tall {
  grid-auto-rows: minmax(320px, 1fr);
}

figure {
  display: grid;
  grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
  margin: 0;
}

figcaption {
  font-weight: 600;
}
</style>
