import { appendFileSync, copyFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { createFileFrameSource, range } from '../src-main/common/frames.ts'
import { Random } from '../src-main/common/random.ts'
import { selectMatrixRows } from '../src-main/common/rows.ts'
import { selectScores } from '../src-main/evaluation/metrics.ts'
import { createDefaultExperiment } from '../src-main/evaluation/protocols.ts'
import { JobQueue } from '../src-main/jobs/queue.ts'
import { readModelInfo } from '../src-main/methods/model/modelFile.ts'
import { EMBEDDING_SIZE } from '../src-main/methods/types.ts'
import type { Context } from '../src-main/queries/context.ts'
import { buildCustomRecipe } from '../src-main/queries/experiments/recipes.ts'
import { buildMapView } from '../src-main/services/frames/map.ts'
import { generateDataset } from '../src-main/services/library/datasets.ts'
import { startReview } from '../src-main/services/review/clustering.ts'
import { queueTraining, runTraining } from '../src-main/services/training/trainings.ts'
import { stageFile, withScratchDirectory } from '../src-main/store/files/storage.ts'
import { addDataset, getFrameFile, readFrameIndex } from '../src-main/store/library/datasets.ts'
import { addRun, getModelPath } from '../src-main/store/runs/runs.ts'
import { getScoring, readColumn, readScores } from '../src-main/store/runs/scorings.ts'
import type { Workspace } from '../src-main/store/types.ts'
import { closeWorkspace, openWorkspace } from '../src-main/store/workspace.ts'
import type { Run } from '../src-preload/contract/types/runs.ts'

const KNOWN = ['BPSK', 'QPSK', 'QAM16', 'QAM64', 'PAM4', 'GFSK', 'WBFM', 'AM-DSB', 'AM-SSB']
const UNKNOWN = ['OFDM', '4FSK']
const SCORERS = ['mahalanobis', 'energy']
const JITTER = 0.01

function getTestScoring(workspace: Workspace, { testScoringId, experiment }: Run) {
  if (testScoringId === null || !experiment) throw new Error('The run has no test frames.')
  return { ...getScoring(workspace, testScoringId), datasetId: experiment.datasetId }
}

/** A dataset of the run's test frames, over and over. */
function repeatFrames(workspace: Workspace, run: Run, count: number) {
  const { id, datasetId } = getTestScoring(workspace, run)
  const tested = readColumn(workspace, id, 'frame')
  const source = getFrameFile(workspace, datasetId)
  const { classes, label, snr } = readFrameIndex(workspace, datasetId)
  const origin = range(count).map((index) => tested[index % tested.length])
  return withScratchDirectory(workspace, async (scratch) => {
    const path = join(scratch, 'frames')
    for (let start = 0; start < count; start += tested.length) {
      const frames = createFileFrameSource(source).read(origin.subarray(start, start + tested.length))
      appendFileSync(path, new Uint8Array(frames.buffer))
    }
    const index = {
      classes,
      label: origin.map((frame) => label[frame]),
      snr: Float32Array.from(origin, (frame) => snr[frame]),
      group: range(count),
    }
    return addDataset(workspace, 'large', { ...source, ...(await stageFile(path)), count }, index)
  })
}

/** The run again, with its answers repeated to match. */
function repeatScores(workspace: Workspace, run: Run, datasetId: number, count: number) {
  const { id, frameCount } = getTestScoring(workspace, run)
  const indices = range(count).map((index) => index % frameCount)
  const truth = readColumn(workspace, id, 'truth')
  const random = new Random('jitter')
  const embedding = selectMatrixRows(readColumn(workspace, id, 'embedding'), EMBEDDING_SIZE, indices)
  const test = {
    ...selectScores(readScores(workspace, id), indices),
    frame: range(count),
    truth: indices.map((index) => truth[index]),
    embedding: embedding.map((value) => value + random.uniformRange(-JITTER, JITTER)),
  }
  return withScratchDirectory(workspace, (scratch) => {
    const modelPath = join(scratch, 'model')
    copyFileSync(getModelPath(workspace, run), modelPath)
    const experiment = run.experiment ? { ...run.experiment, datasetId } : undefined
    const model = readModelInfo(modelPath)
    return addRun(workspace, { name: run.name, origin: 'trained', modelPath, model, experiment, test })
  })
}

async function measureSeconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now()
  await work()
  return (performance.now() - start) / 1000
}

/**
 * Fills a workspace with runs that have `count` scored frames each, and reviews the last. Small runs are really
 * trained and tested, and their frames and answers are then repeated, which takes seconds and not an hour.
 */
export async function prepareLargeWorkspace(directory: string, count: number, runCount: number) {
  const workspace = openWorkspace(directory)
  const jobs = new JobQueue({ path: resolve(import.meta.dirname, '../out/main/engine.js') })
  const context: Context = { workspace, jobs, changed: () => undefined }
  try {
    const small = await generateDataset(context, {
      name: 'small',
      classes: [...KNOWN, ...UNKNOWN],
      frames: 22_000,
    })
    const experiment = {
      ...createDefaultExperiment(small.classes, { unknown: UNKNOWN }),
      datasetId: small.id,
    }
    const trained = await Array.fromAsync(SCORERS, (scorer) => {
      const recipe = buildCustomRecipe('softmax', 'smoke', { scorer, settings: [] })
      return runTraining(context, queueTraining(context, { name: scorer, experiment, recipe }))
    })
    const large = await repeatFrames(workspace, trained[0], count)
    const runs = await Array.fromAsync(range(runCount).reverse(), (index) =>
      repeatScores(workspace, trained[index % trained.length], large.id, count),
    )
    const reviewed = runs[runs.length - 1]
    const map = {
      scoringId: getTestScoring(workspace, reviewed).id,
      acceptance: reviewed.acceptance,
      reveal: false,
    }
    return {
      runs,
      clusterSeconds: await measureSeconds(() => startReview(context, reviewed.id)),
      mapSeconds: await measureSeconds(() => buildMapView(context, map)),
    }
  } finally {
    jobs.close()
    closeWorkspace(workspace)
  }
}
