import type { ModelInfo, ScoredFrames } from '../../../src-preload/contract/types/methods.ts'
import { computeMetrics, selectScores } from '../../evaluation/metrics.ts'
import type { TestSet } from '../../queries/compare/testSet.ts'
import { findMajorityClass } from '../../queries/review/overview.ts'
import { computeClassPredictions } from './metrics.ts'
import type { TeachingSource } from './source.ts'

/** An unknown class has become known if a class has its name, or a new class was mostly taught from it. */
function findLearnedClassName(
  className: string,
  classes: string[],
  parent: TestSet,
  source: TeachingSource,
): string | undefined {
  if (classes.includes(className)) return className
  const { classes: trueClasses, label } = source.index
  const candidates = [...source.classes].filter(([name, frames]) => {
    const origin = findMajorityClass(frames, trueClasses, (frame) => label[frame])
    return !parent.known.includes(name) && origin?.name === className && origin.share > 0.5
  })
  return candidates.sort(([, a], [, b]) => b.length - a.length)[0]?.[0]
}

/** Compares child and parent on the test frames not used for teaching, with the truth mapped to the child's classes. */
export function evaluateChildModel(
  parent: TestSet,
  child: { model: ModelInfo; test: ScoredFrames },
  source: TeachingSource,
) {
  const { classes, calibration, acceptance } = child.model
  const names = parent.unknown.map((className) => findLearnedClassName(className, classes, parent, source))
  const unknown = parent.unknown.filter((_, index) => names[index] === undefined)
  const codes = names.map((name, index) =>
    name === undefined ? -1 - unknown.indexOf(parent.unknown[index]) : classes.indexOf(name),
  )
  const { results } = parent
  const positions = child.test.frame.map((frame) => results.positionByFrame[frame])
  const truth = positions.map((index) =>
    parent.truth[index] < 0 ? codes[-1 - parent.truth[index]] : parent.truth[index],
  )
  return {
    test: { ...child.test, truth },
    metrics: computeMetrics(child.test, truth, calibration, acceptance),
    evidence: {
      truth,
      unknown,
      parent: computeClassPredictions(
        selectScores(results.scores, positions),
        results.calibration,
        acceptance,
      ),
      child: computeClassPredictions(child.test, calibration, acceptance),
    },
  }
}
