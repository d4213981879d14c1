import type { Finding } from '../../../src-preload/contract/types/formats.ts'
import type { FrameIndex } from '../../common/frames.ts'
import { normaliseModulationName } from '../../dsp/modulationNames.ts'
import { isWhiteNoise, measureWhiteness, WHITENESS_LAGS } from '../../dsp/whiteness.ts'
import {
  findHighestSnrCell,
  buildClassSnrGrid,
  countFramesPerClass,
  groupFramesByCell,
  type ClassSnrGrid,
} from '../datasets/classSnrGrid.ts'
import { formatGroupedInteger } from '../limits.ts'
import { groupFrames, type Grouping } from './groups.ts'
import { formatFrameCount, LevelStatistics } from './levels.ts'
import { OverlapSearch } from './overlaps.ts'
import { forEachFrame, type FrameRange } from './types.ts'

const NOISE_TEST_FRAMES = 200
const MIN_NOISE_TEST_SAMPLES = 512
const IMBALANCE_RATIO = 3

const createFinding = (kind: Finding['kind'], message: string, className: string | null = null): Finding => ({
  kind,
  className,
  message,
})

/** Finds defects that would bias a result, and assigns split groups that keep overlapping frames together. Two passes. */
export function auditDataset(
  source: FrameRange,
  index: FrameIndex,
  report: (fraction: number) => void = () => {},
): { findings: Finding[]; group: Int32Array } {
  const count = index.label.length
  const levels = new LevelStatistics(count)
  const search = new OverlapSearch(source, count)
  forEachFrame(
    source,
    count,
    (fraction) => report(fraction / 2),
    (frame, frameIndex) => {
      levels.measureFrame(frame, frameIndex)
      search.indexFrame(frame, frameIndex)
    },
  )
  const cells = buildClassSnrGrid(index)
  const members = groupFramesByCell(cells)
  const overlaps = search.findOverlaps((fraction) => report(0.5 + fraction / 2))
  const grouping = groupFrames(index, cells, overlaps, source.frameLength)
  const findings = [
    ...(levels.nonFiniteCount
      ? [
          createFinding(
            'not-finite',
            `NaN or infinity in ${formatFrameCount(levels.nonFiniteCount)}, which an import leaves out.`,
          ),
        ]
      : []),
    ...reportSharedSamples(grouping),
    ...findNoiseOnlyClasses(source, cells, members, index.classes),
    ...levels.getFindings(cells, members, index.classes),
    ...findImbalance(cells, index.classes),
    ...findAliasSets(index.classes).map((names) =>
      createFinding(
        'aliases',
        `${names.join(' and ')} are names of one modulation, but separate classes here. They can be merged at import (--merge-aliases).`,
      ),
    ),
  ]
  return { findings, group: grouping.group }
}

/** The sets of class names that spell one modulation. */
export const findAliasSets = (classes: string[]) =>
  [...Map.groupBy(classes, normaliseModulationName).values()].filter((names) => names.length > 1)

function* reportSharedSamples({ duplicates, conflicts, overlapping, guards }: Grouping): Iterable<Finding> {
  if (duplicates) {
    const labels = conflicts ? `, ${formatGroupedInteger(conflicts)} under another label` : ''
    yield createFinding(
      'duplicates',
      `Duplicates of other frames: ${formatGroupedInteger(duplicates)}${labels}. A held-out split keeps all copies on one side.`,
    )
  }
  if (overlapping) {
    const gaps = guards ? `, and leaves out ${formatFrameCount(guards)} that bridge two groups` : ''
    yield createFinding(
      'overlap',
      `${formatFrameCount(overlapping)} overlap others, so a random split would test on samples that it trained on. ` +
        `A held-out split keeps overlapping frames on one side${gaps}.`,
    )
  }
}

/** Tested at each class's highest SNR. The mean correlation reveals a signal too weak to detect in one frame. */
function* findNoiseOnlyClasses(
  source: FrameRange,
  cells: ClassSnrGrid,
  members: Int32Array[],
  classes: string[],
): Iterable<Finding> {
  for (const [row, name] of classes.entries()) {
    const cell = findHighestSnrCell(cells, row)
    const step = Math.ceil(members[cell].length / NOISE_TEST_FRAMES)
    const sample = Array.from(
      members[cell].filter((_, frameIndex) => frameIndex % step === 0),
      (frame) => source.read(frame, 1),
    )
    if (sample.length * source.frameLength < MIN_NOISE_TEST_SAMPLES) continue
    const white = sample.filter(isWhiteNoise)
    const mean = white.reduce((sum, frame) => sum + measureWhiteness(frame).correlation, 0) / white.length
    const excess = mean - WHITENESS_LAGS - 3.5 * Math.sqrt(WHITENESS_LAGS / white.length)
    if (!(white.length >= 0.9 * sample.length && excess < 0.2)) continue
    const snr = cells.snrs[cell % cells.snrs.length]
    const label = Number.isNaN(snr) ? '' : `, even where it is labelled ${snr} dB`
    yield createFinding(
      'noise-only',
      `${name} holds only noise${label}. Distinguishing it from a modulation is trivial, so it inflates a result, ` +
        'especially as an unknown class.',
      name,
    )
  }
}

function* findImbalance(cells: ClassSnrGrid, classes: string[]): Iterable<Finding> {
  const counts = countFramesPerClass(cells, classes)
  const [maxCount, minCount] = [Math.max(...counts), Math.min(...counts)]
  if (counts.length < 2 || maxCount < IMBALANCE_RATIO * minCount) return
  yield createFinding(
    'imbalance',
    `Imbalance: ${classes[counts.indexOf(maxCount)]} has ${formatFrameCount(maxCount)} and ${classes[counts.indexOf(minCount)]} ` +
      `${formatGroupedInteger(minCount)}, so overall accuracy mostly reflects the large classes.`,
  )
}
