import { afterAll, expect, test } from 'vitest'
import { proposeStudy } from '../../src-main/queries/studies/planning.ts'
import { generateDataset } from '../../src-main/services/library/datasets.ts'
import { queueStudy } from '../../src-main/services/training/studies.ts'
import { listStudyTrainings } from '../../src-main/store/training/trainings.ts'
import { createTemporaryContext } from '../support/context.ts'

const context = createTemporaryContext()
afterAll(context.close)

test('a study starts once, and fractions above what the split leaves are one cell', async () => {
  const dataset = await generateDataset(context, { name: 'signals', classes: ['BPSK', 'OOK'], frames: 600 })
  const request = {
    ...proposeStudy(context.workspace, 'grid', dataset.id),
    methods: ['sift'],
    seeds: [1],
    trainingFractions: [0.1, 0.8, 0.9],
  }
  const id = queueStudy(context, request)
  expect(queueStudy(context, request)).toBe(id)
  expect(queueStudy(context, { ...request, seeds: [2] })).not.toBe(id)
  const trainings = listStudyTrainings(context.workspace, id)
  expect(trainings.map(({ experiment }) => experiment.trainingFraction)).toEqual([0.1, 0.65])
})
