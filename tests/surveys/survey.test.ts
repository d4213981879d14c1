// One workspace for the whole file: each test depends on the state that the previous ones leave.
import * as fc from 'fast-check'
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { CancelledError, QuitError } from '../../src-main/common/failures.ts'
import { listLibraryTypes } from '../../src-main/queries/surveys/library.ts'
import { explainMember, listMembers } from '../../src-main/queries/surveys/members.ts'
import { getSurveyOverview, listDifferences } from '../../src-main/queries/surveys/overview.ts'
import { writeSurveyReport } from '../../src-main/queries/surveys/report.ts'
import { editBursts } from '../../src-main/services/bursts/edits.ts'
import { resolveDefaultRun } from '../../src-main/services/bursts/starterRun.ts'
import { importLibraryFile, writeLibraryFile } from '../../src-main/services/surveys/libraryFile.ts'
import { refreshSurvey } from '../../src-main/services/surveys/refresh.ts'
import { scanSurvey } from '../../src-main/services/surveys/scanning.ts'
import * as edits from '../../src-main/services/surveys/signalEdits.ts'
import * as sources from '../../src-main/services/surveys/sources.ts'
import * as typeEdits from '../../src-main/services/surveys/typeEdits.ts'
import { listBursts } from '../../src-main/store/bursts/bursts.ts'
import { listRecordings } from '../../src-main/store/library/recordings.ts'
import { listCaptures } from '../../src-main/store/surveys/captures.ts'
import { listSignalLog } from '../../src-main/store/surveys/signalLog.ts'
import { listSignals } from '../../src-main/store/surveys/signals.ts'
import { createTemporaryContext } from '../support/context.ts'
import { writeExampleDays } from './support.ts'

const context = createTemporaryContext()
const { workspace, directory, jobs } = context
const captures = writeExampleDays(directory)
const typeNames = new Map(captures.map(({ fileName, typeName }) => [fileName, typeName]))
const scanSpy = vi.spyOn(jobs, 'runPooled')
let [firstId, secondId] = [0, 0]

/** Returns the number of captures that were scanned. */
async function scanChanges(surveyId: number): Promise<number> {
  scanSpy.mockClear()
  await sources.queueSourceChanges(context, surveyId)
  await scanSurvey(context, surveyId, await resolveDefaultRun(context))
  return scanSpy.mock.calls.length
}

const getSignals = (surveyId: number) =>
  getSurveyOverview(workspace, surveyId).signals.filter(({ status }) => status !== 'clutter')
const getMembers = ({ surveyId, number }: { surveyId: number; number: number }) =>
  listMembers(workspace, { surveyId, number, onlyDoubtful: false, offset: 0, limit: 500 }).members
const findSignal = (surveyId: number, name: string) =>
  getSignals(surveyId).find((signal) => signal.name === name)

/** Each signal's name with the ids of its bursts. Untaught groups are told apart by their bursts alone. */
async function readPartition(surveyId: number): Promise<string[]> {
  await refreshSurvey(context, surveyId)
  return getSurveyOverview(workspace, surveyId)
    .signals.filter(({ change }) => change !== 'gone')
    .map(
      (signal) =>
        `${signal.status === 'new' ? '' : signal.name}: ${getMembers(signal)
          .map(({ id }) => id)
          .sort()}`,
    )
    .sort()
}

beforeAll(async () => {
  firstId = sources.createSurvey(context, [join(directory, 'day 1')], {})
  await scanChanges(firstId)
})
afterAll(() => context.close())

test('untaught captures group by transmitter type, with times from their names', () => {
  const signals = getSignals(firstId)
  const types = signals.map((signal) => [
    ...new Set(getMembers(signal).map(({ captureName }) => typeNames.get(captureName))),
  ])
  expect(types.sort()).toEqual([['Gate remote'], ['Tyre sensor'], ['Weather sensor']])
  expect(signals).toMatchObject(Array(3).fill({ status: 'new', captureCount: 3, isRadioFrequency: true }))
  expect(signals.map(({ firstSeen }) => new Date(firstSeen).toISOString().slice(0, 10))).toEqual(
    Array(3).fill('2026-05-11'),
  )
  expect(listRecordings(workspace)).toEqual([])
})

