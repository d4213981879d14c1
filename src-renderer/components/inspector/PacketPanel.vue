<script setup lang="ts">
import { Copy } from '@lucide/vue'
import { NButton, NInput, NSelect } from 'naive-ui'
import { computed, useTemplateRef } from 'vue'
import { formatHex } from '../../../src-preload/shared/bitPatterns.ts'
import { releaseFocus } from '../../composables/useShortcuts.ts'
import PanelCard from '../PanelCard.vue'
import IconButton from '../recordings/IconButton.vue'
import PacketGrid from './PacketGrid.vue'
import { useInspectorSession } from './session.ts'

const MAX_VALUE_BITS = 64

const {
  rows,
  readings,
  reading,
  isHex,
  isInverted,
  searchText,
  pattern,
  selectedBits,
  result,
  current,
  copyBits,
  selectNextMatch,
} = useInspectorSession()
const search = useTemplateRef('search')
defineExpose({ focusSearch: () => search.value?.select() })

const isPatternInvalid = computed(() => searchText.value.trim() !== '' && !pattern.value)
const status = computed(() => {
  const parts: string[] = []
  if (isPatternInvalid.value) parts.push('A pattern is bits such as 1010?1, or hex such as 0x2dd4')
  if (pattern.value)
    parts.push(`${rows.value.reduce((count, { matches }) => count + matches.length, 0)} match(es)`)
  if (selectedBits.value) {
    const { first, last, bits } = selectedBits.value
    const padded = bits.padStart(4 * Math.ceil(bits.length / 4), '0')
    const value = bits.length <= MAX_VALUE_BITS ? ` = 0x${formatHex(padded)} = ${BigInt(`0b${bits}`)}` : ''
    parts.push(`bits ${first} to ${last}${value}`)
  }
  return parts.join(' · ')
})
</script>

<template>
  <PanelCard title="Packets" :hint="status" flush>
    <template v-if="rows.length > 0" #actions>
      <span class="legend small row">
        <span class="preamble">preamble</span>
        <template v-if="rows.length > 1"
          ><span class="constant">constant</span><span class="differs">differs</span></template
        >
      </span>
      <NInput
        ref="search"
        v-model:value="searchText"
        size="small"
        placeholder="Find bits or hex"
        :status="isPatternInvalid ? 'error' : undefined"
        :input-props="{ 'aria-label': 'Find bits or hex', spellcheck: false }"
        style="width: 140px"
        @keydown.enter="selectNextMatch"
        @keydown.esc="releaseFocus"
      />
      <div role="group" aria-label="Reading" style="width: 180px">
        <NSelect
          v-model:value="reading"
          size="small"
          :options="readings.map((value) => ({ value, label: value }))"
          @update:value="releaseFocus"
        />
      </div>
      <NButton
        size="small"
        :type="isHex ? 'primary' : 'default'"
        secondary
        :aria-pressed="isHex"
        title="Hex or binary (H)"
        @click="isHex = !isHex"
        >Hex</NButton
      >
      <NButton
        size="small"
        :type="isInverted ? 'primary' : 'default'"
        secondary
        :aria-pressed="isInverted"
        title="Invert the bits (N)"
        @click="isInverted = !isInverted"
        >Invert</NButton
      >
      <IconButton :icon="Copy" name="Copy the bits" keys="Ctrl+C" @click="copyBits" />
    </template>
    <PacketGrid v-if="rows.length > 0" />
    <p v-else class="muted statement" role="status">
      {{ current.error ?? result?.statement ?? 'Demodulating…' }}
    </p>
  </PanelCard>
</template>

<style scoped>
.statement {
  padding: var(--gap);
}

.legend {
  gap: 4px;
}

.legend span {
  padding: 0 4px;
}

.preamble {
  background: var(--selected);
  color: var(--accent);
}

.constant {
  background: var(--hover);
}

.differs {
  color: var(--unknown);
  font-weight: 700;
}
</style>
