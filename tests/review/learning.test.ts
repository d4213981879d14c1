import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { InputError } from '../../src-main/common/errors.ts'
import { createMemoryFrameSource, createFileFrameSource, range } from '../../src-main/common/frames.ts'
import { createLeakageFilter } from '../../src-main/evaluation/discovery/leakageFilter.ts'
import { writeNpz } from '../../src-main/formats/writeNpz.ts'
import { computeRunStatistics } from '../../src-main/queries/compare/statistics.ts'
import { getScoringResults } from '../../src-main/queries/frames/results.ts'
import { summarizeLabels } from '../../src-main/queries/labels/summary.ts'
import { getGroupFrames } from '../../src-main/queries/review/groups.ts'
import { getReviewOverview } from '../../src-main/queries/review/overview.ts'
import { openReview, listCurrentReviews } from '../../src-main/queries/review/reviews.ts'
import { listRunsAtOperatingPoint } from '../../src-main/queries/runs/currentMetrics.ts'
import { getLineage } from '../../src-main/queries/runs/lineage.ts'
import { createModelReference } from '../../src-main/queries/runs/starter.ts'
import { labelFrames, renameClass } from '../../src-main/services/labels/actions.ts'
import { adoptRun } from '../../src-main/services/learning/adopt.ts'
import { teachFromFile } from '../../src-main/services/learning/fromFile.ts'
import { teachFromReview } from '../../src-main/services/learning/fromReview.ts'
import { exportModel, importModel } from '../../src-main/services/learning/models.ts'
import { splitTrainingExamples } from '../../src-main/services/learning/splitExamples.ts'
import { clusterFile } from '../../src-main/services/review/clusterFile.ts'
import { clusterRejects, startReview } from '../../src-main/services/review/clustering.ts'
import { getFrameFile, readFrameIndex } from '../../src-main/store/library/datasets.ts'
import { getLearning } from '../../src-main/store/runs/learnings.ts'
import { getRun, listRuns, saveOperatingPoint } from '../../src-main/store/runs/runs.ts'
import { computePurity } from '../discovery/blobs.ts'
import { createTemporaryContext } from '../support/context.ts'
import { generateSignals, KNOWN_CLASSES, trainSmokeRun } from './trainedWorkspace.ts'

describe('splitting training examples', () => {
  const groups = range(2000).map((frame) => Math.floor(frame / 10))

  test('holds out whole transmissions, and the same ones when more is labelled', () => {
    const { taught, checked } = splitTrainingExamples(range(200), groups, 0.2)
    expect([taught.length, checked.length]).toEqual([160, 40])
    expect(checked.filter((frame) => taught.some((other) => groups[other] === groups[frame]))).toEqual([])
    const more = splitTrainingExamples(range(2000), groups, 0.2)
    expect(more.taught).toHaveLength(500)
    expect(more.checked.filter((frame) => taught.includes(frame)).length).toBeLessThanOrEqual(20)
  })

  test.each([
    [22, 20],
    [20, 20],
    [5, 5],
  ])('leaves enough of %i frames to learn from', (labelled, taught) => {
    expect(splitTrainingExamples(range(labelled), groups, 0.2).taught).toHaveLength(taught)
  })
})

test('training examples are matched by content, and exclude their whole transmission', () => {
  const dataset = createMemoryFrameSource(Float32Array.from(range(12)), 1)
  const untaught = createLeakageFilter(dataset.read([1, 4]), 1)
  expect([...untaught(dataset, range(6))]).toEqual([0, 2, 3, 5])
  expect([...untaught(dataset, range(6), Int32Array.of(0, 0, 1, 1, -1, -1))]).toEqual([2, 3, 5])
})

