import { z } from 'zod'
import { defineScorer } from '../../parts/interfaces.ts'
import { setting } from '../../parts/setting.ts'
import { fitGaussians, computeMahalanobisDistances } from './gaussians.ts'

export const mahalanobisScorer = defineScorer({
  id: 'mahalanobis',
  name: 'Mahalanobis distance',
  description: 'The distance from the class’s Gaussian, over the last layers’ features.',
  schema: z.strictObject({
    ridge: setting.number(
      'Shrinkage',
      0.05,
      [1e-4, 10],
      'Added to every variance, as a share of the mean variance.',
    ),
  }),
  make: ({ ridge }) => ({
    fit({ encoded, classCount }) {
      const { descriptor, labels } = encoded()
      return fitGaussians(descriptor, labels, classCount, ridge)
    },
    load: (state) => ({
      score: ({ descriptor }, classes) => ({
        raw: computeMahalanobisDistances(state, descriptor, classes).map((squared) => -squared),
      }),
    }),
  }),
})
