import type { Ref } from 'vue'
import type { Shortcut } from '../../composables/useShortcuts.ts'
import { useInspector } from '../../stores/inspector.ts'
import { toggleInspectorPage } from '../frames/inspectorPage.ts'
import { cycleThumbnailView } from '../frames/thumbnail.ts'
import type { Overlay, ReviewSession } from './session.ts'

interface Layout {
  grid: () => { columns: number; linesInView: number; focus(): void } | null
  mapIsLarge: Ref<boolean>
}

export function createReviewShortcuts(session: ReviewSession, { grid, mapIsLarge }: Layout): Shortcut[] {
  const { openInspector } = useInspector()
  function inspectSelectedBursts() {
    const { recordingId } = session.review
    if (recordingId) openInspector(Array.from(session.selected.value, (number) => ({ recordingId, number })))
  }
  const defineShortcut = (
    section: Shortcut['section'],
    shown: string,
    text: string,
    action: Shortcut['action'],
  ): Shortcut => ({
    section,
    shown: [shown],
    keys: [shown.toLowerCase()],
    text,
    action,
  })
  const defineOverlayShortcut = (
    section: Shortcut['section'],
    shown: string,
    text: string,
    overlay: Overlay,
  ) => ({
    ...defineShortcut(section, shown, text, () => (session.overlay.value = overlay)),
    immediate: true,
  })

  function moveCursor(name: string, extend: boolean) {
    const { columns = 1, linesInView = 1 } = grid() ?? {}
    const page = columns * linesInView
    const steps = {
      arrowleft: -1,
      arrowright: 1,
      arrowup: -columns,
      arrowdown: columns,
      pageup: -page,
      pagedown: page,
    }
    const step = new Map(Object.entries(steps)).get(name)
    if (step) session.moveBy(step, extend)
    else session.moveTo(name === 'home' ? 0 : Infinity, extend)
    if (!session.overlay.value) grid()?.focus()
  }

  function applyQuickLabel(digit: string) {
    const name = session.quickLabels.value[Number(digit) - 1]
    return name !== undefined && session.label({ kind: 'class', name })
  }

  const defineMoveShortcut = (
    shown: string[],
    text: string,
    keys: string[],
    action: Shortcut['action'],
  ): Shortcut => ({
    section: 'Move',
    repeats: true,
    ...{ shown, text, keys, action },
  })
  const arrows = ['arrowleft', 'arrowright', 'arrowup', 'arrowdown', 'pageup', 'pagedown']
  return [
    defineMoveShortcut(['J', 'K'], 'Next and previous cluster or list', ['j', 'k'], (name) =>
      session.step(name === 'j' ? 1 : -1),
    ),
    defineMoveShortcut(['←', '↑', '↓', '→'], 'Pick a frame; with Shift, mark a range', arrows, moveCursor),
    defineMoveShortcut(['Home', 'End'], 'The most typical member, and the edge', ['home', 'end'], moveCursor),
    { ...defineShortcut('Move', 'Space', 'Mark or unmark the frame', session.toggleMark), keys: [' '] },
    {
      ...defineShortcut('Move', 'Esc', 'Select the whole list; again, leave a lasso or search', session.back),
      keys: ['escape'],
    },
    defineShortcut('Move', 'Ctrl+A', 'Mark the whole list, with its labelled frames', session.markAll),
    defineShortcut('Move', 'S', 'Find frames similar to this one', () => session.findSimilar()),

    defineOverlayShortcut('Label', 'L', 'Label the selection as a new or known class, with a note', 'label'),
    {
      ...defineShortcut('Label', '1–9', 'Label it with a class already used', applyQuickLabel),
      keys: [...'123456789'],
    },
    defineShortcut('Label', 'N', 'Label it noise', () => session.label({ kind: 'noise', name: '' })),
    defineShortcut('Label', 'U', 'Label it unsure', () => session.label({ kind: 'unsure', name: '' })),
    {
      ...defineShortcut('Label', 'Delete', 'Clear its labels', () => session.label(null)),
      keys: ['delete', 'backspace'],
    },
    defineOverlayShortcut('Label', 'R', 'Rename a class, or merge it into another', 'rename'),
    defineShortcut('Label', 'Ctrl+Z', 'Undo', (_, shift) => (shift ? session.redo() : session.undo())),
    { ...defineShortcut('Label', 'Ctrl+Y', 'Redo', session.redo), shown: ['Ctrl+Shift+Z', 'Ctrl+Y'] },

    session.review.recordingId
      ? defineShortcut(
          'Look',
          'I',
          'Inspect the selected bursts: traces, pulses and bits',
          inspectSelectedBursts,
        )
      : defineOverlayShortcut('Look', 'I', 'Enlarge the inspector; ← and → still step', 'inspector'),
    defineShortcut(
      'Look',
      'W',
      "Why: switch between the frame's plots and the reason for its verdict",
      toggleInspectorPage,
    ),
    defineShortcut('Look', 'V', 'Change what the thumbnails show', cycleThumbnailView),
    defineShortcut('Look', 'M', 'Enlarge or shrink the map', () => (mapIsLarge.value = !mapIsLarge.value)),
    defineShortcut('Look', 'X', 'Show or hide the true classes of a benchmark', session.toggleReveal),
    defineOverlayShortcut('Look', 'H', 'The label log', 'log'),
    defineOverlayShortcut('Look', '?', 'This sheet', 'shortcuts'),

    defineShortcut(
      'Learn',
      'C',
      'Cluster the unlabelled rejects again; with Shift, all rejects',
      (_, shift) => session.recluster(!shift),
    ),
    defineOverlayShortcut('Learn', 'T', 'Teach the model the labelled classes', 'teach'),
    defineOverlayShortcut('Learn', 'F', "The model's lineage, and rollback", 'lineage'),
    defineOverlayShortcut('Learn', 'E', 'Export labelled frames or the model', 'export'),
  ]
}
