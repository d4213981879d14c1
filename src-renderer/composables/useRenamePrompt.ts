import { NInput, useDialog } from 'naive-ui'
import { h, ref } from 'vue'

/** Asks for a new name. The prompt stays open if `rename` fails. */
export function useRenamePrompt() {
  const dialog = useDialog()
  return (title: string, current: string, rename: (name: string) => Promise<unknown>) => {
    const name = ref(current)
    const save = async () => {
      await rename(name.value.trim() || current)
      prompt.destroy()
    }
    const prompt = dialog.create({
      title,
      showIcon: false,
      content: () =>
        h(NInput, {
          value: name.value,
          maxlength: 200,
          placeholder: 'Name',
          onUpdateValue: (text: string) => (name.value = text),
          onKeydown: ({ key }: KeyboardEvent) => key === 'Enter' && save(),
        }),
      closable: false,
      positiveText: 'Rename',
      negativeText: 'Cancel',
      onPositiveClick: save,
    })
  }
}
