import { InputError } from '../../common/errors.ts'
import { parseClassFromName, type NamedClass } from '../datasets/classFromName.ts'
import { concatenateDatasets, applyDefaultLabel } from '../datasets/concatenate.ts'
import { createArrayChoice, createDatasetFromArrays } from '../datasets/fromArrays.ts'
import { listCandidateLayouts } from '../datasets/layout.ts'
import { matchesRoleName, parseSplitName } from '../datasets/roles.ts'
import { isSingleStream, createRecordingFromArray } from '../recordings/fromArray.ts'
import { resolveOption, getSingleItem } from '../resolveOption.ts'
import type { ReadContext, Reader } from '../types.ts'
import { isNumericArray, countElements, type ArrayFile, type NumberArray } from './types.ts'

const ALL = 'all'
const MAX_LISTED_ARRAYS = 12
const MIN_VALUE_COUNT = 8

/** Finds the samples among a file's arrays, and opens them as a dataset or as a recording. */
export function openArrays(file: ArrayFile, context: ReadContext): Reader {
  const { keyed } = file
  const numeric = file.arrays.filter(isNumericArray)
  if (keyed?.size) {
    const arrays = numeric.filter((array) => keyed.has(array))
    return openArraysAsClasses(file, arrays, (array) => keyed.get(array), context)
  }
  const isMetadataArray = ({ name, shape, complex }: NumberArray) =>
    !complex &&
    shape.length < 3 &&
    (['labels', 'snrs', 'groups'] as const).some(
      (role) => matchesRoleName(role, name) || context.options[role] === name,
    )
  const isSetting = ({ shape, complex }: NumberArray) =>
    (file.arrays.length > 1 && countElements(shape) < MIN_VALUE_COUNT) ||
    (!complex && shape.includes(countElements(shape)))
  const candidates = numeric.filter(
    (array) =>
      (isSingleStream(array) || listCandidateLayouts(array).length > 0) &&
      !isMetadataArray(array) &&
      !isSetting(array),
  )
  if (!candidates.length) {
    const found = file.arrays.slice(0, MAX_LISTED_ARRAYS).map((array) => createArrayChoice(array).label)
    throw new InputError(`None of its arrays holds I/Q samples. It has: ${found.join(', ') || 'no arrays'}.`)
  }
  const namedAsSamples = candidates.filter(({ name }) => matchesRoleName('samples', name))
  const unambiguousIq = candidates.filter(({ complex, shape }) => complex || shape.length >= 3)
  const framed = unambiguousIq.filter((array) => !isSingleStream(array))
  const isPreSplit =
    namedAsSamples.length > 1 && namedAsSamples.every(({ name }) => parseSplitName(name) !== '')
  const byClass = framed.length > 0 && framed.every(({ name }) => parseClassFromName(name).certain)
  const mergeable = isPreSplit ? namedAsSamples : framed
  const all = { value: ALL, label: isPreSplit ? 'all of its parts' : 'all, each array a class of its name' }
  const name = resolveOption(context, {
    option: 'samples',
    title: 'Samples',
    choices: [...candidates.map(createArrayChoice), ...(mergeable.length > 1 || byClass ? [all] : [])],
    clear:
      isPreSplit || byClass
        ? ALL
        : (getSingleItem(namedAsSamples) ?? getSingleItem(unambiguousIq) ?? getSingleItem(candidates))?.name,
    doubt: 'Several of its arrays could hold the samples.',
  })
  const chosen = candidates.find((array) => array.name === name)
  if (chosen && isSingleStream(chosen)) return createRecordingFromArray(file, chosen)
  if (chosen) return createDatasetFromArrays(file, chosen, context)
  if (!isPreSplit) return openArraysAsClasses(file, framed, ({ name }) => parseClassFromName(name), context)
  const combined = concatenateDatasets(
    namedAsSamples.map((part) => ({ name: part.name, reader: createDatasetFromArrays(file, part, context) })),
  )
  combined.warnings.push(
    `${namedAsSamples.map(({ name }) => name).join(', ')} are read as one dataset; experiments make their own split.`,
  )
  return combined
}

function openArraysAsClasses(
  file: ArrayFile,
  arrays: NumberArray[],
  getClass: (array: NumberArray) => Omit<NamedClass, 'certain'> | undefined,
  context: ReadContext,
): Reader {
  const nonEmpty = arrays.filter(({ shape }) => !shape.includes(0))
  if (!nonEmpty.length) throw new InputError('It holds no frames.')
  return concatenateDatasets(
    nonEmpty.map((array) => {
      const reader = createDatasetFromArrays({ ...file, arrays: [array] }, array, context)
      return { name: array.name, reader: applyDefaultLabel(reader, getClass(array)) }
    }),
  )
}
