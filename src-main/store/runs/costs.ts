import type { Device } from '../../../src-preload/contract/types/devices.ts'
import type { Cost } from '../../../src-preload/contract/types/runs.ts'
import type { Workspace } from '../types.ts'
import { insertRow } from '../workspace.ts'

export function addCost(workspace: Workspace, runId: number, { counts, seconds, device }: Cost): void {
  insertRow(workspace, 'run_costs', {
    run_id: runId,
    train_frames: counts.train,
    calibration_frames: counts.calibration,
    test_frames: counts.test,
    train_seconds: seconds.train,
    score_seconds: seconds.score,
    backend: device.backend,
    device: device.device,
    precision: device.precision,
    device_reason: device.reason,
  })
  for (const [component, version] of Object.entries(device.versions)) {
    insertRow(workspace, 'run_versions', { run_id: runId, component, version })
  }
}

type Row = Cost['counts'] & Omit<Device, 'versions'> & { trainSeconds: number; scoreSeconds: number }

export function getCost({ db }: Workspace, runId: number): Cost | null {
  const row = db
    .prepare<[number], Row>(
      `SELECT train_frames AS train, calibration_frames AS calibration, test_frames AS test,
        train_seconds AS trainSeconds, score_seconds AS scoreSeconds, backend, device, precision,
        device_reason AS reason FROM run_costs WHERE run_id = ?`,
    )
    .get(runId)
  if (!row) return null
  const { train, calibration, test, trainSeconds, scoreSeconds, ...device } = row
  const versions = db
    .prepare<[number], [string, string]>('SELECT component, version FROM run_versions WHERE run_id = ?')
    .raw()
    .all(runId)
  return {
    counts: { train, calibration, test },
    seconds: { train: trainSeconds, score: scoreSeconds },
    device: { ...device, versions: Object.fromEntries(versions) },
  }
}
