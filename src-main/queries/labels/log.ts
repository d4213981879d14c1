import type {
  ItemSource,
  LabelChange,
  LabelEntry,
  LogLine,
} from '../../../src-preload/contract/types/labels.ts'
import type { Workspace } from '../../store/types.ts'
import { getItemLabelState, type LabelState } from './labelState.ts'

export function buildLogLines(
  { id, changes, ...entry }: LabelEntry,
  predicate?: (change: LabelChange) => boolean,
): LogLine[] {
  return (predicate ? changes.filter(predicate) : changes).map(({ from, to, frames }) => ({
    ...entry,
    entryId: id,
    from,
    to,
    frames: frames.length,
    firstFrame: frames[0],
  }))
}

/** Oldest first. */
export const getLabelLog = (workspace: Workspace, source: ItemSource): LogLine[] =>
  getItemLabelState(workspace, source).entries.flatMap((entry) => buildLogLines(entry))

/** Of one frame or burst. */
export const getLabelHistory = ({ entries }: LabelState, item: number) =>
  entries.flatMap((entry) => buildLogLines(entry, ({ frames }) => frames.includes(item)))

export const getFrameHistory = (workspace: Workspace, source: ItemSource, item: number) =>
  getLabelHistory(getItemLabelState(workspace, source), item)
