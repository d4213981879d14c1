import { InputError } from '../../common/errors.ts'
import type { NumberArray } from '../arrays/types.ts'
import { getSampleScale, formatNumberType } from '../io/numbers.ts'
import { checkLimit, LIMITS } from '../limits.ts'
import { resolveOption, getSingleItem } from '../resolveOption.ts'
import type { ReadContext } from '../types.ts'

/** The order of an array's axes: N for frames, L for samples, 2 for I and Q. */
export const LAYOUTS: Record<string, string> = {
  Nx2xL: 'frames × I/Q × samples',
  NxLx2: 'frames × samples × I/Q',
  '2xNxL': 'I/Q × frames × samples',
  '2xLxN': 'I/Q × samples × frames',
  Lx2xN: 'samples × I/Q × frames',
  LxNx2: 'samples × frames × I/Q',
  NxL: 'a frame in each row',
  LxN: 'a frame in each column',
  NxIQIQ: 'a frame in each row, I and Q alternating',
  NxIIQQ: 'a frame in each row, all I and then all Q',
  IQIQxN: 'a frame in each column, I and Q alternating',
  IIQQxN: 'a frame in each column, all I and then all Q',
}

export const MIN_READABLE_FRAME_LENGTH = 4

export interface FrameLayout {
  id: string
  count: number
  frameLength: number
  frameAxis: number
  sampleAxis: number
  /** −1 where I and Q are parts of a complex number or share the sample axis. */
  partAxis: number
}

export const describeArray = (array: NumberArray) =>
  `${array.shape.join(' × ')} ${array.complex ? 'complex ' : ''}${formatNumberType(array.type)}`

/** Every way in which an array could hold frames. Axes of length 1 are ignored. */
export function listCandidateLayouts({ shape, complex }: NumberArray): FrameLayout[] {
  const long = shape.map((_, axis) => axis).filter((axis) => shape[axis] !== 1)
  const holdsOneFrame = shape[0] === 1 && (long.length === 1 || (long.length === 2 && !complex))
  const axes = holdsOneFrame ? [0, ...long] : long
  return Object.keys(LAYOUTS).flatMap((id) => {
    const roles = id.split('x')
    const packed = id.includes('Q')
    if (roles.length !== axes.length || complex !== (roles.length === 2 && !packed)) return []
    const frameAxis = axes[roles.indexOf('N')]
    const sampleAxis = axes[roles.findIndex((role) => role !== 'N' && role !== '2')]
    const partAxis = axes[roles.indexOf('2')] ?? -1
    const frameLength = shape[sampleAxis] / (packed ? 2 : 1)
    const fits = Number.isInteger(frameLength) && frameLength >= MIN_READABLE_FRAME_LENGTH
    return fits && (partAxis < 0 || shape[partAxis] === 2)
      ? [{ id, count: shape[frameAxis], frameLength, frameAxis, sampleAxis, partAxis }]
      : []
  })
}

/** The label count determines the frame axis; failing that, the file's convention does. */
export function chooseLayout(
  array: NumberArray,
  hints: { labelCounts: number[]; framesComeFirst: boolean },
  context: ReadContext,
): FrameLayout {
  const layouts = listCandidateLayouts(array)
  if (!layouts.length) {
    throw new InputError(`The array ${array.name} (${describeArray(array)}) does not hold frames of I and Q.`)
  }
  const labelled = layouts.filter(({ count }) => hints.labelCounts.includes(count))
  const likely = labelled.length ? labelled : layouts
  const conventional = likely.filter(({ id }) => hints.framesComeFirst && id.startsWith('N'))
  const id = resolveOption(context, {
    option: 'layout',
    title: 'Layout',
    choices: layouts.map(({ id, count, frameLength }) => ({
      value: id,
      label: `${LAYOUTS[id]}: ${count} frames of ${frameLength}`,
    })),
    clear: (getSingleItem(likely) ?? getSingleItem(conventional))?.id,
    doubt: `The array ${array.name} (${describeArray(array)}) can be read as frames in several ways.`,
  })
  const [layout] = layouts.filter((layout) => layout.id === id)
  checkLimit(layout.frameLength, LIMITS.frameLength, 'samples in a frame')
  return layout
}

/** Frames from `start` on, laid out as in a FrameSource. */
export function readFrames(
  array: NumberArray,
  layout: FrameLayout,
  start: number,
  count: number,
): Float32Array {
  const { id, frameLength, frameAxis, sampleAxis, partAxis } = layout
  const { real, imaginary, strides } = array.readSlab(frameAxis, start, count)
  const frameStep = strides[frameAxis]
  const step = strides[sampleAxis] * (id.includes('IQIQ') ? 2 : 1)
  const packedOffset = strides[sampleAxis] * (id.includes('IQIQ') ? 1 : frameLength)
  const offset = imaginary?.offset ?? (partAxis < 0 ? packedOffset : strides[partAxis])
  const inOrder = !imaginary && step === 1 && offset === frameLength && frameStep === 2 * frameLength
  if (inOrder && real instanceof Float32Array) return real

  const quadrature = imaginary?.values ?? real
  const { middle, scale } = getSampleScale(array.type)
  const frames = new Float32Array(count * 2 * frameLength)
  for (let frame = 0; frame < count; frame++) {
    let from = frame * frameStep
    for (let to = frame * 2 * frameLength, end = to + frameLength; to < end; to++, from += step) {
      frames[to] = (real[from] - middle) * scale
      frames[to + frameLength] = (quadrature[from + offset] - middle) * scale
    }
  }
  return frames
}
