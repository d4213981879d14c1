import type { LearnRequest, ModelInfo } from '../../../src-preload/contract/types/methods.ts'
import { InputError } from '../../common/errors.ts'
import { range } from '../../common/frames.ts'
import { Random } from '../../common/random.ts'
import { groupIndicesByLabel, getRow } from '../../common/rows.ts'
import { Examples, assignMissingGroups } from '../data/examples.ts'
import type { Normalisation } from '../data/frameOps.ts'
import { checkFrameLength } from '../inference/classify.ts'

/** Fewer cannot give a threshold at δ = 0.95. */
export const MIN_EXAMPLES_PER_NEW_CLASS = 20
export const FOLD_COUNT = 4

export interface TeachingExamples {
  /** The parent's, then the new ones. */
  classes: string[]
  examples: Examples
  /** The cross-validation fold of each frame of a new class; −1 for frames of a known class. */
  folds: Int32Array
}

export function prepareTeachingExamples(
  { examples: labelledFrames, seed }: LearnRequest,
  parent: ModelInfo,
  normalisation: Normalisation,
): TeachingExamples {
  const { frames, labels: names, groups } = labelledFrames
  if (names.length === 0) throw new InputError('There are no labelled frames to learn from.')
  const frameLength = frames.length / names.length / 2
  checkFrameLength(parent, frameLength)
  const classes = [...new Set([...parent.classes, ...names])]
  const labels = Int32Array.from(names, (name) => classes.indexOf(name))
  const finite = range(names.length).filter((row) =>
    getRow(frames, 2 * frameLength, row).every(Number.isFinite),
  )
  const examples = Examples.inMemory(
    frames,
    frameLength,
    labels,
    normalisation,
    assignMissingGroups(groups, names.length),
  ).subset(finite)

  const folds = new Int32Array(examples.count).fill(-1)
  groupIndicesByLabel(examples.labels, classes.length).forEach((rows, label) => {
    if (label < parent.classes.length) return
    if (rows.length < MIN_EXAMPLES_PER_NEW_CLASS) {
      throw new InputError(
        `"${classes[label]}" has ${rows.length} labelled frame(s). A new class needs at least ${MIN_EXAMPLES_PER_NEW_CLASS}.`,
      )
    }
    // Frames of one group stay in one fold, as far as equal fold sizes allow.
    const related = [
      ...Map.groupBy(rows, (row) =>
        groups && groups[finite[row]] >= 0 ? groups[finite[row]] : -1 - row,
      ).values(),
    ]
    const ordered = new Random(seed, 'lessons', classes[label]).shuffle(related).flat()
    ordered.forEach((row, index) => (folds[row] = Math.floor((index * FOLD_COUNT) / ordered.length)))
  })
  return { classes, examples, folds }
}
