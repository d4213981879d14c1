import type { Experiment } from '../../../src-preload/contract/types/runs.ts'
import { clampTrainingFraction } from '../../evaluation/trainingFraction.ts'
import type { Workspace } from '../types.ts'
import { insertRow } from '../workspace.ts'

export function addExperiment(workspace: Workspace, experiment: Experiment): number {
  const id = insertRow(workspace, 'experiments', {
    dataset_id: experiment.datasetId,
    protocol: experiment.protocol,
    snr_low: experiment.snr?.[0] ?? null,
    snr_high: experiment.snr?.[1] ?? null,
    calibration_share: experiment.calibrationShare,
    test_share: experiment.testShare,
    training_fraction: experiment.trainingFraction,
    acceptance: experiment.acceptance,
    seed: experiment.seed,
  })
  for (const role of ['known', 'unknown'] as const) {
    experiment[role].forEach((name, position) =>
      insertRow(workspace, 'experiment_classes', { experiment_id: id, role, position, name }),
    )
  }
  return id
}

type Row = Omit<Experiment, 'known' | 'unknown' | 'snr'> & { low: number | null; high: number | null }

export function getExperiment({ db }: Workspace, id: number): Experiment {
  const { low, high, ...row } = db
    .prepare(
      `SELECT dataset_id AS datasetId, protocol, snr_low AS low, snr_high AS high,
        calibration_share AS calibrationShare, test_share AS testShare,
        training_fraction AS trainingFraction, acceptance, seed FROM experiments WHERE id = ?`,
    )
    .get(id) as Row
  const classes = db
    .prepare<[number, string], string>(
      'SELECT name FROM experiment_classes WHERE experiment_id = ? AND role = ? ORDER BY position',
    )
    .pluck()
  // Format 1 stored the fraction that was asked for.
  return clampTrainingFraction({
    ...row,
    known: classes.all(id, 'known'),
    unknown: classes.all(id, 'unknown'),
    snr: low === null || high === null ? null : [low, high],
  })
}
