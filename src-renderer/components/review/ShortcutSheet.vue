<script setup lang="ts">
defineProps<{ shortcuts: { section: string; shown: string[]; text: string }[] }>()
</script>

<template>
  <div class="sheet">
    <section v-for="[section, members] in Map.groupBy(shortcuts, (item) => item.section)" :key="section">
      <h3>{{ section }}</h3>
      <dl>
        <template v-for="{ shown, text } in members" :key="text">
          <dt>
            <kbd v-for="key in shown" :key="key">{{ key }}</kbd>
          </dt>
          <dd>{{ text }}</dd>
        </template>
      </dl>
    </section>
  </div>
</template>

<style scoped>
.sheet {
  display: grid;
  grid-template-columns: 1fr 1fr;
  gap: 16px 28px;
}

h3 {
  font-size: 13px;
}

dl {
  display: grid;
  grid-template-columns: 104px 1fr;
  gap: 4px 10px;
  margin: 6px 0 0;
}

dt {
  display: flex;
  flex-wrap: wrap;
  align-items: start;
  gap: 2px;
}

dd {
  margin: 0;
}
</style>
