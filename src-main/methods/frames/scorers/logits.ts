// Scores that need only a frame's logits.
import { getRow } from '../../../common/rows.ts'
import { logSumExp } from '../../../common/statistics.ts'
import { defineScorer, type Scorer, type ScorerContext } from '../../parts/interfaces.ts'
import { NO_SETTINGS } from '../../parts/setting.ts'

function createLogitScorer(
  score: (logits: Float32Array, classIndex: number, context: ScorerContext) => number,
) {
  return (): Scorer => ({
    load: (_, context) => ({
      score: ({ logits }, classes) => ({
        raw: Float32Array.from(classes, (label, frame) =>
          score(getRow(logits.values, context.classCount, frame), label, context),
        ),
      }),
    }),
  })
}

/** Orders frames as the softmax probability does, without the ties where float32 rounds it to 1. */
export function computeLogOdds(logits: Float32Array, classIndex: number): number {
  return logits[classIndex] - logSumExp(logits.filter((_, other) => other !== classIndex))
}

export const probabilityScorer = defineScorer({
  id: 'probability',
  name: 'Softmax probability',
  description: 'The predicted class’s probability, as log-odds.',
  schema: NO_SETTINGS,
  make: createLogitScorer(computeLogOdds),
})

export const maxLogitScorer = defineScorer({
  id: 'logit',
  name: 'Largest logit',
  description: 'The objective’s own score: ℓ for circular prototypes, g for ARPL, −d for GCPL.',
  schema: NO_SETTINGS,
  make: createLogitScorer((logits, classIndex, { temperature = 1 }) => logits[classIndex] * temperature),
})

export const energyScorer = defineScorer({
  id: 'energy',
  name: 'Energy',
  description: 'The log-sum-exp of all logits.',
  schema: NO_SETTINGS,
  make: createLogitScorer(logSumExp),
})
