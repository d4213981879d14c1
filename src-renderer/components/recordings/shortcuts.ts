import type { Box } from '../../../src-preload/contract/types/bursts.ts'
import type { Shortcut } from '../../composables/useShortcuts.ts'
import { useInspector } from '../../stores/inspector.ts'
import type { RecordingSession } from './session.ts'
import { getBoundingBox, getBoxBandwidth, translateBox } from './viewport.ts'

const ARROWS = new Map([
  ['arrowleft', [-1, 0]],
  ['arrowright', [1, 0]],
  ['arrowup', [0, 1]],
  ['arrowdown', [0, -1]],
])
/** Fractions of the view. */
const PAN = 0.15
const NUDGE = 0.005

export function createRecordingShortcuts(session: RecordingSession): Shortcut[] {
  const { view, tool, cursors, picked, current, overlay, showsBoxes, showsAnnotations } = session
  const defineShortcut = (
    section: string,
    shown: string | string[],
    text: string,
    action: Shortcut['action'],
    more?: Partial<Shortcut>,
  ): Shortcut => {
    const all = [shown].flat()
    return { section, shown: all, keys: all.map((name) => name.toLowerCase()), text, action, ...more }
  }
  const { openInspector } = useInspector()
  const repeatable = { repeats: true }

  function getNudgeOffset(name: string) {
    const [xDirection, yDirection] = ARROWS.get(name.replace('ctrl+', '')) ?? [0, 0]
    return [
      xDirection * Math.max(1, NUDGE * view.value.sampleCount),
      yDirection * NUDGE * getBoxBandwidth(view.value),
    ]
  }

  function handleArrow(name: string, shift: boolean) {
    const [xDirection, yDirection] = ARROWS.get(name) ?? [0, 0]
    const [samples, cycles] = getNudgeOffset(name)
    const grown = (box: Box) => ({
      ...box,
      sampleCount: box.sampleCount + samples,
      lower: box.lower - cycles,
      upper: box.upper + cycles,
    })
    return shift ? session.reshape(grown, false) : session.pan(PAN * xDirection, PAN * yDirection)
  }

  function moveBoxes(name: string) {
    const [samples, cycles] = getNudgeOffset(name)
    return session.reshape((box) => translateBox(box, samples, cycles), true)
  }

  /** The middle fifth of the view, unless there are cursors. */
  function addBox() {
    const { sampleStart, sampleCount, lower } = view.value
    const getViewPoint = (fraction: number) => ({
      sample: sampleStart + fraction * sampleCount,
      cycles: lower + fraction * getBoxBandwidth(view.value),
    })
    return session.add(getBoundingBox(cursors.value ?? [getViewPoint(0.4), getViewPoint(0.6)]))
  }

  function handleEscape() {
    if (tool.value !== 'select') tool.value = 'select'
    else if (current.value) picked.value = []
    else cursors.value = undefined
  }

  return [
    defineShortcut('View', ['←', '↑', '↓', '→'], 'Pan; with Shift, resize the selected boxes', handleArrow, {
      ...repeatable,
      keys: [...ARROWS.keys()],
    }),
    defineShortcut(
      'View',
      ['+', '−'],
      'Zoom in time, as the wheel does',
      (name) => session.zoom(name === '-' ? 1.5 : 1 / 1.5, 1),
      { ...repeatable, keys: ['+', '=', '-'] },
    ),
    defineShortcut(
      'View',
      [']', '['],
      'Zoom in frequency, as the wheel does with Ctrl',
      (name) => session.zoom(1, name === '[' ? 1.5 : 1 / 1.5),
      repeatable,
    ),
    defineShortcut('View', 'Z', 'Zoom to the selection, as a double click does', session.frameSelection),
    defineShortcut('View', '0', 'Show the whole recording', () => session.show(session.whole)),
    defineShortcut('View', 'H', 'Hide or show the boxes', () => (showsBoxes.value = !showsBoxes.value)),
    defineShortcut(
      'View',
      'A',
      "Hide or show the file's annotations",
      () => (showsAnnotations.value = !showsAnnotations.value),
    ),

    defineShortcut(
      'Select',
      ['J', 'K'],
      'Next and previous burst; with Shift, add it',
      (name, shift) => session.step(name === 'j' ? 1 : -1, shift),
      repeatable,
    ),
    defineShortcut(
      'Select',
      'Ctrl+A',
      'Every burst of the list',
      () => (picked.value = session.rows.value.map(({ number }) => number)),
    ),
    defineShortcut(
      'Select',
      'V',
      'Select and pan with the mouse; Ctrl+click adds',
      () => (tool.value = 'select'),
    ),
    defineShortcut('Select', 'I', 'Inspect the selected bursts: traces, pulses and bits', () =>
      openInspector(
        session.selected.value.map(({ number }) => ({ recordingId: session.recordingId, number })),
      ),
    ),
    defineShortcut('Select', 'C', 'Measure with cursors', () => (tool.value = 'cursors')),
    defineShortcut('Select', 'Esc', 'Leave the tool, the selection, then the cursors', handleEscape, {
      keys: ['escape'],
    }),

    defineShortcut(
      'Boxes',
      'D',
      'Draw with the mouse, as a drag with Shift does',
      () => (tool.value = 'draw'),
    ),
    defineShortcut('Boxes', 'B', 'A new box between the cursors, or in the middle', addBox),
    defineShortcut('Boxes', 'Ctrl+Arrow', 'Move the selected boxes', moveBoxes, {
      ...repeatable,
      keys: [...ARROWS.keys()].map((name) => `ctrl+${name}`),
    }),
    defineShortcut('Boxes', 'M', 'Merge them', session.merge),
    defineShortcut('Boxes', 'Delete', 'Delete them', session.remove, { keys: ['delete', 'backspace'] }),
    defineShortcut('Boxes', 'Ctrl+Z', 'Undo a change to boxes, values or labels', (_, shift) =>
      shift ? session.redo() : session.undo(),
    ),
    defineShortcut('Boxes', 'Ctrl+Y', 'Redo', session.redo),

    defineShortcut(
      'Label',
      'L',
      'Label the selection, with a note',
      () => current.value && (overlay.value = 'label'),
      {
        immediate: true,
      },
    ),
    defineShortcut('Label', 'N', 'Label it noise', () => session.label({ kind: 'noise', name: '' })),
    defineShortcut('Label', 'U', 'Label it unsure', () => session.label({ kind: 'unsure', name: '' })),
    defineShortcut('Label', 'X', 'Clear its labels', () => session.label(null)),
    defineShortcut('Label', '?', 'This sheet', () => (overlay.value = 'shortcuts'), { immediate: true }),
  ]
}
