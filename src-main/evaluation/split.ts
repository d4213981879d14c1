import type { ExperimentSpec, Truth } from '../../src-preload/contract/types/evaluation.ts'
import { InputError } from '../common/errors.ts'
import { GUARD_GROUP, range, type FrameIndex } from '../common/frames.ts'
import { Random } from '../common/random.ts'
import { PROTOCOL_INFO } from './protocols.ts'
import type { Split } from './types.ts'

const PARTITIONS = ['train', 'calibration', 'test'] as const
type Partition = (typeof PARTITIONS)[number]
const NONE = -1

/**
 * Splits each known class by its own seeded stream, evenly over SNR. Unknown classes come last and change
 * nothing for the known ones.
 */
export function splitDataset(index: FrameIndex, spec: ExperimentSpec): Split {
  checkExperiment(index, spec)
  const { keepsGroups, rule } = PROTOCOL_INFO[spec.protocol]
  const calibrationShare = rule === 'quantile' ? 0 : spec.calibrationShare
  const shares = {
    train: 1 - calibrationShare - spec.testShare,
    calibration: calibrationShare,
    test: spec.testShare,
  }
  const framesByClass = selectFrames(index, spec, keepsGroups)
  const assigner = new GroupAssigner(
    index,
    keepsGroups ? compactGroupIds(index.group) : range(index.label.length),
  )
  /** Indices into PARTITIONS. */
  const partitionByFrame = new Int8Array(index.label.length).fill(NONE)

  for (const name of [...spec.known.toSorted(), ...spec.unknown]) {
    const frames = framesByClass.get(name) ?? []
    const random = new Random(spec.seed, 'split', name)
    const isKnown = spec.known.includes(name)
    // Unknown frames have no other use, so the held-out protocol tests on all of them.
    const classShares = !isKnown && keepsGroups ? { train: 0, calibration: 0, test: 1 } : shares
    const groups = random.shuffle(assigner.linkGroups(frames))
    const partitions = assigner.assignGroups(groups, classShares)

    for (const partition of isKnown ? PARTITIONS : (['test'] as const)) {
      if (partitions[partition].length === 0 && shares[partition] > 0)
        throw createEmptyPartitionError(name, frames.length, groups.length, partition)
      const limit = partition === 'train' && spec.trainingFraction && spec.trainingFraction * frames.length
      const code = PARTITIONS.indexOf(partition)
      for (const frame of limit
        ? random.shuffle(partitions[partition]).slice(0, Math.ceil(limit))
        : partitions[partition])
        partitionByFrame[frame] = code
    }
  }
  const [train, calibration, test] = PARTITIONS.map((_, code) => collectPartition(partitionByFrame, code))
  return { train, calibration: rule === 'quantile' ? train : calibration, test }
}

export function encodeGroundTruth(index: FrameIndex, spec: ExperimentSpec, frames: Int32Array): Truth {
  const codes = index.classes.map((name) =>
    spec.known.includes(name) ? spec.known.indexOf(name) : -1 - spec.unknown.indexOf(name),
  )
  return frames.map((frame) => codes[index.label[frame]])
}

/** Group numbers that are below the count of frames, as an import's already are. */
function compactGroupIds(groups: Int32Array): Int32Array {
  if (groups.every((group) => group >= GUARD_GROUP && group < groups.length)) return groups
  const lastFrames = new Map(Array.from(groups, (group, frame) => [group, frame]))
  return groups.map((group) => lastFrames.get(group) ?? GUARD_GROUP)
}

/** Stores groups as linked lists in flat arrays, since the window re-splits a million frames on every change. */
class GroupAssigner {
  private readonly nextInGroup: Int32Array
  private readonly lastFrameByGroup: Int32Array
  private readonly partitionByGroup: Int8Array
  private readonly index: FrameIndex
  private readonly groupByFrame: Int32Array

  constructor(index: FrameIndex, groupByFrame: Int32Array) {
    this.index = index
    this.groupByFrame = groupByFrame
    this.nextInGroup = new Int32Array(groupByFrame.length).fill(NONE)
    this.lastFrameByGroup = new Int32Array(groupByFrame.length).fill(NONE)
    this.partitionByGroup = new Int8Array(groupByFrame.length).fill(NONE)
  }

  /** Links the frames of one class, and returns each group's first frame. */
  linkGroups(frames: number[]): number[] {
    const { index, groupByFrame, lastFrameByGroup, nextInGroup } = this
    return frames.filter((frame) => {
      const latest = lastFrameByGroup[groupByFrame[frame]]
      lastFrameByGroup[groupByFrame[frame]] = frame
      const isFirst = latest === NONE || index.label[latest] !== index.label[frame]
      if (!isFirst) nextInGroup[latest] = frame
      return isFirst
    })
  }

