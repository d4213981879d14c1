<script setup lang="ts">
import { NButton, NSelect } from 'naive-ui'
import { computed, watch } from 'vue'
import type { Budget, Recipe } from '../../../src-preload/contract/types/methods.ts'
import { callMain } from '../../api.ts'
import { useMethods } from '../../stores/methods.ts'
import BudgetPicker from '../BudgetPicker.vue'
import FormField from '../FormField.vue'
import PanelCard from '../PanelCard.vue'
import CollapsibleSection from './CollapsibleSection.vue'
import SettingsForm from './SettingsForm.vue'

const recipe = defineModel<Recipe>()
/** Without a recipe, it starts from the `proposed` method. */
const props = defineProps<{ proposed: string; problem?: string }>()
const methods = useMethods()

async function loadRecipe(method: string, budget: Budget) {
  recipe.value = await callMain('methods.recipe', { method, budget })
}
watch(recipe, (current) => current ?? loadRecipe(props.proposed, 'standard'), { immediate: true })

async function changeBudget(current: Recipe, budget: Budget) {
  recipe.value = await callMain('methods.rebudget', { recipe: current, budget })
}

const toSelectOptions = (entries: { id: string; name: string }[]) =>
  entries.map(({ id, name }) => ({ value: id, label: name }))
const method = computed(() => methods.catalogue?.methods.find(({ id }) => id === recipe.value?.method))
const parts = computed(() => {
  const { catalogue } = methods
  if (!catalogue) return []
  return (
    [
      { key: 'backbone', label: 'Backbone', entries: catalogue.backbones },
      { key: 'objective', label: 'Objective', entries: catalogue.objectives },
      { key: 'scorer', label: 'Scorer', entries: catalogue.scorers },
    ] as const
  ).map((part) => ({ ...part, chosen: part.entries.find(({ id }) => id === recipe.value?.[part.key].id) }))
})
</script>

<template>
  <PanelCard title="Method">
    <template #actions>
      <NButton
        v-if="recipe"
        size="tiny"
        quaternary
        title="Return to the named method's own parts and values at this budget"
        @click="loadRecipe(recipe.method, recipe.budget)"
      >
        Restore defaults
      </NButton>
    </template>
    <div v-if="recipe && methods.catalogue" class="stack">
      <FormField label="Named method">
        <NSelect
          :value="recipe.method"
          :options="toSelectOptions(methods.catalogue.methods)"
          :virtual-scroll="false"
          @update:value="loadRecipe($event, recipe.budget)"
        />
        <p class="muted small">{{ method?.description }}</p>
      </FormField>
      <BudgetPicker :model-value="recipe.budget" @update:model-value="changeBudget(recipe, $event)" />
      <p v-if="problem" class="danger" role="alert">{{ problem }}</p>
      <div>
        <CollapsibleSection
          v-for="{ key, label, entries, chosen } in parts"
          :key="key"
          :title="label"
          :summary="chosen?.name"
        >
          <NSelect
            :value="recipe[key].id"
            :options="toSelectOptions(entries)"
            :aria-label="label"
            @update:value="recipe[key] = { id: $event, settings: {} }"
          />
          <p class="muted small">{{ chosen?.description }}</p>
          <SettingsForm v-if="chosen" v-model="recipe[key].settings" :schema="chosen.schema" />
        </CollapsibleSection>
        <CollapsibleSection title="Training">
          <SettingsForm v-model="recipe.training" :schema="methods.catalogue.training" />
        </CollapsibleSection>
      </div>
    </div>
  </PanelCard>
</template>
