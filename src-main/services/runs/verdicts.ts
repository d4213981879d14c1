import { setImmediate } from 'node:timers/promises'
import { VERDICTS, type Scores } from '../../../src-preload/contract/types/evaluation.ts'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { InputError } from '../../common/errors.ts'
import { computeThresholds, computeVerdicts } from '../../evaluation/calibration.ts'
import { BYTE_ORDER_MARK, formatCsv } from '../../formats/documents/csv.ts'
import { readModelInfo } from '../../methods/model/modelFile.ts'
import { writeExport } from '../../queries/documents/write.ts'
import { readFrameIndex } from '../../store/library/datasets.ts'
import { getModelPath } from '../../store/runs/runs.ts'
import { readColumn, readScores } from '../../store/runs/scorings.ts'
import type { Workspace } from '../../store/types.ts'

const ROWS_PER_BATCH = 10_000

/** Returns a function that gives each frame's prediction at `acceptance`. */
export function createPredictionGetter(modelPath: string, scores: Scores, acceptance: number) {
  const { classes, calibration } = readModelInfo(modelPath)
  const verdicts = computeVerdicts(scores, computeThresholds(calibration, acceptance))
  return (index: number) => ({
    verdict: VERDICTS[verdicts[index]],
    label: classes[scores.predicted[index]],
    score: Number(scores.calibrated[index].toPrecision(7)),
  })
}

/** A line for each test frame. */
export async function exportVerdicts(workspace: Workspace, run: Run, path: string): Promise<void> {
  const { experiment, testScoringId } = run
  if (!experiment || !testScoringId) throw new InputError(`"${run.name}" has no test results.`)
  const { snr } = readFrameIndex(workspace, experiment.datasetId)
  const scores = readScores(workspace, testScoringId)
  const truth = readColumn(workspace, testScoringId, 'truth')
  const getPrediction = createPredictionGetter(getModelPath(workspace, run), scores, run.acceptance)
  const parts = [
    BYTE_ORDER_MARK,
    formatCsv([['frame', 'true_class', 'true_role', 'snr_db', 'verdict', 'label', 'score', 'acceptance']]),
  ]
  for (let start = 0; start < scores.frame.length; start += ROWS_PER_BATCH) {
    const rows = Array.from(scores.frame.subarray(start, start + ROWS_PER_BATCH), (frame, index) => {
      const code = truth[start + index]
      const [name, role] =
        code < 0 ? [experiment.unknown[-1 - code], 'unknown'] : [run.classes[code], 'known']
      return [
        frame,
        name,
        role,
        Number.isNaN(snr[frame]) ? null : snr[frame],
        ...Object.values(getPrediction(start + index)),
        run.acceptance,
      ]
    })
    parts.push(formatCsv(rows))
    await setImmediate()
  }
  await writeExport(path, parts.join(''))
}
