// Generated scenes, from samples to verdicts.
import { detectBursts } from '../../../src-main/dsp/detection/detect.ts'
import { generateScene, type SceneBurst, type SceneSettings } from '../../../src-main/dsp/simulation/scene.ts'
import type { SampleSource } from '../../../src-main/dsp/types.ts'
import { classifyBurstBoxes } from '../../../src-main/methods/bursts/classify.ts'
import type { Box, BurstVerdict } from '../../../src-preload/contract/types/bursts.ts'

export interface BurstOutcome {
  truth: SceneBurst
  /** Undefined for a burst that was not found. */
  box?: Box
  verdict?: BurstVerdict
}

export const createSceneSource = (values: Float32Array): SampleSource => ({
  samples: values.length / 2,
  complex: true,
  read: (start, count) => values.subarray(2 * start, 2 * (start + count)),
})

export function classifyBoxes(modelPath: string, source: SampleSource, boxes: Box[]): BurstVerdict[] {
  return classifyBurstBoxes(
    { modelPath, source, bursts: boxes.map((box) => ({ box, overrides: {} })) },
    () => {},
  )
}

/** The share of a burst's time that a box covers, if the box's middle lies in the burst's band. */
function computeCoverage(burst: Box, box: Box): number {
  const middle = (box.lower + box.upper) / 2
  const end = Math.min(burst.sampleStart + burst.sampleCount, box.sampleStart + box.sampleCount)
  const overlap = end - Math.max(burst.sampleStart, box.sampleStart)
  return middle > burst.lower && middle < burst.upper ? overlap / burst.sampleCount : 0
}

/** A burst is found when one box covers half of it. */
export const findMatchingBox = (burst: Box, boxes: Box[]) =>
  boxes.find((box) => computeCoverage(burst, box) > 0.5)

export function evaluateScenes(
  modelPath: string,
  scenes: number,
  settings: Partial<SceneSettings>,
): BurstOutcome[] {
  return Array.from({ length: scenes }, (_, scene) => {
    const { samples, bursts } = generateScene({
      samples: 2 ** 20,
      ...settings,
      seed: (settings.seed ?? 0) + scene,
    })
    const source = createSceneSource(samples)
    const boxes = detectBursts(source, {}, () => {})
    return bursts.map((truth): BurstOutcome => {
      const box = findMatchingBox(truth, boxes)
      return { truth, box, verdict: box && classifyBoxes(modelPath, source, [box])[0] }
    })
  }).flat()
}

const formatPercent = (outcomes: BurstOutcome[], predicate: (outcome: BurstOutcome) => unknown) =>
  ((100 * outcomes.filter(predicate).length) / outcomes.length).toFixed(1)

export function printOutcomes(title: string, outcomes: BurstOutcome[]): void {
  console.log(
    `\n${title}\n\n| Class | Bursts | Found | Correct | Misclassified | Rejected | Symbol rate within 1% |`,
  )
  const byClass = Map.groupBy(outcomes, ({ truth }) => truth.className)
  for (const [name, classOutcomes] of [
    ...[...byClass].sort(([a], [b]) => a.localeCompare(b)),
    ['All', outcomes] as const,
  ]) {
    const formatAcceptedPercent = (isCorrect: boolean) =>
      formatPercent(
        classOutcomes,
        ({ truth, verdict }) =>
          verdict?.verdict === 'known' && (verdict.label === truth.className) === isCorrect,
      )
    const clocked = classOutcomes.filter(({ truth }) => truth.symbolRate)
    const rate = formatPercent(
      clocked,
      ({ truth, verdict }) =>
        Math.abs(Number(verdict?.measurements.symbolRate) / Number(truth.symbolRate) - 1) < 0.01,
    )
    const cells = [
      name,
      classOutcomes.length,
      formatPercent(classOutcomes, ({ box }) => box),
      formatAcceptedPercent(true),
      formatAcceptedPercent(false),
      formatPercent(classOutcomes, ({ verdict }) => verdict && verdict.verdict !== 'known'),
      clocked.length ? rate : '',
    ]
    console.log(`| ${cells.join(' | ')} |`)
  }
}
