import { useEventListener } from '@vueuse/core'
import type { Ref } from 'vue'
import { useInspector } from '../stores/inspector.ts'

export interface Shortcut {
  section: string
  /** As the sheet shows them. */
  shown: string[]
  text: string
  /** Values of KeyboardEvent.key in lower case, after "ctrl+" where Ctrl or ⌘ is held. */
  keys: string[]
  action(defineShortcut: string, shift: boolean): unknown
  /** Bypasses the action queue, so that what is typed next goes into the prompt that it opens. */
  immediate?: boolean
  repeats?: boolean
}

/** A select that kept the focus would take the keys that are meant for the screen. */
export function releaseFocus(): void {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur()
}

/** Listens on the whole window, except while the analyst types or an overlay is open. */
export function useShortcuts(
  session: {
    enqueueAction: (action: () => unknown) => void
    overlay: Readonly<Ref<string | undefined>>
    isInspector?: boolean
  },
  shortcuts: Shortcut[],
): void {
  const inspector = useInspector()
  useEventListener('keydown', (event) => {
    // The signal inspector covers the screen, and takes its keys.
    if (inspector.isOpen !== Boolean(session.isInspector)) return
    const target = event.target as HTMLElement
    // Under the enlarged inspector, the arrows still step from frame to frame.
    const steps = session.overlay.value === 'inspector' && /^Arrow(Left|Right)$/.test(event.key)
    if ((session.overlay.value && !steps) || event.altKey || event.defaultPrevented) return
    if (!steps && target.closest('input[type=text], textarea, [role=dialog], .n-base-selection--active'))
      return
    if (event.key === ' ' && target.closest('button')) return
    const name = (event.ctrlKey || event.metaKey ? 'ctrl+' : '') + event.key.toLowerCase()
    const shortcut = shortcuts.find(({ keys }) => keys.includes(name))
    if (!shortcut) return
    event.preventDefault()
    // Ignore key auto-repeat, which would label several clusters in sequence.
    if (event.repeat && !shortcut.repeats) return
    const action = () => shortcut.action(name, event.shiftKey)
    if (shortcut.immediate) action()
    else session.enqueueAction(action)
  })
}
