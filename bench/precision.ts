// What bfloat16 costs, against the same work done as on a CPU without it. Metrics are in percent.
import { join } from 'node:path'
import { mean } from '../src-main/common/statistics.ts'
import { mapValues } from '../src-main/engine/tf.ts'
import { computeAuroc } from '../src-main/evaluation/metrics.ts'
import { withTemporaryDirectory } from '../src-main/formats/io/temporary.ts'
import { CommandLine } from './support/command.ts'
import { flattenFigures, scaleCount, type Benchmarks, type Figures } from './support/figures.ts'
import { SIZES, UNKNOWN, writeDataset } from './support/inputs.ts'

/** What a CPU with only AVX2 gets: float32, those instructions, and TensorFlow's own kernels for most ops. */
const AVX2_ENVIRONMENT = {
  WAVESIFT_PRECISION: 'float32',
  ONEDNN_MAX_CPU_ISA: 'AVX2',
  TF_ENABLE_ONEDNN_OPTS: '0',
}
const TRAIN = ['train', '--dataset', 'data', '--unknown', UNKNOWN.join()]
const SEEDS = [1, 2, 3]
const SHORT_TRAINING_ARGS = [
  '--backbone',
  'sigres10',
  '--set',
  'training.steps=300',
  '--set',
  'scorer.steps=150',
]

interface Prediction {
  verdict: string
  label: string
  score: number
}

function computePercentMetrics(predictions: Prediction[], truth: string[]): Figures {
  const frames = predictions.map((prediction, index) => ({ ...prediction, truth: truth[index] }))
  const { known = [], unknown = [] } = Object.groupBy(frames, ({ truth }) =>
    UNKNOWN.includes(truth) ? 'unknown' : 'known',
  )
  const correct = known.filter(({ label, truth }) => label === truth)
  const scores = (subset: Prediction[]) => Float32Array.from(subset, ({ score }) => score)
  const accepted = (subset: Prediction[]) => mean(subset.map(({ verdict }) => +(verdict === 'known')))
  const accuracy = correct.length / known.length
  const shares = {
    accuracy,
    auroc: computeAuroc(scores(known), scores(unknown)),
    oscr: accuracy * computeAuroc(scores(correct), scores(unknown)),
    tpr: accepted(known),
    tnr: 1 - accepted(unknown),
  }
  return mapValues(shares, (share) => 100 * share)
}

/** One trained CPLDiff model scores the same new frames both ways. No other method scores in bfloat16. */
const benchmarkScoring = () =>
  withTemporaryDirectory(async (directory) => {
    const cli = new CommandLine(directory)
    const [trained, fresh] = ['trained.npz', 'fresh.npz'].map((name) => join(directory, name))
    await writeDataset(trained, SIZES.small)
    const truth = await writeDataset(fresh, {
      ...SIZES.small,
      frames: scaleCount(4000, 500),
      seed: SIZES.small.seed + 1,
    })
    cli.run(['import', trained, '--name', 'data'])
    cli.run([...TRAIN, '--method', 'cpldiff', ...SHORT_TRAINING_ARGS])
    const [native, baseline] = [{}, AVX2_ENVIRONMENT].map(
      (variables) =>
        cli.run<{ frames: Prediction[] }>(['classify', fresh, '--run', 1], variables).json.frames,
    )
    const metrics = {
      here: computePercentMetrics(native, truth),
      float32: computePercentMetrics(baseline, truth),
    }
    const gaps = Object.entries(metrics.here).map(([key, value]) => Math.abs(value - metrics.float32[key]))
    return {
      ...flattenFigures(metrics),
      largestGapPoints: Math.max(...gaps),
      frames: truth.length,
      changedVerdicts: native.filter(({ verdict }, index) => verdict !== baseline[index].verdict).length,
      meanScoreChange: mean(native.map(({ score }, index) => Math.abs(score - baseline[index].score))),
    }
  })

/** The default method is trained both ways. Rounding changes the optimisation trajectory, so seeds are averaged. */
const benchmarkTraining = () =>
  withTemporaryDirectory(async (directory) => {
    const cli = new CommandLine(directory)
    const path = join(directory, 'data.npz')
    await writeDataset(path, { ...SIZES.small, frames: 10_000 })
    cli.run(['import', path, '--name', 'data'])
    const pairs = SEEDS.map((seed) => {
      const command = [...TRAIN, '--seed', seed, '--set', `training.steps=${scaleCount(400, 20)}`]
      return [{}, AVX2_ENVIRONMENT].map(
        (variables) => cli.run<{ metrics: Figures }>(command, variables).json.metrics,
      )
    })
    const summary = (key: string) => {
      const gains = pairs.map(([native, baseline]) => 100 * (native[key] - baseline[key]))
      const gainPoints = mean(gains)
      const standardError = Math.sqrt(
        mean(gains.map((gain) => (gain - gainPoints) ** 2)) / (gains.length - 1),
      )
      return { float32: 100 * mean(pairs.map(([, baseline]) => baseline[key])), gainPoints, standardError }
    }
    return flattenFigures(
      Object.fromEntries(['accuracy', 'auroc', 'oscr', 'tpr', 'tnr'].map((key) => [key, summary(key)])),
    )
  })

export const benchmarks: Benchmarks = {
  'precision.scoring': benchmarkScoring,
  'precision.training': benchmarkTraining,
}
