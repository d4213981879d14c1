<script setup lang="ts">
import { NSelect, NSwitch } from 'naive-ui'
import { computed } from 'vue'
import type { SettingsSchema } from '../../../src-preload/contract/types/methods.ts'
import { listSettingFields } from '../../../src-preload/shared/settingsFields.ts'
import type { Settings } from '../../../src-preload/contract/types/methods.ts'
import FormField from '../FormField.vue'
import NumberInput from '../NumberInput.vue'

const settings = defineModel<Settings>({ required: true })
const props = defineProps<{ schema: SettingsSchema }>()
const fields = computed(() => listSettingFields(props.schema, settings.value))

function update(key: string, value: Settings[string] | null) {
  if (value !== null) settings.value = { ...settings.value, [key]: value }
}
</script>

<template>
  <div v-if="fields.length > 0" class="settings">
    <FormField v-for="field in fields" :key="field.key" :label="field.title" :hint="field.description">
      <NSelect
        v-if="field.enum"
        :value="field.enum.find((option) => option === field.value)"
        :options="field.enum.map((value) => ({ value, label: String(value) }))"
        @update:value="update(field.key, $event)"
      />
      <NSwitch
        v-else-if="field.type === 'boolean'"
        :value="field.value"
        :aria-label="field.title"
        class="switch"
        @update:value="update(field.key, $event)"
      />
      <NumberInput
        v-else
        :model-value="Number(field.value)"
        :spec="{
          kind: field.type === 'integer' ? 'integer' : 'real',
          min: field.minimum,
          max: field.maximum,
          exclusiveMin: field.exclusiveMinimum,
          exclusiveMax: field.exclusiveMaximum,
        }"
        @update:model-value="update(field.key, $event)"
      />
    </FormField>
  </div>
</template>

<style scoped>
.settings {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(150px, 1fr));
  gap: 8px var(--gap);
}

.switch {
  justify-self: start;
  height: 30px;
}
</style>
