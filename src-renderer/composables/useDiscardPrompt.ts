import { useDialog } from 'naive-ui'

/** Asks for confirmation before `discard` runs. */
export function useDiscardPrompt() {
  const dialog = useDialog()
  return (title: string, content: string, discard: () => Promise<unknown>) =>
    void dialog.warning({
      title,
      content,
      positiveText: 'Discard',
      negativeText: 'Keep',
      onPositiveClick: discard,
    })
}
