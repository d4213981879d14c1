import type { Shortcut } from '../../composables/useShortcuts.ts'
import { useInspector } from '../../stores/inspector.ts'
import type { InspectorSession } from './session.ts'

/** Of the view's width. */
const PAN = 0.15
const ZOOM = 1.5

export function createInspectorShortcuts(session: InspectorSession, focusSearch: () => void): Shortcut[] {
  const { closeInspector } = useInspector()
  const { selection, cursors, burst, isInverted, isHex, overlay } = session
  const createSection = (
    section: string,
    rows: [shown: string, keys: string, text: string, Shortcut['action']][],
    more?: Partial<Shortcut>,
  ) =>
    rows.map(([shown, keys, text, action]): Shortcut => ({
      section,
      shown: shown.split(' '),
      keys: keys.split(','),
      text,
      action,
      immediate: true,
      ...more,
    }))

  function handleEscape() {
    if (selection.value || cursors.value) selection.value = cursors.value = undefined
    else closeInspector()
  }

  return [
    ...createSection(
      'View',
      [
        [
          '← →',
          'arrowleft,arrowright',
          'Pan, as a drag does',
          (key) => session.panView(key === 'arrowleft' ? -PAN : PAN),
        ],
        ['+ −', '+,=,-', 'Zoom, as the wheel does', (key) => session.zoomView(key === '-' ? ZOOM : 1 / ZOOM)],
        ['J K', 'j,k', 'Next and previous burst', (key) => session.stepBurst(key === 'j' ? 1 : -1)],
      ],
      { repeats: true },
    ),
    ...createSection('View', [
      ['Z', 'z', 'Zoom to the selected bits, or to a packet', session.zoomToSelection],
      ['0', '0', 'Show the whole burst', () => burst.value && session.frameRange(burst.value.box)],
      ['Space', ' ', 'Listen, or stop', session.toggleAudio],
      ['Esc', 'escape', 'Clear the selection and the cursors, then close', handleEscape],
      ['I', 'i', 'Close', closeInspector],
    ]),
    ...createSection('Packets', [
      ['H', 'h', 'Hex or binary', () => (isHex.value = !isHex.value)],
      ['N', 'n', 'Invert the bits', () => (isInverted.value = !isInverted.value)],
      ['/ Ctrl+F', '/,ctrl+f', 'Search; Enter selects the next match', focusSearch],
      ['Ctrl+C', 'ctrl+c', 'Copy the selected bits, or every row', session.copyBits],
      ['?', '?', 'This sheet', () => (overlay.value = 'shortcuts')],
    ]),
    ...createSection(
      'Overrides',
      [
        ['Ctrl+Z', 'ctrl+z', 'Undo', (_, shift) => (shift ? session.redo() : session.undo())],
        ['Ctrl+Y', 'ctrl+y', 'Redo', session.redo],
      ],
      { immediate: false },
    ),
  ]
}
