import type { ListedBurst } from '../../../src-preload/contract/types/burstList.ts'
import type { Box } from '../../../src-preload/contract/types/bursts.ts'
import type { Annotation } from '../../../src-preload/contract/types/formats.ts'
import { isMatchingBox } from '../../../src-preload/shared/boxOverlap.ts'
import { parseAnnotationLabel } from '../../../src-preload/shared/labelText.ts'
import type { useBursts } from './useBursts.ts'
import { getBoxBandwidth, isBoxOverlapping, getBoxCentre } from './viewport.ts'

export interface BoxAnnotation extends Pick<Annotation, 'label' | 'isPrediction' | 'analyst'> {
  box: Box
}

const NOTE = "From the file's annotations"
const MAX_NOTE_LENGTH = 2000

/**
 * An exported label belongs to one burst. Any other annotation covers every burst within it, but a long carrier
 * does not lie in the short annotation that happens to hold its middle.
 */
function isInAnnotation({ box }: ListedBurst, annotation: BoxAnnotation): boolean {
  if (annotation.analyst) return isMatchingBox(box, annotation.box)
  const { sample, cycles } = getBoxCentre(box)
  return (
    2 * annotation.box.sampleCount > box.sampleCount &&
    isBoxOverlapping(annotation.box, { sampleStart: sample, sampleCount: 0, lower: cycles, upper: cycles })
  )
}

const formatNote = ({ analyst }: BoxAnnotation) =>
  analyst
    ? `${NOTE}, by ${analyst.author}${analyst.note && `: ${analyst.note}`}`.slice(0, MAX_NOTE_LENGTH)
    : NOTE

/**
 * Gives the labels that people gave in annotations to the unlabelled bursts within them, and makes a box of an
 * annotation that is left without a burst. Of several annotations around a burst, the smallest counts.
 */
export async function adoptAnnotations(
  annotations: BoxAnnotation[],
  store: Pick<ReturnType<typeof useBursts>, 'bursts' | 'edit' | 'label'>,
) {
  const getArea = ({ box }: BoxAnnotation) => box.sampleCount * getBoxBandwidth(box)
  const labelled = annotations
    .filter((item) => parseAnnotationLabel(item) && getArea(item) > 0)
    .sort((a, b) => getArea(a) - getArea(b))
  const matches = store.bursts.value.flatMap((burst) => {
    const annotation = labelled.find((item) => isInAnnotation(burst, item))
    return annotation ? [{ annotation, number: burst.number, hasLabel: burst.label !== null }] : []
  })
  const matched = new Set(matches.map(({ annotation }) => annotation))
  const unmatched = labelled.filter(
    (item) => !matched.has(item) && !store.bursts.value.some((burst) => isMatchingBox(burst.box, item.box)),
  )
  const addedNumbers = await store.edit(unmatched.map(({ box }) => ({ box, overrides: {}, deleted: false })))
  const assignments = [
    ...matches.filter(({ hasLabel }) => !hasLabel),
    ...unmatched.map((annotation, index) => ({ annotation, number: addedNumbers[index] })),
  ].map(({ annotation, number }) => ({
    number,
    label: parseAnnotationLabel(annotation) ?? null,
    note: formatNote(annotation),
  }))
  for (const members of Map.groupBy(assignments, ({ label, note }) =>
    JSON.stringify([label, note]),
  ).values()) {
    const [{ label, note }] = members
    await store.label(
      members.map(({ number }) => number),
      label,
      note,
    )
  }
}
