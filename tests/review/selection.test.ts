import { expect, test } from 'vitest'
import { LabelState } from '../../src-main/queries/labels/labelState.ts'
import { useListSelection } from '../../src-renderer/components/review/selection.ts'

test('the frames that get a label are those that the grid shows as selected', () => {
  const selection = useListSelection()
  const expectSelected = (frames: number[]) => {
    expect([...selection.selected.value]).toEqual(frames)
    expect([...selection.frames.value].filter((_, index) => selection.selectionMask.value[index])).toEqual(
      frames,
    )
  }
  selection.show(Int32Array.of(7, 5, 3, 1))
  expectSelected([7, 5, 3, 1])
  selection.moveTo(1)
  expectSelected([5])
  selection.toggleMark()
  selection.moveTo(3)
  expectSelected([5])
  selection.selectOnly(2)
  expectSelected([3])
})

test('a note stays with the label that it was given with, through a rename', () => {
  const state = new LabelState(3)
  const toLabel = (name: string | null) => (name === null ? null : { kind: 'class' as const, name })
  const apply = (action: any, from: string | null, to: string, frames: number[], note = '') =>
    state.applyEntry({
      action,
      note,
      changes: [{ from: toLabel(from), to: toLabel(to), frames: Int32Array.from(frames) }],
    } as any)
  apply('label', null, 'A', [0, 1, 2], 'about A')
  apply('label', 'A', 'B', [2], 'about B')
  apply('label', 'B', 'B', [2], 'more about B')
  apply('rename', 'A', 'C', [0, 1])
  expect(state.listNotesByLabel()).toEqual([[], [], ['about B', 'more about B'], ['about A']])
})
