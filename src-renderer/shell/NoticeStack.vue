<script setup lang="ts">
import { NAlert } from 'naive-ui'
import { useNotices } from '../stores/notices.ts'

const store = useNotices()
</script>

<template>
  <div class="notices stack" data-testid="notices">
    <div v-for="{ id, type, text } in store.notices" :key="id" class="notice">
      <NAlert :type="type" closable @close="store.dismiss(id)">{{ text }}</NAlert>
    </div>
  </div>
</template>

<style scoped>
.notices {
  position: fixed;
  right: 16px;
  bottom: 46px;
  z-index: 5000;
  width: 420px;
}

.notice {
  border-radius: 5px;
  background: var(--surface);
  box-shadow: 0 4px 16px #0003;
  overflow-wrap: anywhere;
  white-space: pre-line;
}
</style>
