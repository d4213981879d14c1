import type { Explanation } from '../../../src-preload/contract/types/methods.ts'
import { range } from '../../common/frames.ts'
import { splitRows } from '../../common/rows.ts'
import { calibrateScore, computeThresholds, computeSmoothedCdf } from '../../evaluation/calibration.ts'
import { unpackExamples } from '../data/storedExamples.ts'
import { projectEmbedding } from '../model/embedding.ts'
import type { Model } from '../model/model.ts'
import { getCachedModel } from '../model/modelCache.ts'
import { applyExemptions, detectFrameDefect, FRAME_DEFECTS } from '../model/screening.ts'
import { EMBEDDING_SIZE, type ExplainRequest } from '../types.ts'
import { checkFrameLength } from './classify.ts'

const NEIGHBOURS = 5
const embeddingCache = new WeakMap<Model, ReturnType<typeof embedExamples>>()

function embedExamples(model: Model) {
  const { train, shown: examples = train } = unpackExamples(
    model.data.examples,
    model.method.training.normalisation,
  )
  return {
    examples,
    places:
      examples.count === 0
        ? []
        : splitRows(projectEmbedding(model.data.embedding, model.encodeAll(examples)), EMBEDDING_SIZE),
  }
}

export function explainFrame({ modelPath, frame, acceptance }: ExplainRequest): Explanation {
  const model = getCachedModel(modelPath)
  const { examples, places: exampleEmbeddings } = embeddingCache.get(model) ?? embedExamples(model)
  embeddingCache.set(model, { examples, places: exampleEmbeddings })
  const { info, screening, embedding, networkClasses } = model.data
  checkFrameLength(info, frame.length / 2)
  const encoded = model.encode(frame, frame.length / 2)
  const predicted = model.predict(encoded)
  const [label] = predicted
  const scored = model.score(encoded, predicted)
  const [raw] = scored.raw
  const threshold = computeThresholds(info.calibration, acceptance)[label]
  const detected = detectFrameDefect(frame)
  const defect = applyExemptions(detected, label, screening.exemptions.values)
  const { condition } = FRAME_DEFECTS[defect]

  const evidence = Object.entries(scored.evidence)
    .map(([name, [value]]) => ({
      name,
      typicality: computeSmoothedCdf(model.data.evidence[`${label}/${name}`].values, value),
    }))
    .sort((a, b) => a.typicality - b.typicality)
  const frameEmbedding = projectEmbedding(embedding, encoded)
  const distances = exampleEmbeddings.map((other) =>
    Math.hypot(...other.map((value, axis) => value - frameEmbedding[axis])),
  )
  const nearest = range(distances.length)
    .sort((a, b) => distances[a] - distances[b])
    .subarray(0, NEIGHBOURS)

  const accepted = raw >= threshold
  const calibrated = calibrateScore(info.calibration, label, raw)
  return {
    verdict: condition === 'signal' ? (accepted ? 'known' : 'unknown') : condition,
    label: info.classes[label],
    raw,
    threshold,
    calibrated: defect ? 0 : calibrated,
    reason: defect
      ? FRAME_DEFECTS[defect].reason
      : formatVerdictReason(accepted, info.classes[label], calibrated, evidence) +
        (detected
          ? ` ${FRAME_DEFECTS[detected].reason} The same holds for many of the model's known frames.`
          : ''),
    evidence: defect ? [] : evidence,
    neighbours: Array.from(nearest, (row) => ({
      className: info.classes[examples.labels[row]],
      distance: distances[row],
      frame: examples.read([row]),
    })),
    denoised:
      !defect && label < networkClasses ? model.scorer.denoise?.(encoded.frames.values, label) : undefined,
  }
}

/** `unitName` is what was scored, in the plural. */
export function formatVerdictReason(
  accepted: boolean,
  className: string,
  calibrated: number,
  evidence: Explanation['evidence'],
  unitName = 'frames',
): string {
  const percent = (share: number) => (share < 0.01 ? 'under 1%' : `${Math.min(99, Math.round(100 * share))}%`)
  const verdict = accepted
    ? `It scores above ${percent(calibrated)} of known ${className} ${unitName}.`
    : `It is nearest to ${className}, but only ${percent(calibrated)} of known ${className} ${unitName} score this low.`
  if (evidence.length < 2) return verdict
  return `${verdict} ${accepted ? 'Its weakest evidence' : 'Strongest evidence against'}: ${evidence[0].name.toLowerCase()}.`
}
