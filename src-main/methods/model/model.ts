import { range } from '../../common/frames.ts'
import { concatFloat32, splitRows } from '../../common/rows.ts'
import { createHostMatrix, type HostArray } from '../../engine/tf.ts'
import { splitIntoFrameChunks, type Examples } from '../data/examples.ts'
import { normaliseFrame } from '../data/frameOps.ts'
import { predictClasses, gatherRows } from '../frames/scorers/byClass.ts'
import type {
  EncodedFrames,
  FittedScorer,
  LabelledOutputs,
  EncoderOutputs,
  ScorerOutput,
} from '../parts/interfaces.ts'
import { assembleMethod, getScorerName, type Method } from '../recipes/catalogue.ts'
import { concatEncoderFeatures } from './embedding.ts'
import { EncoderArchitecture, Encoder } from './encoder.ts'
import type { ModelData } from './modelFile.ts'
import { predictMaxLikelihoodClasses, TAUGHT_EVIDENCE, scoreTaughtClasses } from './taughtClasses.ts'

/** A loaded model. It reads `data` when first needed, so it can be used while the later sections are being made. */
export class Model implements Disposable {
  readonly method: Method
  private readonly encoder: Encoder
  private fitted: FittedScorer | undefined
  readonly data: ModelData

  constructor(data: ModelData) {
    this.data = data
    this.method = assembleMethod(data.info.recipe)
    const architecture = new EncoderArchitecture(
      this.method,
      data.tuning,
      data.info.frameLength,
      data.networkClasses,
    )
    this.encoder = new Encoder(architecture, data.network)
  }

  get scorerContext() {
    const { networkClasses: classCount, info } = this.data
    return {
      classCount,
      frameLength: info.frameLength,
      temperature: this.method.objective.temperature,
      families: this.method.backbone.families,
    }
  }

  get scorer(): FittedScorer {
    return (this.fitted ??= this.method.scorer.load(this.data.scorer, this.scorerContext))
  }

  /** Takes frames as they are stored. */
  encode(stored: Float32Array, frameLength = this.data.info.frameLength): EncodedFrames {
    const { featureExtractor: digest } = this.method.backbone
    if (digest) return this.encoder.encode(digest.extract(stored, frameLength))
    const frames = stored.slice()
    for (const frame of splitRows(frames, 2 * this.data.info.frameLength))
      normaliseFrame(frame, this.method.training.normalisation)
    return this.encoder.encode(frames)
  }

  encodeRows(examples: Examples, rows: Int32Array): EncodedFrames {
    const stored = examples.readRaw(rows)
    return examples.hasExtractedFeatures
      ? this.encoder.encode(stored)
      : this.encode(stored, examples.frameLength)
  }

  encodeAll(examples: Examples): LabelledOutputs {
    const chunks = splitIntoFrameChunks(range(examples.count), examples.frameLength).map(
      (rows): EncoderOutputs => {
        const { logits, features, descriptor, measurements, outlierLogits } = this.encodeRows(examples, rows)
        return { logits, features, descriptor, measurements, outlierLogits }
      },
    )
    const whole = mapOutputs(chunks[0], ({ shape }, key) =>
      createHostMatrix(concatFloat32(chunks.flatMap((chunk) => chunk[key]?.values ?? [])), shape[1]),
    )
    return { ...whole, labels: examples.labels }
  }

  predict(encoded: EncodedFrames): Int32Array {
    const { networkClasses, taught, info } = this.data
    const networkPredictions = predictClasses(encoded.logits)
    if (info.classes.length === networkClasses) return networkPredictions
    const likeliest = predictMaxLikelihoodClasses(taught, concatEncoderFeatures(encoded), info.classes.length)
    return networkPredictions.map((label, frame) =>
      likeliest[frame] >= networkClasses ? likeliest[frame] : label,
    )
  }

  /** Scores each frame as the class given for it. Evidence that does not apply to a frame's class is NaN. */
  score(encoded: EncodedFrames, classes: Int32Array): Required<ScorerOutput> {
    const { networkClasses, taught, info } = this.data
    const raw = new Float32Array(classes.length)
    const evidence: Record<string, Float32Array> = {}
    const fill = (matchesLabel: (label: number) => boolean, name: string, score: FittedScorer['score']) => {
      const rows = range(classes.length).filter((row) => matchesLabel(classes[row]))
      if (rows.length === 0) return
      const scored = score(
        rows.length === classes.length ? encoded : selectRows(encoded, rows),
        rows.map((row) => classes[row]),
      )
      rows.forEach((row, index) => (raw[row] = scored.raw[index]))
      for (const [key, values] of Object.entries(scored.evidence ?? { [name]: scored.raw })) {
        const column = (evidence[key] = new Float32Array(classes.length).fill(NaN))
        rows.forEach((row, index) => (column[row] = values[index]))
      }
    }
    fill(
      (label) => label < networkClasses,
      getScorerName(info.recipe),
      (selected, labels) => this.scorer.score(selected, labels),
    )
    fill(
      (label) => label >= networkClasses,
      TAUGHT_EVIDENCE,
      (selected, labels) => ({ raw: scoreTaughtClasses(taught, concatEncoderFeatures(selected), labels) }),
    )
    return { raw, evidence }
  }

  /** The raw scores as `requested`, given those as `scoredAs`: only frames whose class differs are scored again. */
  rescore(
    encoded: EncodedFrames,
    raw: Float32Array,
    scoredAs: Int32Array,
    requested: Int32Array,
  ): Float32Array {
    const rows = range(raw.length).filter((row) => scoredAs[row] !== requested[row])
    const scores = raw.slice()
    if (rows.length === 0) return scores
    this.score(
      selectRows(encoded, rows),
      rows.map((row) => requested[row]),
    ).raw.forEach((score, index) => (scores[rows[index]] = score))
    return scores
  }

  [Symbol.dispose](): void {
    this.encoder[Symbol.dispose]()
    this.fitted?.[Symbol.dispose]?.()
  }
}

function mapOutputs<T extends EncoderOutputs>(
  outputs: T,
  change: (rows: HostArray, key: keyof T) => HostArray,
): T {
  const present = (Object.entries(outputs) as [keyof T, HostArray | undefined][]).flatMap(([key, rows]) =>
    rows ? [[key, change(rows, key)]] : [],
  )
  return Object.fromEntries(present)
}

function selectRows(encoded: EncodedFrames, rows: ArrayLike<number>): EncodedFrames {
  return mapOutputs(encoded, (all) => gatherRows(all, rows))
}
