import type { Truth } from '../../../src-preload/contract/types/evaluation.ts'
import type { ScoredFrames } from '../../../src-preload/contract/types/methods.ts'
import { range, type FrameSource } from '../../common/frames.ts'
import { Random } from '../../common/random.ts'
import { splitIntoFrameChunks } from '../data/examples.ts'
import type { Model } from '../model/model.ts'

/** Unknown frames that are scored as every class, when the scorer runs networks of its own and when it does not. */
const SAMPLED_UNKNOWNS = { costly: 256, cheap: 4000 }

/** What class-wise AUROC needs: each known frame scored as its true class, and unknown frames as every class. */
export function computeClassScores(
  model: Model,
  source: FrameSource,
  test: ScoredFrames,
  truth: Truth,
): Float32Array {
  const classCount = model.data.info.classes.length
  const scores = new Float32Array(truth.length * classCount).fill(NaN)
  truth.forEach((code, row) => {
    if (code === test.predicted[row]) scores[row * classCount + code] = test.raw[row]
  })
  const fill = (all: Int32Array, passes: ((row: number) => number)[]) => {
    for (const rows of splitIntoFrameChunks(all, source.frameLength)) {
      const encoded = model.encode(source.read(rows.map((row) => test.frame[row])), source.frameLength)
      for (const classes of passes.map((classOf) => rows.map(classOf))) {
        model
          .score(encoded, classes)
          .raw.forEach((raw, index) => (scores[rows[index] * classCount + classes[index]] = raw))
      }
    }
  }
  const rows = range(truth.length)
  fill(
    rows.filter((row) => truth[row] >= 0 && truth[row] !== test.predicted[row]),
    [(row) => truth[row]],
  )
  const unknown = new Random('class-wise').shuffle(rows.filter((row) => truth[row] < 0))
  const limit = model.method.scorer.workload ? SAMPLED_UNKNOWNS.costly : SAMPLED_UNKNOWNS.cheap
  fill(
    unknown.subarray(0, limit),
    Array.from({ length: classCount }, (_, label) => () => label),
  )
  return scores
}