test('a cancelled scan keeps its results, and resumes with the rest', async () => {
  secondId = sources.createSurvey(context, [join(directory, 'day 2')], { baselineId: firstId })
  await sources.queueSourceChanges(context, secondId)
  const countStates = () => getSurveyOverview(workspace, secondId).captureCounts
  const runScan = async (error: Error) => {
    const before = countStates().scanned
    const changed = () =>
      countStates().scanned > before && jobs.list().forEach(({ id }) => jobs.cancel(id, error))
    await expect(
      scanSurvey({ ...context, changed }, secondId, await resolveDefaultRun(context), { isLive: true }),
    ).rejects.toBe(error)
    return workspace.db.prepare('SELECT scan_owner FROM surveys WHERE id = ?').pluck().get(secondId)
  }
  expect(await runScan(new QuitError())).toBe(workspace.session.id)
  expect(await runScan(new CancelledError())).toBeNull()
  const { pending, scanned } = countStates()
  expect(Math.min(pending, scanned)).toBeGreaterThan(0)
  expect(await scanChanges(secondId)).toBe(pending)
  expect(await scanChanges(secondId)).toBe(0)
})

test('untaught groups are compared with those of the baseline', () => {
  const changes = getSignals(secondId).map((signal) => [
    typeNames.get(getMembers(signal)[0].captureName),
    signal.change,
  ])
  expect(changes.sort()).toEqual([
    ['Gate remote', 'same'],
    ['Tyre sensor', 'same'],
    ['Utility meter', 'appeared'],
    ['Weather sensor', 'same'],
  ])
  const [signal] = listSignals(workspace, firstId)
  const before = { ...signal, frequencyHz: 433.92e6, symbolRateHz: 4000 }
  expect(listDifferences(before, { ...before, frequencyHz: 433.93e6, symbolRateHz: 4100 })).toEqual([])
  expect(listDifferences(before, { ...before, frequencyHz: 434.42e6, symbolRateHz: 4800 })).toEqual([
    'Frequency: 433.920 MHz → 434.420 MHz',
    'Symbol rate: 4 kBd → 4.8 kBd',
  ])
})

test('naming a group teaches it to other surveys, and a match is explained', async () => {
  for (const signal of getSignals(firstId))
    await edits.nameSignal(context, { ...signal, name: typeNames.get(getMembers(signal)[0].captureName) })
  await refreshSurvey(context, secondId)
  const [untaught, ...known] = getSignals(secondId)
  expect(untaught).toMatchObject({ status: 'new', change: 'appeared', captureCount: 3 })
  expect(known).toMatchObject(Array(3).fill({ status: 'known', captureCount: 3 }))
  for (const signal of known)
    for (const { captureName } of getMembers(signal)) expect(typeNames.get(captureName)).toBe(signal.name)
  const { examples, parameters } = explainMember(workspace, {
    ...known[0],
    burstId: getMembers(known[0])[0].id,
  })
  expect(examples.map(({ burst }) => typeNames.get(burst.captureName))).toEqual(Array(3).fill(known[0].name))
  expect(parameters.filter(({ agrees }) => agrees).length).toBeGreaterThan(parameters.length / 2)
  await expect(edits.nameSignal(context, { ...untaught, name: 'clutter' })).rejects.toThrow('is reserved')
  await expect(edits.nameSignal(context, { ...known[0], name: known[1].name })).rejects.toThrow('use Merge')
})

test('a moved member stays out, and takes no other member with it', async () => {
  const [group] = getSignals(secondId)
  const [moved, ...others] = getMembers(group).map(({ id }) => id)
  edits.moveMembers(context, { ...group, burstIds: [moved], destination: 'newGroup' })
  expect(getMembers(group).map(({ id }) => id)).toEqual(others)
  expect(await readPartition(secondId)).toEqual(expect.arrayContaining([`: ${moved}`, `: ${others.sort()}`]))
  typeEdits.stepHistory(context, 'undo')
})

