import { computeThresholds } from '../../evaluation/calibration.ts'
import { readModelInfo } from '../../methods/model/modelFile.ts'
import { getDataset } from '../../store/library/datasets.ts'
import { getLearning } from '../../store/runs/learnings.ts'
import { getRun, getModelPath } from '../../store/runs/runs.ts'
import type { Workspace } from '../../store/types.ts'
import { computeRunStatistics } from '../compare/statistics.ts'

/** The report data of one run. An imported model has no dataset and no statistics. */
export function loadRunReportData(workspace: Workspace, runId: number) {
  const run = getRun(workspace, runId)
  const { calibration } = readModelInfo(getModelPath(workspace, run))
  const thresholds = computeThresholds(calibration, run.acceptance)
  return {
    run,
    /** Names can repeat, and ids cannot. */
    name: `${run.name} (run ${run.id})`,
    dataset: run.experiment && getDataset(workspace, run.experiment.datasetId),
    figures: run.testScoringId === null ? null : computeRunStatistics(workspace, run.id, run.acceptance),
    learning: getLearning(workspace, run.id),
    thresholds: run.classes.map((className, classIndex) => ({
      className,
      // Too few frames give no threshold at a high δ.
      threshold: Number.isFinite(thresholds[classIndex]) ? thresholds[classIndex] : null,
      calibrationFrames: calibration.scores[classIndex].length,
    })),
  }
}

export type RunReportData = ReturnType<typeof loadRunReportData>
