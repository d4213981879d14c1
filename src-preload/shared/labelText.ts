// Formatting of labels, log entries and learning metrics, shared by the window, the terminal and reports.
import type { Annotation } from '../contract/types/formats.ts'
import type { Label, LogLine } from '../contract/types/labels.ts'
import type { Learning, LearningMetric } from '../contract/types/review.ts'
import { formatFrames } from './format.ts'

const KIND_NAMES = { noise: 'Noise', unsure: 'Unsure' }

/** Noise and Unsure are labels of their own, which a class of that name could not be told from. */
export const isReservedClassName = (name: string) => Object.hasOwn(KIND_NAMES, name.trim().toLowerCase())

export function formatLabel(label: Label | null): string {
  if (!label) return 'No label'
  return label.kind === 'class' ? label.name : KIND_NAMES[label.kind]
}

/** The label that a person gave an annotation. Undefined for a model's verdict. */
export function parseAnnotationLabel({
  label,
  isPrediction,
  analyst,
}: Pick<Annotation, 'label' | 'isPrediction' | 'analyst'>): Label | undefined {
  const name = label?.trim().slice(0, 200)
  if (!name || isPrediction) return undefined
  const kind = name.toLowerCase()
  if (kind === 'noise' || kind === 'unsure') return { kind, name: '' }
  // In another program's file these words say that the signal has no label.
  return !analyst && (kind === 'unknown' || kind === 'undecidable') ? undefined : { kind: 'class', name }
}

export const ACTION_NAMES: Record<LogLine['action'], string> = {
  label: 'Label',
  clear: 'Clear',
  rename: 'Rename',
  merge: 'Merge',
  undo: 'Undo',
  redo: 'Redo',
}

/** One entry of the log, from its lines. */
export function formatLogEntry(lines: LogLine[]): string {
  const [{ action, from, to }] = lines
  const frames = formatFrames(lines.reduce((sum, line) => sum + line.frames, 0))
  return {
    label: `Labelled ${frames} as ${formatLabel(to)}`,
    clear: `Cleared the labels of ${frames}`,
    rename: `Renamed ${formatLabel(from)} to ${formatLabel(to)}`,
    merge: `Merged ${formatLabel(from)} into ${formatLabel(to)}`,
    undo: `Undid the change to ${frames}`,
    redo: `Redid the change to ${frames}`,
  }[action]
}

export function formatLearningMetricName({ measure, className }: LearningMetric): string {
  return {
    oldAccuracy: 'Old classes: accuracy',
    oldAcceptedAndRight: 'Old classes: accepted and correct',
    acceptedKeepTheirClass: 'Accepted frames that keep their class',
    newRecall: `New class ${className}: recall`,
    unknownRejected: `Still unknown ${className}: rejected`,
    unlabelledRejected: 'Unlabelled rejects: still rejected',
  }[measure]
}

export const formatUnmeasuredClasses = ({ unmeasured }: Pick<Learning, 'unmeasured'>) =>
  unmeasured.map(({ className, reason }) => `The new class ${className} was not measured. ${reason}`)