test('any sequence of edits keeps every burst in one signal, and undo and redo retrace it', async () => {
  const initial = await readPartition(secondId)
  const listIds = (partition: string[]) => partition.flatMap((line) => line.split(': ')[1].split(',')).sort()
  const editSchema = fc.tuple(
    fc.constantFrom('name', 'merge', 'hide', 'split', 'confirm', 'move', 'out', 'delete'),
    fc.nat(),
    fc.nat(),
  )
  await fc.assert(
    fc.asyncProperty(fc.array(editSchema, { minLength: 3, maxLength: 6 }), async (steps) => {
      const states = [initial]
      for (const [kind, first, second] of steps) {
        const signals = getSignals(secondId).filter(({ change }) => change !== 'gone')
        const [signal, other] = [signals[first % signals.length], signals[second % signals.length]]
        if (!signal) break
        const member = { ...signal, burstIds: [getMembers(signal)[0].id] }
        const entryCount = listSignalLog(workspace).length
        const actions = {
          name: () => edits.nameSignal(context, { ...signal, name: `Type ${second % 2}` }),
          merge: () => edits.mergeSignals(context, { ...signal, targetNumber: other.number }),
          hide: () => edits.mergeSignals(context, { ...signal, targetNumber: 0 }),
          split: () => edits.splitSignal(context, signal),
          confirm: () => edits.moveMembers(context, { ...member, destination: 'own' }),
          move: () => edits.moveMembers(context, { ...member, destination: { number: other.number } }),
          out: () => edits.moveMembers(context, { ...member, destination: 'newGroup' }),
          delete: () => signal.status === 'known' && typeEdits.deleteType(context, { typeId: signal.typeId }),
        }
        await Promise.try(actions[kind] as () => unknown).catch((error) =>
          expect(error.message).toMatch(/itself|two parts|use Merge/),
        )
        if (listSignalLog(workspace).length > entryCount) states.push(await readPartition(secondId))
        expect(listIds(states.at(-1))).toEqual(listIds(initial))
      }
      const retrace = async (action: 'undo' | 'redo', expectedStates: string[][]) => {
        for (const expected of expectedStates.slice(1)) {
          typeEdits.stepHistory(context, action)
          expect(await readPartition(secondId)).toEqual(expected)
        }
      }
      await retrace('undo', states.toReversed())
      await retrace('redo', states)
      await retrace('undo', states.toReversed())
    }),
    { seed: 15, numRuns: 12 },
  )
})

test('types merge with their notes, and split apart again', async () => {
  const [gate, , weather] = listLibraryTypes(workspace)
  typeEdits.annotateType(context, { typeId: gate.id, notes: '=North gate' })
  typeEdits.mergeTypes(context, { typeId: gate.id, targetId: weather.id })
  await refreshSurvey(context, secondId)
  expect(findSignal(secondId, 'Weather sensor')).toMatchObject({ captureCount: 6, notes: '=North gate' })
  typeEdits.splitType(context, { typeId: weather.id })
  await refreshSurvey(context, secondId)
  expect(
    ['Weather sensor', 'Weather sensor 2'].map((name) => findSignal(secondId, name).captureCount),
  ).toEqual([3, 3])
  typeEdits.stepHistory(context, 'undo')
  typeEdits.stepHistory(context, 'undo')
})

test('a library file carries types to another workspace, and a damaged one changes nothing', async () => {
  const path = join(directory, 'types.wavesift-signals')
  await writeLibraryFile(workspace, path)
  const other = createTemporaryContext()
  const listTypes = (own: typeof workspace) =>
    listLibraryTypes(own).map(({ name, notes, parameters, examples }) => [
      name,
      notes,
      parameters,
      examples.length,
    ])
  expect(await importLibraryFile(other, path)).toMatch(/^Import 3 new types/)
  expect(await importLibraryFile(other, path)).toMatch(/^Import 0 new types and 0 examples/)
  for (const damage of [
    (text: string) => text.slice(0, -20),
    (text: string) => text.replace(/"signature": ".*"/, '"signature": "AAAA"'),
  ]) {
    writeFileSync(`${path}.damaged`, damage(readFileSync(path, 'utf8')))
    await expect(importLibraryFile(other, `${path}.damaged`)).rejects.toThrow('is not a signal library')
  }
  expect(listTypes(other.workspace)).toEqual(listTypes(workspace))
  other.close()
})

