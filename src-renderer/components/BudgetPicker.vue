<script setup lang="ts">
import { NRadioButton, NRadioGroup } from 'naive-ui'
import type { Budget } from '../../src-preload/contract/types/methods.ts'
import { BUDGET_NAMES } from '../stores/methods.ts'
import FormField from './FormField.vue'

const budget = defineModel<Budget>({ required: true })
</script>

<template>
  <FormField label="Budget">
    <NRadioGroup v-model:value="budget" name="budget">
      <NRadioButton
        v-for="({ name, description }, id) in BUDGET_NAMES"
        :key="id"
        :value="id"
        :title="description"
      >
        {{ name }}
      </NRadioButton>
    </NRadioGroup>
  </FormField>
</template>
