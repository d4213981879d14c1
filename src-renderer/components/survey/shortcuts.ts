import { callMain } from '../../api.ts'
import type { Shortcut } from '../../composables/useShortcuts.ts'
import type { useBurstLinks } from './burstLinks.ts'
import type { Overlay, SurveySession } from './session.ts'

const defineShortcut = (
  section: string,
  shown: string[],
  text: string,
  action: Shortcut['action'],
  options: Partial<Shortcut> = {},
): Shortcut => ({ section, shown, text, action, keys: shown.map((key) => key.toLowerCase()), ...options })

export const HISTORY_SHORTCUTS = [
  defineShortcut('General', ['Ctrl+Z'], 'Undo', (_, shift) =>
    callMain(shift ? 'signals.redo' : 'signals.undo', {}),
  ),
  defineShortcut('General', ['Ctrl+Y'], 'Redo', () => callMain('signals.redo', {})),
]

export function createSignalShortcuts(
  session: SurveySession,
  links: ReturnType<typeof useBurstLinks>,
): Shortcut[] {
  const { members, overlay, signal } = session
  const definePrompt = (section: string, key: string, text: string, name: Overlay) =>
    defineShortcut(section, [key], text, () => signal.value && (overlay.value = name), { immediate: true })
  return [
    defineShortcut(
      'Signals',
      ['J', 'K'],
      'Next, previous signal',
      (key) => session.stepSignal(/j|down/.test(key) ? 1 : -1),
      {
        keys: ['j', 'k', 'arrowdown', 'arrowup'],
        repeats: true,
      },
    ),
    definePrompt('Signals', 'N', 'Name it, which teaches it', 'name'),
    definePrompt('Signals', 'M', 'Merge it into another, or into clutter', 'merge'),
    defineShortcut('Signals', ['S'], 'Split it in two', () => session.splitSignal()),
    defineShortcut(
      'Signals',
      ['H'],
      'Show or hide clutter',
      () => (session.isClutterShown.value = !session.isClutterShown.value),
    ),
    defineShortcut(
      'Bursts',
      ['←', '→'],
      'Previous, next burst',
      (key) => members.step(key === 'arrowright' ? 1 : -1),
      {
        keys: ['arrowleft', 'arrowright'],
        repeats: true,
      },
    ),
    defineShortcut('Bursts', ['D'], 'Step through the doubtful ones', () => session.toggleTriage()),
    defineShortcut('Bursts', ['Y'], 'Confirm that it belongs here', () => session.moveMembers('own')),
    defineShortcut('Bursts', ['X'], 'Move it out, to a new group', () => session.moveMembers('newGroup')),
    definePrompt('Bursts', 'V', 'Move it to another signal', 'move'),
    defineShortcut('Bursts', ['C'], 'Mark it as clutter', () => session.moveMembers('clutter')),
    defineShortcut('Bursts', ['Ctrl+A'], 'Select the whole page', () => members.selectAll()),
    defineShortcut('Bursts', ['I'], 'Open it in the inspector', () =>
      links.openInInspector(members.selected.value),
    ),
    defineShortcut(
      'Bursts',
      ['O'],
      'Open it in its recording',
      () => members.current.value && links.openInRecording(members.current.value),
    ),
    defineShortcut('General', ['?'], 'These keys', () => (overlay.value = 'shortcuts'), { immediate: true }),
  ]
}
