import { isWebgpuActive } from './backend.ts'
import { isOutOfMemory } from './outOfMemory.ts'
import { mapValues } from './tf.ts'
import {
  getRowCount,
  getWindowSize,
  joinReplicas,
  selectReplica,
  Trainer,
  type TrainingTask,
} from './trainer.ts'
import { TrainingRun, type TrainedNetwork, type TrainingRequest } from './trainingRun.ts'

const CHECKPOINT_SECONDS = 15
/** Rows in the batches of all networks that train together. More would not keep a GPU any busier. */
const MAX_JOINT_ROWS = 1024

/** How many networks with batches of `batchSize` rows train together. */
export const getMaxReplicaCount = (batchSize: number) =>
  isWebgpuActive() ? Math.max(1, Math.floor(MAX_JOINT_ROWS / batchSize)) : 1

/** Trains to the task's last step. With a checkpoint, a repeated call resumes or returns at once. */
export function trainNetwork(
  task: TrainingTask,
  report: TrainingRequest['report'],
  { checkpoint }: { checkpoint?: string } = {},
): TrainedNetwork {
  return trainNetworks([{ task, report, checkpoint }])[0]
}

/**
 * Trains networks whose tasks differ only in their frames and step counts. They share a compiled step, and on WebGPU
 * they train together, each exactly as it would alone.
 */
export function trainNetworks(requests: TrainingRequest[]): TrainedNetwork[] {
  const runs = requests.map((request) => new TrainingRun(request))
  const describeBatch = ({ task }: TrainingRun) =>
    JSON.stringify(mapValues(task.getBatch(0), ({ shape }) => shape))
  for (const group of Map.groupBy(
    runs.filter((run) => run.remainingStepCount > 0),
    describeBatch,
  ).values())
    trainGroup(group)
  return runs.map((run) => run.result)
}

/** The batches of these runs have one shape. */
function trainGroup(pending: TrainingRun[]): void {
  using cleanUp = new DisposableStack()
  let soloTrainer: Trainer | undefined
  let maxReplicaCount = getMaxReplicaCount(getRowCount(pending[0].task.getBatch(0)))
  while (pending.length > 0) {
    const runs = pending.slice(0, maxReplicaCount)
    const tasks = runs.map(({ task }) => task)
    if (runs.length === 1)
      trainRuns(runs, () => (soloTrainer = soloTrainer?.restart(tasks[0]) ?? cleanUp.use(new Trainer(tasks))))
    else {
      using jointCleanUp = new DisposableStack()
      const startSteps = String(runs.map(({ step }) => step))
      try {
        trainRuns(runs, () => jointCleanUp.use(new Trainer(tasks)))
      } catch (error) {
        // Memory is allocated before the first step. After that, only the checkpoints are known to be consistent.
        if (!isOutOfMemory(error) || String(runs.map(({ step }) => step)) !== startSteps) throw error
        maxReplicaCount = Math.ceil(runs.length / 2)
        continue
      }
    }
    pending = pending.slice(runs.length)
  }
}

function trainRuns(runs: TrainingRun[], getTrainer: () => Trainer): void {
  let recordedAt = performance.now()
  let savedAt = recordedAt
  const trainer = getTrainer()
  trainer.state = joinReplicas(runs.map(({ arrays }) => arrays ?? trainer.layout.createInitialState()))
  for (let active = runs; active.length > 0; active = active.filter((run) => run.remainingStepCount > 0)) {
    const stepCount = Math.min(getWindowSize(), ...active.map((run) => run.remainingStepCount))
    // A finished replica runs on with the others, and its results are dropped.
    const metrics = trainer.runSteps(
      runs.map((run) => (active.includes(run) ? run.step : 0)),
      stepCount,
    )
    const now = performance.now()
    for (const run of active)
      run.recordSteps(metrics[runs.indexOf(run)], (now - recordedAt) / 1000 / active.length)
    recordedAt = now
    const isCheckpointDue = now - savedAt > 1000 * CHECKPOINT_SECONDS
    const due = active.filter((run) => isCheckpointDue || run.remainingStepCount === 0)
    if (due.length === 0) continue
    const { state } = trainer
    for (const run of due) run.save(trainer, selectReplica(state, runs.indexOf(run)))
    if (isCheckpointDue) savedAt = now
  }
}
