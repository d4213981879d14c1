import {
  VERDICTS,
  type Calibration,
  type Scores,
  type Truth,
} from '../../../src-preload/contract/types/evaluation.ts'
import type { LearningMetric } from '../../../src-preload/contract/types/review.ts'
import { computeThresholds, computeVerdicts } from '../../evaluation/calibration.ts'
import { filterIndices } from '../../queries/frames/results.ts'

const KNOWN = VERDICTS.indexOf('known')
const REJECTED = -1

/** One model's predictions. A child keeps its parent's class indices, so the two are comparable. */
export interface ClassPredictions {
  nearest: Int32Array
  /** The accepted class, or REJECTED. */
  accepted: Int32Array
}

export interface ParentChildPredictions {
  parent: ClassPredictions
  child: ClassPredictions
}

export function computeClassPredictions(
  scores: Scores,
  calibration: Calibration,
  acceptance: number,
): ClassPredictions {
  const verdicts = computeVerdicts(scores, computeThresholds(calibration, acceptance))
  const accepted = scores.predicted.map((predicted, index) =>
    verdicts[index] === KNOWN ? predicted : REJECTED,
  )
  return { nearest: scores.predicted, accepted }
}

/** Empty if no frame passes `isIncluded`. */
function computeMetric(
  name: Pick<LearningMetric, 'measure' | 'className'>,
  { parent, child }: ParentChildPredictions,
  isIncluded: (index: number) => boolean,
  isHit: (predictions: ClassPredictions, index: number) => boolean,
): LearningMetric[] {
  const positions = filterIndices(parent.nearest.length, isIncluded)
  const countHits = (predictions: ClassPredictions) =>
    positions.reduce((sum, index) => sum + Number(isHit(predictions, index)), 0)
  if (positions.length === 0) return []
  return [{ ...name, frames: positions.length, parentHits: countHits(parent), childHits: countHits(child) }]
}

const isRejected = ({ accepted }: ClassPredictions, index: number) => accepted[index] === REJECTED

export interface LearningEvaluationInput {
  classes: string[]
  oldClassCount: number
  /** The experiment's test frames, with the truth in the child's terms. */
  test?: ParentChildPredictions & { truth: Truth; unknown: string[] }
  /** Validation frames from the teaching source: each held out from a class's examples, or unlabelled (−1). */
  checks: ParentChildPredictions & { labelled: Int32Array }
}

export function computeLearningMetrics({
  classes,
  oldClassCount,
  test,
  checks,
}: LearningEvaluationInput): LearningMetric[] {
  const createOverallKey = (measure: LearningMetric['measure']) => ({ measure, className: null })
  const computeRecall = (className: string, frames: ParentChildPredictions, truth: Int32Array) => {
    const code = classes.indexOf(className)
    const isCorrect = ({ accepted }: ClassPredictions, index: number) => accepted[index] === code
    return computeMetric(
      { measure: 'newRecall', className },
      frames,
      (index) => truth[index] === code,
      isCorrect,
    )
  }
  const recalls = classes.slice(oldClassCount).flatMap((className) => {
    const validationRecall = computeRecall(className, checks, checks.labelled)
    return validationRecall.length > 0 || !test
      ? validationRecall
      : computeRecall(className, test, test.truth)
  })
  const createUnlabelledFilter = (rejected: boolean) => (index: number) =>
    checks.labelled[index] < 0 && isRejected(checks.parent, index) === rejected
  const stillRejected = computeMetric(
    createOverallKey('unlabelledRejected'),
    checks,
    createUnlabelledFilter(true),
    isRejected,
  )

  if (!test) {
    const isKept = ({ accepted }: ClassPredictions, index: number) =>
      accepted[index] === checks.parent.accepted[index]
    return [
      ...computeMetric(
        createOverallKey('acceptedKeepTheirClass'),
        checks,
        createUnlabelledFilter(false),
        isKept,
      ),
      ...recalls,
      ...stillRejected,
    ]
  }
  const { truth } = test
  const isOld = (index: number) => truth[index] >= 0 && truth[index] < oldClassCount
  return [
    ...computeMetric(
      createOverallKey('oldAccuracy'),
      test,
      isOld,
      ({ nearest }, index) => nearest[index] === truth[index],
    ),
    ...computeMetric(
      createOverallKey('oldAcceptedAndRight'),
      test,
      isOld,
      ({ accepted }, index) => accepted[index] === truth[index],
    ),
    ...recalls,
    ...test.unknown.flatMap((className, unknownIndex) =>
      computeMetric(
        { measure: 'unknownRejected', className },
        test,
        (index) => truth[index] === -1 - unknownIndex,
        isRejected,
      ),
    ),
    ...stillRejected,
  ]
}
