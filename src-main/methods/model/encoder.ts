import { splitRows } from '../../common/rows.ts'
import { FrozenNetwork, type NamedRows } from '../../engine/inference.ts'
import { normaliseRowsL2 } from '../../engine/layers.ts'
import type { Scope } from '../../engine/scope.ts'
import { mapValues, createHostMatrix, tf, type HostArrays, type Tensors } from '../../engine/tf.ts'
import { interleaveFrames, reverseConjugate, rotateFrame } from '../data/frameOps.ts'
import type { EncodedFrames, FrontEnd } from '../parts/interfaces.ts'
import type { Method } from '../recipes/catalogue.ts'

export const ENCODER_SCOPE = 'encoder'
const BATCH_SAMPLES = 16_384

/** A backbone and an objective's head, laid out for one frame length and class count. */
export class EncoderArchitecture {
  readonly frontEnd: FrontEnd
  /** Of the rows that the network reads: frames, or the backbone's feature vectors. */
  readonly frameLength: number
  readonly method: Method
  readonly classCount: number

  constructor(method: Method, tuning: HostArrays, frameLength: number, classCount: number) {
    this.method = method
    this.classCount = classCount
    this.frameLength = method.backbone.featureExtractor
      ? method.backbone.featureExtractor.size / 2
      : frameLength
    this.frontEnd = method.backbone.frontEnd?.load(tuning, frameLength) ?? {
      rowShapes: { iq: [1, frameLength, 2] },
      prepare: (frames) => ({ iq: interleaveFrames(frames, frameLength) }),
    }
  }

  getHeadScope(root: Scope): Scope {
    return root.child(ENCODER_SCOPE).child('head')
  }

  runBackbone(root: Scope, inputs: Tensors) {
    return this.method.backbone.forward(root.child(ENCODER_SCOPE).child('backbone'), inputs)
  }

  forward(root: Scope, inputs: Tensors) {
    const { features, layers } = this.runBackbone(root, inputs)
    return {
      features,
      layers,
      logits: this.method.objective.logits(this.getHeadScope(root), features, this.classCount),
    }
  }
}

/** A trained architecture. */
export class Encoder implements Disposable {
  private readonly network: FrozenNetwork
  private readonly architecture: EncoderArchitecture

  constructor(architecture: EncoderArchitecture, parameters: HostArrays) {
    this.architecture = architecture
    const forward = (scope: Scope, inputs: Tensors) => {
      const { features, layers, logits } = architecture.forward(scope, inputs)
      const outlierLogits = architecture.method.objective.outliers?.logits(
        architecture.getHeadScope(scope),
        features,
      )
      return {
        features,
        logits,
        descriptor: tf.concat(layers.map(normaliseRowsL2), 1),
        ...(outlierLogits && { outlierLogits }),
      }
    }
    const { frontEnd, frameLength } = architecture
    this.network = new FrozenNetwork(parameters, forward, frontEnd.rowShapes, BATCH_SAMPLES / frameLength)
  }

  /** `frames` are normalised. The outputs are the mean over the method's views of each. */
  encode(frames: Float32Array): EncodedFrames {
    const { frontEnd, frameLength, method } = this.architecture
    const views = method.backbone.featureExtractor ? 1 : method.training.views
    const inputs = frontEnd.prepare(frames)
    const total = this.network.run(inputs)
    for (let view = 1; view < views; view++)
      addInto(total, this.network.run(frontEnd.prepare(createAugmentedView(frames, frameLength, view))))

    const count = frames.length / (2 * frameLength)
    const rows = (values: Float32Array) => createHostMatrix(values, values.length / count)
    const { logits, features, descriptor, outlierLogits } = mapValues(total, (sums) =>
      rows(views > 1 ? sums.map((sum) => sum / views) : sums),
    )
    const measurements = inputs.measurements && rows(inputs.measurements)
    return { frames: rows(frames), logits, features, descriptor, outlierLogits, measurements }
  }

  [Symbol.dispose](): void {
    this.network[Symbol.dispose]()
  }
}

function createAugmentedView(frames: Float32Array, frameLength: number, view: number): Float32Array {
  const copy = frames.slice()
  for (const frame of splitRows(copy, 2 * frameLength)) {
    if (view % 2) reverseConjugate(frame)
    rotateFrame(frame, (Math.floor(view / 2) * Math.PI) / 2)
  }
  return copy
}

function addInto(total: NamedRows, more: NamedRows): void {
  for (const [key, sums] of Object.entries(total)) {
    const values = more[key]
    for (let index = 0; index < sums.length; index++) sums[index] += values[index]
  }
}