describe('review and teaching', () => {
  const context = createTemporaryContext()
  const { workspace } = context
  let dataset: any, index: any, parent: any, review: any
  const findClassFrames = (name: string) =>
    range(dataset.frameCount).filter((frame) => index.classes[index.label[frame]] === name)
  const readLearningMetrics = (run: any) =>
    Object.fromEntries(
      (getLearning(workspace, run.id) as any).figures.map((figure: any) => [
        `${figure.measure} ${figure.className ?? ''}`.trim(),
        {
          frames: figure.frames,
          before: figure.parentHits / figure.frames,
          after: figure.childHits / figure.frames,
        },
      ]),
    )

  beforeAll(async () => {
    dataset = await generateSignals(context, 'signals')
    index = readFrameIndex(workspace, dataset.id)
    parent = await trainSmokeRun(context, dataset, 'Parent')
    review = await startReview(context, parent.id)
  })
  afterAll(() => context.close())

  test('the clusters hold each reject once, sorted by class, with the truth hidden unless asked for', async () => {
    const { clusters, rejects } = openReview(workspace, review.id)
    expect(Int32Array.from(clusters.flatMap((members) => [...members])).sort()).toEqual(rejects)
    expect(computePurity(clusters, index.label)).toBeGreaterThan(0.7)
    expect(JSON.stringify(getReviewOverview(workspace, review.id, false))).not.toMatch(/4FSK|OFDM/)
    expect(getReviewOverview(workspace, review.id, true).clusters[0].truth?.name).toMatch(/4FSK|OFDM/)

    const [frame] = clusters[0]
    const similar = await getGroupFrames(context, review.id, { of: 'similar', frame })
    expect(similar[0]).toBe(frame)
    expect(computePurity([similar.slice(0, 50)], index.label)).toBeGreaterThan(0.7)
  })

  test('a child is measured on frames that it was not taught, and is in use only once adopted', async () => {
    const labelled = findClassFrames('4FSK').slice(0, 200)
    labelFrames(context, {
      datasetId: dataset.id,
      frames: labelled,
      label: { kind: 'class', name: 'Mystery' },
    })
    const child = await teachFromReview(context, {
      reviewId: review.id,
      mode: 'replay',
      classes: ['Mystery'],
    })
    expect(child).toMatchObject({
      parentId: parent.id,
      classes: [...KNOWN_CLASSES, 'Mystery'],
      experiment: { unknown: ['OFDM'] },
    })

    const figures = readLearningMetrics(child)
    const { checked } = splitTrainingExamples(labelled, index.group, 0.2)
    expect(checked.length).toBeGreaterThanOrEqual(40)
    expect(getLearning(workspace, child.id)?.lessons).toEqual([
      { className: 'Mystery', frames: 200 - checked.length },
    ])
    expect(figures['newRecall Mystery']).toMatchObject({ frames: checked.length, before: 0 })
    expect(figures['newRecall Mystery'].after).toBeGreaterThan(0.5)
    expect(figures.oldAccuracy.before).toBe(parent.metrics.accuracy)
    expect(figures['unknownRejected OFDM'].frames).toBe(600)
    const tested = getScoringResults(workspace, child.testScoringId as number).scores.frame
    expect(labelled.filter((frame) => tested.includes(frame))).toEqual(Int32Array.from(checked).sort())

    const listActiveRunIds = () =>
      getLineage(workspace, parent.id).flatMap(({ run, inUse: listActiveRunIds }) =>
        listActiveRunIds ? [run.id] : [],
      )
    expect(listActiveRunIds()).toEqual([parent.id])
    adoptRun(context, child.id)
    expect(listActiveRunIds()).toEqual([child.id])
    adoptRun(context, parent.id)
    expect(listActiveRunIds()).toEqual([parent.id])
    expect(summarizeLabels(workspace, [child.id])[0].classes).toMatchObject([
      { discovered: true, frames: 200 },
    ])
  })

  test('clustering again can leave the labelled frames out', async () => {
    review = await clusterRejects(context, review.scoringId, true)
    const members = openReview(workspace, review.id).clusters.flatMap((cluster) => [...cluster])
    expect(Int32Array.from(members).sort()).toEqual(
      await getGroupFrames(context, review.id, { of: 'unlabelled' }),
    )
  })

  test('a class of too few frames is refused, and leaves no run behind', async () => {
    labelFrames(context, {
      datasetId: dataset.id,
      frames: findClassFrames('OFDM').slice(0, 3),
      label: { kind: 'class', name: 'Rare' },
    })
    const runs = listRuns(workspace).length
    await expect(
      teachFromReview(context, { reviewId: review.id, mode: 'instant', classes: ['Rare'] }),
    ).rejects.toThrow(/"Rare" has 3/)
    expect(listRuns(workspace)).toHaveLength(runs)
  })

  test('training examples from a file that repeats test frames are kept out of the measurement too', async () => {
    const path = join(context.directory, 'lessons.npz')
    const frames = findClassFrames('OFDM').slice(0, 80)
    await writeNpz(path, createFileFrameSource(getFrameFile(workspace, dataset.id)), frames, {
      labels: Array(80).fill('OFDM'),
    })
    const child = await teachFromFile(context, parent, { paths: [path] }, 'instant')
    const excludedGroups = frames.map((frame) => index.group[frame])
    const unrelated = findClassFrames('OFDM').filter((frame) => !excludedGroups.includes(index.group[frame]))
    const heldBackCount = 80 - (getLearning(workspace, child.id)?.lessons[0].frames ?? 0)
    expect(heldBackCount).toBeGreaterThanOrEqual(16)
    expect(readLearningMetrics(child)['newRecall OFDM'].frames).toBe(heldBackCount)
    const tested = getScoringResults(workspace, child.testScoringId as number).scores.frame
    const testedUnrelated = tested.filter(
      (frame) => index.classes[index.label[frame]] === 'OFDM' && !frames.includes(frame),
    )
    expect(testedUnrelated.filter((frame) => unrelated.includes(frame))).toEqual(unrelated)
    expect(tested.filter((frame) => frames.includes(frame)).length).toBeLessThanOrEqual(heldBackCount)

    await writeNpz(path, createFileFrameSource(getFrameFile(workspace, dataset.id)), frames, {
      labels: Array(80).fill('Multicarrier'),
    })
    const renamed = await teachFromFile(context, child, { paths: [path] }, 'instant')
    expect(renamed.classes).toEqual([...KNOWN_CLASSES, 'Multicarrier'])

    const [before, after] = [
      await clusterFile(context, createModelReference(context.workspace, parent), { paths: [path] }),
      await clusterFile(context, createModelReference(context.workspace, child), { paths: [path] }),
    ]
    expect(before.clusters.flatMap(({ members }) => members)).toHaveLength(before.rejected)
    expect(after.rejected).toBeLessThan(before.rejected / 2)
  })

  test('a class that cannot be measured says why, and Noise is not taught from a file', async () => {
    const path = join(context.directory, 'few.npz')
    const other = await generateSignals(context, 'other signals', 2)
    const otherIndex = readFrameIndex(workspace, other.id)
    const frames = range(other.frameCount).filter(
      (frame) => otherIndex.classes[otherIndex.label[frame]] === 'OFDM',
    )
    await writeNpz(path, createFileFrameSource(getFrameFile(workspace, other.id)), frames.slice(0, 80), {
      labels: [...Array(50).fill('One burst'), ...Array(30).fill('Noise')],
      group: new Int32Array(80).fill(1, 50),
    })
    const child = await teachFromFile(context, { ...parent, experiment: null }, { paths: [path] }, 'instant')
    expect(child.classes).toEqual([...KNOWN_CLASSES, 'One burst'])
    expect(getLearning(workspace, child.id)?.unmeasured).toEqual([
      { className: 'One burst', reason: expect.stringMatching(/other transmissions/) },
    ])
  })

  test('a repeated request teaches once, and a class that is renamed and taught again stays one class', async () => {
    const label = (name: string, frames: Int32Array) =>
      labelFrames(context, { datasetId: dataset.id, frames, label: { kind: 'class', name } })
    label('Draft', findClassFrames('OFDM').slice(100, 140))
    const teach = (reviewId: number, name: string) =>
      teachFromReview(context, { reviewId, mode: 'instant', classes: [name] })
    const [child, repeated] = await Promise.all([teach(review.id, 'Draft'), teach(review.id, 'Draft')])
    expect(repeated.id).toBe(child.id)

    renameClass(context, { datasetId: dataset.id, from: 'Draft', to: 'Final' })
    label('Final', findClassFrames('OFDM').slice(140))
    const childReview = await startReview(context, child.id)
    expect((await teach(childReview.id, 'Final')).classes).toEqual([...KNOWN_CLASSES, 'Final'])
    renameClass(context, { datasetId: dataset.id, from: 'Final', to: 'BPSK' })
    await expect(teach(childReview.id, 'BPSK')).rejects.toThrow(/teach an earlier run/)
  })

  test("a saved δ applies to the run's metrics and its review", async () => {
    saveOperatingPoint(workspace, parent.id, 0.7)
    const listed = listRunsAtOperatingPoint(workspace).find(({ id }) => id === parent.id)
    expect(listed?.metrics?.tpr).toBeLessThan(parent.metrics.tpr - 0.1)
    expect(listed?.metrics).toEqual(computeRunStatistics(workspace, parent.id, 0.7).metrics)
    expect(listCurrentReviews(workspace).filter(({ runId }) => runId === parent.id)).toEqual([])
    expect((await startReview(context, parent.id)).acceptance).toBe(0.7)
  })

  test('a repeated training runs once, and reports the fraction that the split left', async () => {
    const train = () => trainSmokeRun(context, dataset, 'Twice', { steps: 2, trainingFraction: 0.9 })
    const [run, repeated] = await Promise.all([train(), train()])
    expect(repeated.id).toBe(run.id)
    expect(run.experiment?.trainingFraction).toBeCloseTo((run.cost?.counts.train ?? 0) / 1800, 2)
    expect(run.experiment?.trainingFraction).toBeLessThanOrEqual(0.65)
  })

  test('an exported model gives the same answers after import, and can be taught with no test frames', async () => {
    const path = join(context.directory, 'field.wavesift')
    saveOperatingPoint(workspace, parent.id, 0.9)
    await exportModel(context, getRun(workspace, parent.id), path)
    const imported = await importModel(context, path)
    expect(imported).toMatchObject({
      name: 'field',
      classes: KNOWN_CLASSES,
      frameLength: 128,
      acceptance: 0.9,
      experiment: null,
    })
    await expect(startReview(context, imported.id)).rejects.toThrow(InputError)

    const [original, copy] = [
      await startReview(context, parent.id, dataset.id),
      await startReview(context, imported.id, dataset.id),
    ]
    expect(openReview(workspace, copy.id).rejects).toEqual(openReview(workspace, original.id).rejects)
    const child = await teachFromReview(context, { reviewId: copy.id, mode: 'replay', classes: ['Mystery'] })
    expect(getLearning(workspace, child.id)?.mode).toBe('instant')
    expect(readLearningMetrics(child)['newRecall Mystery'].after).toBeGreaterThan(0.5)
    expect(readLearningMetrics(child).acceptedKeepTheirClass.after).toBeGreaterThan(0.9)
    expect(Object.keys(readLearningMetrics(child))).toEqual([
      'acceptedKeepTheirClass',
      'newRecall Mystery',
      'unlabelledRejected',
    ])

    const frames = createFileFrameSource(getFrameFile(workspace, dataset.id))
    const countFramesInFile = () => {
      const bytes = readFileSync(path)
      const probes = range(150).map((index) => 20 * index)
      return probes.filter((frame) => bytes.includes(Buffer.from(frames.read([frame]).buffer, 0, 16))).length
    }
    expect(countFramesInFile()).toBe(0)
    await exportModel(context, child, path)
    expect(countFramesInFile()).toBe(0)
    const request = { modelPath: path, frame: frames.read([0]), acceptance: 0.9 }
    expect((await context.jobs.runInteractive('explain', request)).neighbours).toEqual([])
    await exportModel(context, parent, path, { withSamples: true })
    expect(countFramesInFile()).toBeGreaterThan(50)

    writeFileSync(path, 'not a model')
    await expect(importModel(context, path)).rejects.toThrow(InputError)
  })
})