  /** In order of ascending SNR, assigns each unassigned group to the partition that is furthest below its share. */
  assignGroups(firstFrames: number[], shares: Record<Partition, number>): Record<Partition, number[]> {
    const { index, groupByFrame, nextInGroup, partitionByGroup } = this
    const buckets = PARTITIONS.map((partition, code) => ({
      code,
      share: shares[partition],
      frames: [] as number[],
    }))
    const open = buckets.filter(({ share }) => share > 0)
    const pickLeastFilled = (a: (typeof open)[0], b: (typeof open)[0]) =>
      b.frames.length / b.share < a.frames.length / a.share ? b : a
    const bySnr = [...Map.groupBy(firstFrames, (frame) => index.snr[frame])].sort(([a], [b]) => a - b || 0)
    for (const [, firsts] of bySnr) {
      for (const first of firsts) {
        if (partitionByGroup[groupByFrame[first]] === NONE)
          partitionByGroup[groupByFrame[first]] = open.reduce(pickLeastFilled).code
        const { frames } = buckets[partitionByGroup[groupByFrame[first]]]
        for (let frame = first; frame !== NONE; frame = nextInGroup[frame]) frames.push(frame)
      }
    }
    const [train, calibration, test] = buckets.map(({ frames }) => frames)
    return { train, calibration, test }
  }
}

function collectPartition(partitionByFrame: Int8Array, code: number): Int32Array {
  const frames = new Int32Array(partitionByFrame.length)
  let count = 0
  for (let frame = 0; frame < frames.length; frame++)
    if (partitionByFrame[frame] === code) frames[count++] = frame
  return frames.slice(0, count)
}

function selectFrames(index: FrameIndex, { snr }: ExperimentSpec, withoutGuards: boolean) {
  const frames = index.classes.map((): number[] => [])
  index.label.forEach((label, frame) => {
    const inBand = !snr || (index.snr[frame] >= snr[0] && index.snr[frame] <= snr[1])
    if (label >= 0 && inBand && !(withoutGuards && index.group[frame] === GUARD_GROUP))
      frames[label].push(frame)
  })
  return new Map(index.classes.map((name, label) => [name, frames[label]]))
}

function checkExperiment(index: FrameIndex, spec: ExperimentSpec): void {
  const named = [...spec.known, ...spec.unknown]
  const absent = named.find((name) => !index.classes.includes(name))
  if (absent !== undefined) {
    throw new InputError(`The dataset has no class "${absent}". It has: ${index.classes.join(', ')}.`)
  }
  const repeated = named.find((name, position) => named.indexOf(name) !== position)
  if (repeated !== undefined)
    throw new InputError(`"${repeated}" is listed twice among the known and unknown classes.`)
  if (spec.known.length < 2)
    throw new InputError(`An experiment needs at least two known classes; got ${spec.known.length}.`)
  if (spec.snr && index.snr.every(Number.isNaN)) {
    throw new InputError('The dataset has no SNR labels, so an SNR range cannot be chosen.')
  }
  const needsCalibration = PROTOCOL_INFO[spec.protocol].rule === 'conformal'
  const calibrationShare = needsCalibration ? spec.calibrationShare : 0
  if (
    !(spec.testShare > 0 && calibrationShare + spec.testShare < 1) ||
    (needsCalibration && !(calibrationShare > 0))
  ) {
    throw new InputError(
      `Training, calibration and test must each have a share of the frames; got calibration ${calibrationShare} and test ${spec.testShare}.`,
    )
  }
  if (!(spec.acceptance > 0 && spec.acceptance < 1)) {
    throw new InputError(`The acceptance rate δ must be between 0 and 1; got ${spec.acceptance}.`)
  }
  if (spec.trainingFraction !== null && !(spec.trainingFraction > 0 && spec.trainingFraction <= 1)) {
    throw new InputError(`The training fraction must be above 0 and at most 1; got ${spec.trainingFraction}.`)
  }
}

function createEmptyPartitionError(
  name: string,
  frames: number,
  groups: number,
  partition: Partition,
): InputError {
  if (frames === 0) return new InputError(`"${name}" has no frames in the chosen SNR range.`)
  return new InputError(
    `"${name}" has ${frames} frame(s) in ${groups} independent group(s), which leaves none for the ${partition} partition. ` +
      'Add frames from other transmissions, or leave the class out.',
  )
}
