import type { Precision } from '../../src-preload/contract/types/devices.ts'
import { Random } from '../common/random.ts'
import { compileStep, getCurrentDevice } from './backend.ts'
import { computeRelativeError } from './devices/selfTestProcess.ts'
import type { SelfTestOutputs } from './devices/types.ts'
import { FrozenNetwork } from './inference.ts'
import {
  conv1d,
  crossEntropy,
  dense,
  averageOverTime,
  applyConvBatchNorm,
  relu,
  applyResidualBlock,
} from './layers.ts'
import type { Scope } from './scope.ts'
import type { Tensor, Tensors } from './tf.ts'
import { getWindowSize, Trainer, type TrainingTask } from './trainer.ts'

/** Whether a small convolution, trained through the compiled path, reduces its loss. */
export function checkCompiledTraining(): boolean {
  const x = { shape: [8, 1, 16, 2], values: new Random('self-test').normals(256) }
  const steps = 20
  using trainer = new Trainer({
    steps,
    seed: 0,
    optimisers: { probe: { kind: 'adamw', learningRate: 0.05, schedule: 'constant', weightDecay: 0 } },
    routines: [
      [
        {
          network: 'probe',
          evaluate: (scope, { x }) => ({
            loss: conv1d(scope.child('probe'), x, 2).sub(x).square().mean(),
          }),
        },
      ],
    ],
    getBatch: () => ({ x }),
  })
  const losses = Array.from({ length: steps }, (_, step) => trainer.runStep(step).loss)
  return losses[steps - 1] < losses[0] / 2
}

const CLASSES = 8
const FRAME = [1, 128, 2]
const CHECKED_FRAMES = 8
const FLOAT16_TOLERANCE = 1e-2
/** In JavaScript a step of 128 frames takes over a minute. */
const TIMED = { frames: 128, javascriptFrames: 4, seconds: 1 }
/** Each block's width and stride. */
const BLOCKS = [
  [48, 2],
  [64, 2],
  [64, 1],
  [96, 1],
]

/** About the size of the default method's network, so that its throughput predicts real training. */
function computeLogits(root: Scope, frames: Tensor): Tensor {
  const scope = root.child('probe')
  let x = relu(applyConvBatchNorm(scope.child('stem'), frames, 32, 5, 2))
  for (const [index, [width, stride]] of BLOCKS.entries())
    x = applyResidualBlock(scope.child(index), x, width, stride)
  return dense(scope, averageOverTime(x), CLASSES)
}

function createSelfTestTask(frames: number): TrainingTask {
  const batch = {
    x: { shape: [frames, ...FRAME], values: new Random('trial').normals(frames * 256) },
    targets: {
      shape: [frames, CLASSES],
      values: new Float32Array(frames * CLASSES).map(
        (_, index) => +(index % CLASSES === Math.floor(index / CLASSES) % CLASSES),
      ),
    },
  }
  return {
    steps: 1,
    seed: 0,
    optimisers: { probe: { kind: 'sgd', learningRate: 1e-4, schedule: 'constant', weightDecay: 0 } },
    routines: [
      [
        {
          network: 'probe',
          evaluate: (scope, { x, targets }) => ({ loss: crossEntropy(computeLogits(scope, x), targets) }),
        },
      ],
    ],
    getBatch: () => batch,
  }
}

/** Scores and differentiates a residual network in float32. Throws if the device's float16 disagrees with that. */
export function computeSelfTestOutputs(): SelfTestOutputs {
  const task = createSelfTestTask(CHECKED_FRAMES)
  using trainer = new Trainer(task, compileStep, 'float32')
  const forward = (scope: Scope, { x }: Tensors) => ({ logits: computeLogits(scope, x) })
  const score = (precision: Precision) => {
    using network = new FrozenNetwork(trainer.parameters, forward, { x: FRAME }, CHECKED_FRAMES, precision)
    return network.run({ x: task.getBatch(0).x.values }).logits
  }
  const logits = score('float32')
  const halfError =
    getCurrentDevice().precision === 'float16' ? computeRelativeError(score('float16'), logits) : 0
  if (!(halfError < FLOAT16_TOLERANCE))
    throw new Error(
      `Its float16 outputs have a relative error of ${halfError.toPrecision(2)}. WAVESIFT_PRECISION=float32 avoids them.`,
    )
  trainer.runStep(0)
  // After one step, SGD's velocity is the gradient.
  return { outputs: logits, gradient: trainer.state['probe/first'].values }
}

/** Training throughput in frames per second, at the device's training precision. */
export function measureTrainingThroughput(): number {
  const frames = getCurrentDevice().backend === 'javascript' ? TIMED.javascriptFrames : TIMED.frames
  using trainer = new Trainer(createSelfTestTask(frames))
  // The first steps compile, and let cuDNN choose its algorithms.
  for (let step = 0; step < 2; step++) trainer.runStep(0)
  // Use the fastest window, since other load on the machine can only slow one.
  let best = Infinity
  for (let end = performance.now() + 1000 * TIMED.seconds, stepCount = 1; performance.now() < end;) {
    const started = performance.now()
    trainer.runSteps([0], stepCount)
    best = Math.min(best, (performance.now() - started) / stepCount)
    stepCount = Math.min(2 * stepCount, getWindowSize())
  }
  return (1000 * frames) / best
}
