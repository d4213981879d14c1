import { afterAll, beforeAll, expect, test } from 'vitest'
import { CancelledError } from '../../src-main/common/failures.ts'
import { renderDocumentHtml } from '../../src-main/formats/documents/html.ts'
import { STUDY_KINDS } from '../../src-main/queries/studies/kinds.ts'
import { estimateStudy, planStudy, proposeStudy } from '../../src-main/queries/studies/planning.ts'
import { buildStudyResults } from '../../src-main/queries/studies/results.ts'
import { generateDataset } from '../../src-main/services/library/datasets.ts'
import { queueStudy, requeueStudy, runStudy, stopStudy } from '../../src-main/services/training/studies.ts'
import { listRuns } from '../../src-main/store/runs/runs.ts'
import { getStudy, removeStudy } from '../../src-main/store/training/studies.ts'
import { createChartTheme } from '../../src-preload/shared/charts/theme.ts'
import { createTemporaryContext } from '../support/context.ts'

const context = createTemporaryContext()
const { workspace } = context
const RADIOML = [
  '8PSK',
  'AM-DSB',
  'AM-SSB',
  'BPSK',
  'CPFSK',
  'GFSK',
  'PAM4',
  'QAM16',
  'QAM64',
  'QPSK',
  'WBFM',
]
let datasetId: number

beforeAll(async () => {
  const snrs = Array.from({ length: 20 }, (_, index) => 2 * index - 20)
  datasetId = (await generateDataset(context, { name: 'signals', classes: RADIOML, snrs, frames: 4400 })).id
})
afterAll(() => context.close())

const proposeRequest = (kind: string) => proposeStudy(workspace, kind, datasetId)

test("ready-made studies propose the papers' set-ups, on the held-out protocol", () => {
  expect(proposeRequest('methods')).toMatchObject({
    protocol: 'held-out',
    unknownSets: [['8PSK', 'CPFSK']],
    snrBands: [[12, 18]],
  })
  expect(proposeRequest('snr-bands').snrBands).toEqual([
    [-20, -14],
    [-12, -6],
    [-4, 2],
    [4, 10],
    [12, 18],
  ])
  expect(proposeRequest('few-shot').trainingFractions).toEqual([0.05])
  expect(proposeRequest('openness').unknownSets.map(({ length }) => length)).toEqual([1, 3, 5, 7])
  expect(proposeRequest('openness').unknownSets[1]).toEqual(proposeRequest('open-set').unknownSets[0])
  const counts = STUDY_KINDS.map(({ id }) => [id, planStudy(workspace, proposeRequest(id)).length])
  expect(Object.fromEntries(counts)).toEqual({
    ...{
      grid: 3 * new Set(proposeRequest('grid').methods).size,
      methods: 5,
      'snr-bands': 25,
      denoising: 2,
      'few-shot': 8,
    },
    ...{ 'closed-set': 6, 'open-set': 2, openness: 8, cost: 2 },
  })
})

test('a grid that cannot be trained is refused before anything is queued', () => {
  const grid = proposeRequest('grid')
  expect(() => queueStudy(context, { ...grid, snrBands: [null, [40, 50]] })).toThrow(
    /no frames in the chosen SNR/,
  )
  expect(() => queueStudy(context, { ...grid, methods: [] })).toThrow(/at least one method/)
  expect(() => queueStudy(context, { ...proposeRequest('methods'), unknownSets: [[]] })).toThrow(
    /needs unknown classes/,
  )
  expect(workspace.db.prepare('SELECT count(*) FROM trainings').pluck().get()).toBe(0)
})

test('a study’s estimate counts a network once for each split that trains it', async () => {
  const runInteractive = async (_job, { recipe }) => ({ networks: { [recipe.objective.id]: 100 }, rest: 1 })
  const methods = ['openmax', 'opendistance', 'softmax']
  const grid = { ...proposeRequest('grid'), methods, snrBands: [null, [0, 18]], seeds: [1, 2, 3] }
  expect(await estimateStudy({ ...context, jobs: { runInteractive } } as any, grid as any)).toBe(
    3 * 2 * (2 * 100 + 3),
  )
})

test('a study stops, resumes, and gives the mean and spread of its runs in every view', async () => {
  const id = queueStudy(context, {
    ...proposeRequest('grid'),
    ...{
      methods: ['openmax', 'opendistance'],
      snrBands: [null],
      seeds: [1, 2],
      budget: 'smoke',
      protocol: 'paper-b',
    },
  })
  const stopAfterFirst = {
    ...context,
    changed: (topic: string) => topic === 'runs' && stopStudy(context, id),
  }
  await runStudy(stopAfterFirst, id)
  expect(getStudy(workspace, id)).toMatchObject({ state: 'stopped', finished: 1, total: 4 })

  requeueStudy(context, id)
  const cancelled = runStudy(context, id)
  await expect.poll(() => context.jobs.list()).toHaveLength(1)
  context.jobs.cancel(context.jobs.list()[0].id)
  await expect(cancelled).rejects.toBeInstanceOf(CancelledError)
  expect(getStudy(workspace, id).state).toBe('stopped')

  requeueStudy(context, id)
  await runStudy(context, id)
  const [first, second] = listRuns(workspace)
    .filter(({ recipe }) => recipe.method === 'openmax')
    .map(({ metrics }) => metrics?.auroc as number)
  const { data } = await buildStudyResults(context, id)
  expect(data).toMatchObject({ state: 'finished', protocol: 'paper-b', failures: [] })
  expect(data.cells[0].metrics.auroc).toEqual({
    mean: expect.closeTo((first + second) / 2, 12),
    spread: expect.closeTo(Math.abs(first - second) / Math.SQRT2, 12),
  })

  const expected = {
    methods: ['AUROC of QPSK', 'ROC and OSCR curves', 'Confusion matrices', 'Score distributions by class'],
    'snr-bands': ['Metrics by SNR band'],
    'few-shot': ['Closed-set results', 'Open-set results'],
    'closed-set': ['At -20 dB', 'OpenMax, below 0 dB'],
    'open-set': ['Open-set results by SNR', 'Opendistance, from 0 dB'],
    openness: ['F1 and accuracy by openness', '0.222'],
    cost: ['Parameters'],
  }
  for (const [kind, texts] of Object.entries(expected)) {
    workspace.db.prepare('UPDATE studies SET kind = ?').run(kind)
    const page = await renderDocumentHtml(
      (await buildStudyResults(context, id)).document,
      createChartTheme('light'),
    )
    for (const text of ['Opendistance paper protocol', ...texts])
      expect(page.includes(text), `${kind}: ${text}`).toBe(true)
    expect(page.includes('NaN'), kind).toBe(false)
  }

  removeStudy(workspace, id)
  expect(listRuns(workspace)).toHaveLength(4)
})
