// A small dense network over the statistics of a whole burst, which it first measures and resamples for itself.
import { z } from 'zod'
import type { NamedRows } from '../../engine/inference.ts'
import { batchNorm, dense, relu } from '../../engine/layers.ts'
import { fitScales, standardiseRows } from '../parts/featureScaling.ts'
import { defineBackbone } from '../parts/interfaces.ts'
import { setting } from '../parts/setting.ts'
import { BURST_FEATURE_COUNT, extractBurstFeatures, BURST_FEATURE_FAMILIES } from './features/extractor.ts'

const FRAMES_FOR_SCALES = 1000
const LATER_WIDTHS = [64, 48]

export const statisticsBackbone = defineBackbone({
  id: 'statistics',
  name: 'Burst statistics',
  description:
    'A dense network over a few hundred statistics of a burst, at any symbol rate. Needs 100 symbols or more.',
  schema: z.strictObject({
    width: setting.integer('Width', 256, [16, 1024], 'Units of the first layer.'),
    measured: setting.flag(
      'Statistics as evidence',
      true,
      'Scorers also see the statistics themselves. This makes the model several times larger.',
    ),
  }),
  make: ({ width, measured }) => ({
    families: BURST_FEATURE_FAMILIES,
    featureExtractor: { size: BURST_FEATURE_COUNT, extract: extractBurstFeatures },
    frontEnd: {
      tune: (train) => fitScales(train.sample(FRAMES_FOR_SCALES).read(), BURST_FEATURE_COUNT),
      load: (tuning) => ({
        rowShapes: { digest: [BURST_FEATURE_COUNT] },
        prepare: (featureRows): NamedRows => {
          const digest = standardiseRows(featureRows.slice(), tuning)
          return measured ? { digest, measurements: digest } : { digest }
        },
      }),
    },
    forward(scope, { digest }) {
      let x = digest
      const [, ...layers] = [width, ...LATER_WIDTHS].map(
        (units, index) =>
          (x = relu(batchNorm(scope.child(index), dense(scope.child(index), x, units, Math.SQRT2)))),
      )
      return { features: x, layers }
    },
  }),
})
