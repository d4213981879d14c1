<script setup lang="ts">
import { NSelect } from 'naive-ui'
import type { Protocol } from '../../src-preload/contract/types/evaluation.ts'
import { useMethods } from '../stores/methods.ts'
import FormField from './FormField.vue'

const protocol = defineModel<Protocol>({ required: true })
const methods = useMethods()
</script>

<template>
  <FormField label="Protocol" :hint="methods.protocol(protocol)?.description">
    <NSelect
      v-model:value="protocol"
      :options="methods.catalogue?.protocols.map(({ id, name }) => ({ value: id, label: name }))"
    />
  </FormField>
</template>
