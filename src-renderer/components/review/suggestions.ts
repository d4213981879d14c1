import type { Label } from '../../../src-preload/contract/types/labels.ts'
import { isReservedClassName } from '../../../src-preload/shared/labelText.ts'

export interface Suggestion {
  label: Label
  /** What choosing it means, such as "known class". */
  meaning: string
}

export const createClassSuggestions = (names: string[], meaning: string) =>
  names
    .filter((name) => !isReservedClassName(name))
    .map((name): Suggestion => ({ label: { kind: 'class', name }, meaning }))

/** The labels to offer, from the classes that have been `used` and those that the model knows. */
export const listLabelSuggestions = (used: string[], known: string[]): Suggestion[] => [
  ...createClassSuggestions(
    used.filter((name) => !known.includes(name)),
    'new class',
  ),
  ...createClassSuggestions(known, 'known class'),
  { label: { kind: 'noise', name: '' }, meaning: 'no signal' },
  { label: { kind: 'unsure', name: '' }, meaning: 'for later' },
]
