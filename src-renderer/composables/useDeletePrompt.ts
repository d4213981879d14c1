import { useDialog } from 'naive-ui'
import { h } from 'vue'
import type { Deletable } from '../../src-preload/contract/deletion.ts'
import { callMain } from '../api.ts'
import DeletionSummary from '../components/DeletionSummary.vue'

/** Lists an item's dependents, and deletes it on confirmation. Deleting labels requires a separate checkbox. */
export function useDeletePrompt() {
  const dialog = useDialog()
  return async (kind: Deletable['kind'], id: number) => {
    const deletion = await callMain('deletion.preview', { kind, id })
    const { name, blockers, labels } = deletion
    if (blockers.length > 0) {
      const content = () => h(DeletionSummary, { deletion })
      return void dialog.warning({ title: `Other items depend on "${name}"`, content, negativeText: 'Keep' })
    }
    const verb = kind === 'recording' ? 'Remove' : 'Delete'
    const onAgree = (agreed: boolean) => (prompt.positiveButtonProps = { disabled: !agreed })
    const prompt = dialog.warning({
      title: `${verb} "${name}"?`,
      content: () => h(DeletionSummary, { deletion, onAgree }),
      positiveText: verb,
      positiveButtonProps: { disabled: labels !== null },
      negativeText: 'Keep',
      onPositiveClick: () => callMain('deletion.perform', { kind, id, labelActions: labels?.actions }),
    })
  }
}
