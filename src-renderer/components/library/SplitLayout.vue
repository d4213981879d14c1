<template>
  <div class="sides">
    <div class="stack controls scrolls"><slot name="controls" /></div>
    <div class="view scrolls"><slot /></div>
  </div>
</template>

<style scoped>
.sides {
  display: grid;
  grid-template: 100% / 260px minmax(0, 1fr);
  height: 100%;
}

.controls,
.view {
  padding: var(--gap);
}

.controls {
  gap: 10px;
  border-right: 1px solid var(--border);
}
</style>
