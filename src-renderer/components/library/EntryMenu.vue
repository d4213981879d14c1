<script setup lang="ts">
import { Ellipsis } from '@lucide/vue'
import { NButton, NDropdown, type DropdownOption } from 'naive-ui'
import { callMain } from '../../api.ts'
import { useDeletePrompt } from '../../composables/useDeletePrompt.ts'
import { useRenamePrompt } from '../../composables/useRenamePrompt.ts'

const { kind, id, name } = defineProps<{ kind: 'datasets' | 'recordings'; id: number; name: string }>()
const promptToDelete = useDeletePrompt()
const prompt = useRenamePrompt()
const verb = kind === 'datasets' ? 'Delete' : 'Remove'

const remove = () => promptToDelete(kind === 'datasets' ? 'dataset' : 'recording', id)
const rename = () => prompt('Rename', name, (name) => callMain('library.rename', { kind, id, name }))
const options: DropdownOption[] = ['Rename', verb].map((label) => ({ label, key: label }))
const perform = (key: string) => (key === verb ? remove() : rename())
</script>

<template>
  <NDropdown trigger="click" placement="bottom-end" :options="options" @select="perform">
    <NButton size="small" aria-label="More actions"><Ellipsis :size="15" /></NButton>
  </NDropdown>
</template>