test('the report lists signals, notes, hashes and the log, and keeps formulas as text', async () => {
  await refreshSurvey(context, secondId)
  const readReport = async (format: string) => {
    await writeSurveyReport(context, secondId, join(directory, `report.${format}`), () => Promise.reject())
    return readFileSync(join(directory, `report.${format}`), 'utf8')
  }
  const json = JSON.parse(await readReport('json'))
  expect(json).toMatchObject({ baseline: 'day 1', gone: [], library: { typeCount: 3 } })
  expect(json.captures).toHaveLength(12)
  const csv = await readReport('csv')
  expect(csv.trim().split('\n')).toHaveLength(5)
  expect(csv).toContain(",'=North gate")
  const html = await readReport('html')
  expect(html.match(/<section class="halfPage">/g)).toHaveLength(4)
  for (const text of [
    'Gate remote: =North gate',
    'Appeared: Group',
    json.captures[0].sha256,
    json.models[0].sha256,
  ])
    expect(html).toContain(text)
})

test('like files share one question, and an unreadable file stops no other', async () => {
  const day = join(directory, 'day 1')
  for (const index of [0, 1]) copyFileSync(captures[index].path, join(day, `unstated ${index}.bin`))
  writeFileSync(join(day, 'truncated.wav'), 'RIFF\0\0\0\0WAVE')
  await scanChanges(firstId)
  expect(getSurveyOverview(workspace, firstId)).toMatchObject({
    captureCounts: { scanned: 9, failed: 1, ambiguous: 2 },
    questions: [{ option: 'datatype', extension: '.bin', captureCount: 2 }],
  })
  for (const [option, value] of [
    ['datatype', 'cu8'],
    ['rate', 250e3],
  ] as const) {
    sources.answerQuestion(context, { surveyId: firstId, extension: '.bin', option, value })
    await scanChanges(firstId)
  }
  expect(getSurveyOverview(workspace, firstId).questions).toEqual([])
  expect(findSignal(firstId, captures[0].typeName).captureCount).toBe(5)
})

test('a label follows an edited box, but not a file that now holds another signal', async () => {
  const [member] = getMembers(findSignal(firstId, 'Gate remote'))
  const { box } = listBursts(workspace, member.recordingId).find(({ number }) => number === member.number)
  editBursts(context, member.recordingId, [
    {
      number: member.number,
      box: { ...box, sampleCount: box.sampleCount - 100 },
      overrides: {},
      deleted: false,
    },
  ])
  await refreshSurvey(context, firstId)
  const edited = getMembers(findSignal(firstId, 'Gate remote')).find(
    ({ recordingId }) => recordingId === member.recordingId,
  )
  expect(edited?.durationSeconds).toBeCloseTo((box.sampleCount - 100) / 250e3, 9)

  const { path } = listCaptures(workspace, firstId).captures.find(
    ({ recordingId }) => recordingId === member.recordingId,
  )
  copyFileSync(captures.find(({ typeName }) => typeName === 'Tyre sensor').path, path)
  await scanChanges(firstId)
  expect(['Gate remote', 'Tyre sensor'].map((name) => findSignal(firstId, name).captureCount)).toEqual([2, 4])
})

test('the library outlives the survey that taught it', async () => {
  await sources.deleteSurvey(context, firstId)
  await refreshSurvey(context, secondId)
  expect(getSignals(secondId).map(({ status, change }) => [status, change])).toEqual([
    ['new', null],
    ...Array(3).fill(['known', null]),
  ])
  expect(workspace.db.pragma('foreign_key_check')).toEqual([])
})
