// Frames that are taught again, under their old name or a new one, must not become a second class or a second copy.
import { hash } from 'node:crypto'
import type { ModelInfo } from '../../../src-preload/contract/types/methods.ts'
import { InputError } from '../../common/errors.ts'
import { range } from '../../common/frames.ts'
import type { Examples } from '../data/examples.ts'

/** A class was renamed if at least this fraction of its stored examples now has one other name. */
const MIN_RENAMED_FRACTION = 0.9

const hashRows = (examples: Examples) =>
  Array.from(range(examples.count), (row) => hash('sha1', examples.readRaw([row]), 'base64'))

/** For each row of `examples`, the label of an equal row of `others`, or undefined. */
export function findLabelsOfEqualRows(examples: Examples, others: Examples): (number | undefined)[] {
  const labelByHash = new Map(hashRows(others).map((rowHash, row) => [rowHash, others.labels[row]]))
  return hashRows(examples).map((rowHash) => labelByHash.get(rowHash))
}

/** The old and new names of the classes whose `stored` examples are taught under another of `classes`. */
export function findRenamesByContent(
  stored: Examples,
  taught: Examples,
  classes: string[],
): [string, string][] {
  const newLabels = findLabelsOfEqualRows(stored, taught)
  return [...Map.groupBy(newLabels, (_, row) => stored.labels[row])].flatMap(([oldLabel, labels]) =>
    [...Map.groupBy(labels, (label) => label)].flatMap(([newLabel, { length }]): [string, string][] =>
      newLabel !== undefined && newLabel !== oldLabel && length >= MIN_RENAMED_FRACTION * labels.length
        ? [[classes[oldLabel], classes[newLabel]]]
        : [],
    ),
  )
}

export function renameClasses(info: ModelInfo, renames: [string, string][] = []): ModelInfo {
  const newNames = new Map(renames)
  const classes = info.classes.map((name) => newNames.get(name) ?? name)
  const merge = renames.find(([, name]) => classes.indexOf(name) !== classes.lastIndexOf(name))
  if (merge) {
    throw new InputError(
      `"${merge[0]}" is now labelled "${merge[1]}", and this model keeps them apart. To merge them, teach an earlier run of its lineage, from before "${merge[0]}" was taught.`,
    )
  }
  return { ...info, classes }
}
