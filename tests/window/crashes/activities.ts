// Five kinds of work that go on until they are killed, and the record of what the app confirmed.
import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { extname, join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { createMemoryFrameSource, range } from '../../../src-main/common/frames.ts'
import { Random } from '../../../src-main/common/random.ts'
import { writeNpz } from '../../../src-main/formats/writeNpz.ts'
import { callFromPage } from '../support/calls.ts'
import { expect } from '../support/fixture.ts'
import type { AppDriver } from '../support/launch.ts'

export const IMPORTED_FRAMES = 600

export interface Activity {
  /** How long after its start a kill may fall: about one attempt with an engine that has yet to start. */
  spanMs: number
  attempt(isOver: () => boolean): Promise<unknown>
  /** Where its writing shows, if not in scratch space. */
  writesTo?: string
}

export function createActivities(app: AppDriver) {
  const confirmed = {
    datasets: [] as string[],
    labels: [] as string[],
    runs: [] as number[],
    trainings: [] as number[],
  }
  const exportDirectory = join(app.directory, 'exports')
  mkdirSync(exportDirectory)
  let serial = 0

  async function importFrames() {
    const [name, path] = [`import ${++serial}`, join(app.directory, 'frames.npz')]
    const frames = createMemoryFrameSource(new Random(serial).normals(IMPORTED_FRAMES * 2 * 64), 64)
    const labels = Array.from(range(IMPORTED_FRAMES), (frame) => 'AB'[frame % 2])
    await writeNpz(path, frames, range(IMPORTED_FRAMES), { labels })
    await app.stubOpenDialog(path)
    const [{ token }] = await callFromPage(app, 'library.pick', { folder: false })
    await callFromPage(app, 'library.import', { files: [token], options: {}, selection: {}, name })
    confirmed.datasets.push(name)
  }

  /** Follows the training that an earlier kill cut short, or else a new one. */
  async function train(isOver: () => boolean) {
    let id = (await callFromPage(app, 'trainings.list', {})).at(0)?.id
    if (!id) {
      const { experiment, recipe }: any = (await callFromPage(app, 'runs.list', {})).find(
        (run) => run.id === 1,
      )
      id = await callFromPage(app, 'trainings.start', {
        experiment: { ...experiment, seed: 100 + ++serial },
        recipe,
      })
      confirmed.trainings.push(id)
    }
    while (!isOver()) {
      const { state, failure } = await callFromPage(app, 'trainings.get', { id })
      if (state === 'finished') return
      // The app retries twice, and then leaves it to the user.
      if (failure?.startsWith('The engine stopped')) await callFromPage(app, 'trainings.resume', { id })
      else expect([state, failure]).toEqual(['queued', null])
      await setTimeout(100)
    }
  }

  async function label() {
    const note = `note ${++serial}`
    const frames = Int32Array.of(serial % 360)
    await callFromPage(app, 'labels.set', {
      datasetId: 1,
      frames,
      label: { kind: 'class', name: `C${serial % 5}` },
      note,
      keepExisting: false,
    })
    confirmed.labels.push(note)
  }

  async function browseAndLabel(isOver: () => boolean) {
    const similar = callFromPage(app, 'review.frames', { reviewId: 1, group: { of: 'similar', frame: 0 } })
    const labelling = async () => {
      for (let count = 0; count < 20 && !isOver(); count++) await label()
    }
    for (const result of await Promise.allSettled([similar, labelling()]))
      if (result.status === 'rejected') throw result.reason
  }

  /** Under a new name each time, so that each child is a new file. */
  async function learn() {
    const [from, to] = [
      (await callFromPage(app, 'labels.log', { datasetId: 2 })).findLast(({ to }) => to?.name)?.to?.name,
      `New ${++serial}`,
    ]
    await callFromPage(app, 'labels.rename', { datasetId: 2, from: from as string, to })
    confirmed.runs.push(
      await callFromPage(app, 'learning.teach', { reviewId: 1, mode: 'instant', classes: [to] }),
    )
  }

  const exporters = {
    npz: () => callFromPage(app, 'labels.export', { datasetId: 2, format: 'npz' }),
    csv: () => callFromPage(app, 'labels.export', { datasetId: 2, format: 'csv' }),
    wavesift: () => callFromPage(app, 'models.export', { runId: 2 }),
    html: () =>
      callFromPage(app, 'reports.export', { runIds: [1], title: 'Report', notes: '', format: 'html' }),
  }
  const expectedSizes = new Map<string, number>()

  async function exportNext() {
    const [extension, save] = Object.entries(exporters)[++serial % 4]
    const path = join(exportDirectory, `${serial}.${extension}`)
    await app.stubSaveDialog(path)
    await save()
    expectedSizes.set(`.${extension}`, statSync(path).size)
  }

  /** Ends with one uninterrupted export per format, which also removes the temporary files of interrupted exports. */
  async function expectCompleteExports() {
    for (let count = 0; count < 4; count++) await exportNext()
    for (const name of readdirSync(exportDirectory)) {
      const bytes = readFileSync(join(exportDirectory, name))
      if (extname(name) === '.html') expect(bytes.toString().trimEnd(), name).toMatch(/<\/html>$/)
      else expect(bytes.length, name).toBe(expectedSizes.get(extname(name)))
    }
  }

  const activities = {
    import: { spanMs: 700, attempt: importFrames },
    training: { spanMs: 2500, attempt: train },
    labelling: { spanMs: 400, attempt: browseAndLabel, writesTo: app.workspace },
    learning: { spanMs: 1800, attempt: learn },
    export: { spanMs: 700, attempt: exportNext, writesTo: exportDirectory },
  } satisfies Record<string, Activity>
  return { activities, confirmed, label, expectWholeExports: expectCompleteExports }
}
