import {
  isNumericArray,
  countElements,
  type ArrayFile,
  type NumberArray,
  type StoredArray,
} from '../arrays/types.ts'
import { resolveOption, NONE, getSingleItem } from '../resolveOption.ts'
import type { DatasetReader, ReadContext } from '../types.ts'
import { createEmptyFrameIndex, encodeGroupId } from './indexBuilder.ts'
import {
  readArrayColumn,
  isColumn,
  isOneHot,
  encodeNumericLabels,
  encodeTextLabels,
  decodeOneHot,
} from './labels.ts'
import { chooseLayout, describeArray, readFrames } from './layout.ts'
import { correctRadioMlClassNames } from './radioml2018.ts'
import { matchesRoleName, parseSplitName } from './roles.ts'

const TITLES = { labels: 'Labels', snrs: 'SNR', groups: 'Groups' }

export const createArrayChoice = (array: StoredArray) => ({
  value: array.name,
  label: `${array.name} (${isNumericArray(array) ? describeArray(array) : array.type === 'text' ? `${countElements(array.shape)} text${countElements(array.shape) === 1 ? '' : 's'}` : array.description})`,
})

const getDirectoryName = (name: string) => name.slice(0, name.lastIndexOf('/') + 1)

/** The frames in `samples`, with the labels, SNRs and groups that the file's other arrays give them. */
export function createDatasetFromArrays(
  file: ArrayFile,
  samples: NumberArray,
  context: ReadContext,
): DatasetReader {
  const others = file.arrays.filter((array) => array !== samples)
  const related = others.filter(({ name }) => parseSplitName(name) === parseSplitName(samples.name))
  const findByRole = (role: keyof typeof TITLES) => {
    const given = context.options[role]
    if (given && given !== NONE) return others.filter(({ name }) => name === given)
    const nameMatches = related.filter(({ name }) => matchesRoleName(role, name))
    const siblings = nameMatches.filter(
      ({ name }) => getDirectoryName(name) === getDirectoryName(samples.name),
    )
    return siblings.length ? siblings : nameMatches
  }
  const labelCounts = [...findByRole('labels'), ...findByRole('snrs')].flatMap(({ shape }) =>
    shape.filter((n) => n > 1),
  )
  const layout = chooseLayout(samples, { labelCounts, framesComeFirst: file.framesComeFirst }, context)
  const { count, frameLength } = layout

  const selectArray = (role: keyof typeof TITLES, isCompatible: (array: StoredArray) => boolean) => {
    const candidates = others.filter(isCompatible)
    const nameMatches = findByRole(role).filter(isCompatible)
    const [incompatible] = findByRole(role).filter(({ name }) => !matchesRoleName('classNames', name))
    const ambiguities: string[] = []
    if (!nameMatches.length && incompatible && context.options[role] !== NONE) {
      const problem =
        incompatible.type === 'other'
          ? 'cannot be read; save it as numbers or text'
          : `does not have one entry for each of the ${count} frames in ${samples.name}`
      ambiguities.push(`${createArrayChoice(incompatible).label} ${problem}.`)
    }
    if (!candidates.length && !context.options[role] && !ambiguities.length) return undefined
    const unexplained = candidates.filter(
      ({ name }) => !matchesRoleName('snrs', name) && !matchesRoleName('groups', name),
    )
    const isAmbiguous =
      ambiguities.length > 0 || nameMatches.length > 1 || (role === 'labels' && unexplained.length > 0)
    const name = resolveOption(context, {
      option: role,
      title: TITLES[role],
      choices: [...candidates.map(createArrayChoice), { value: NONE, label: NONE }],
      clear: getSingleItem(nameMatches)?.name ?? (isAmbiguous ? undefined : NONE),
      doubt: ambiguities[0] ?? `It is not clear which array holds the ${role} of ${samples.name}.`,
    })
    return candidates.find((array) => array.name === name)
  }
  const isPerFrame = (array: StoredArray) => isColumn(array, count)
  const isSharedScalar = (role: 'labels' | 'snrs', array: StoredArray) =>
    isColumn(array, 1) && findByRole(role).includes(array)
  const labels = selectArray(
    'labels',
    (array) => isPerFrame(array) || isOneHot(array, count) || isSharedScalar('labels', array),
  )
  const snrs = selectArray('snrs', (array) => isPerFrame(array) || isSharedScalar('snrs', array))
  const groups = selectArray('groups', isPerFrame)

  const index = createEmptyFrameIndex(count)
  const warnings: string[] = []
  if (labels) {
    const values = isOneHot(labels, count) ? decodeOneHot(labels, count) : readArrayColumn(labels)
    const resolveClassNames = () => {
      const list = others.find(
        (array) => array !== labels && array.type === 'text' && matchesRoleName('classNames', array.name),
      )
      const given =
        context.options.classNames ?? (list?.type === 'text' ? list.readStrings() : file.classNames)
      const roles = [samples, labels, snrs].map((array) => array?.name ?? '')
      return correctRadioMlClassNames(
        given,
        { samples: samples.shape, labels: labels.shape, names: roles },
        warnings,
      )
    }
    const { classes, label } = Array.isArray(values)
      ? encodeTextLabels(values)
      : encodeNumericLabels(values, resolveClassNames())
    index.classes = classes
    index.label = label.length === count ? label : index.label.fill(label[0])
  }
  if (snrs) {
    const values = readArrayColumn(snrs)
    const numbers = Array.isArray(values) ? values.map(parseFloat) : values
    if (numbers.length === count) index.snr.set(numbers)
    else index.snr.fill(numbers[0])
  }
  if (groups) index.group = Int32Array.from<string | number>(readArrayColumn(groups), encodeGroupId)
  return {
    kind: 'dataset',
    format: file.format,
    frameLength,
    index,
    warnings,
    read: (start, frames) => readFrames(samples, layout, start, frames),
  }
}
