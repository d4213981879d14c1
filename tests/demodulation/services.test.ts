import { parse } from 'csv-parse/sync'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { Random } from '../../src-main/common/random.ts'
import { getBurstList } from '../../src-main/queries/bursts/list.ts'
import { buildReport } from '../../src-main/queries/reports/report.ts'
import { analyzeRecording } from '../../src-main/services/bursts/analysis.ts'
import { editBursts } from '../../src-main/services/bursts/edits.ts'
import { exportBursts } from '../../src-main/services/bursts/export.ts'
import { completeScan, scanRecording } from '../../src-main/services/bursts/scanning.ts'
import {
  demodulateStoredBurst,
  setDemodulationOverrides,
} from '../../src-main/services/inspector/inspector.ts'
import { addRecording } from '../../src-main/services/library/recordings.ts'
import { formatHex } from '../../src-preload/shared/bitPatterns.ts'
import { SAMPLE_RATE, saveSigmf } from '../bursts/support.ts'
import { createCliRunner } from '../support/commandLine.ts'
import { createTemporaryContext } from '../support/context.ts'
import { createBurst, createRandomBits, encodeLine, keyChannelBits } from './signals.ts'

const context = createTemporaryContext()
const { workspace, directory } = context
afterAll(context.close)

const PERIOD = 50
const random = new Random(3)
const payload = `0${createRandomBits(random, 126)}1`
const channelBits = encodeLine(payload, 'Manchester')
const { source } = createBurst(random, keyChannelBits(channelBits, 'OOK', { period: PERIOD }), 0.1, 0.05)
const path = saveSigmf(directory, 'remote', source.read(0, source.samples))

test('demodulate gives packets and pulse widths, and takes overrides', () => {
  const { json, run } = createCliRunner(join(directory, 'unused'))
  const [burst] = json('demodulate', path).bursts
  expect(burst).toMatchObject({
    label: 'OOK',
    packets: [{ lineCode: 'Manchester', channelBits, bits: payload }],
  })
  expect(burst.demodulation.pulses.map(({ widthUs }) => Math.round(widthUs / 5))).toEqual([5, 10])
  expect(burst.demodulation.symbolRateHz / (SAMPLE_RATE / PERIOD)).toBeCloseTo(1, 2)
  expect(run('demodulate', path, '--line-code', 'NRZ').stdout).toContain(`{256} ${formatHex(channelBits)}`)
  expect(run('demodulate', path, '--symbol-rate', '-1')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--symbol-rate'),
  })
})

test('overrides outlive a rescan and a resize, reach every export, and can be undone', async () => {
  const { id: recordingId } = await addRecording(context, { name: 'remote', paths: [path] })
  await completeScan(context, recordingId)
  const [{ number, box }] = getBurstList(workspace, recordingId).bursts
  const reference = { recordingId, number }
  const getBits = async () =>
    (await demodulateStoredBurst(context, { ...reference, segment: 0 })).packets[0].bits
  const previous = setDemodulationOverrides(context, { ...reference, overrides: { lineCode: 'NRZ' } })
  await scanRecording(context, recordingId, 'low')
  editBursts(context, recordingId, [
    { number, box: { ...box, sampleCount: box.sampleCount + 100 }, overrides: {}, deleted: false },
  ])
  expect(await getBits()).toBe(channelBits)

  const analysis = await analyzeRecording(context, recordingId)
  const [csvPath, sigmfPath] = ['out.csv', 'out.sigmf-meta'].map((name) => join(directory, name))
  for (const outputPath of [csvPath, sigmfPath]) await exportBursts(context, analysis, outputPath)
  expect(parse(readFileSync(csvPath), { columns: true, bom: true })[0]).toMatchObject({
    line_code: 'NRZ',
    bits: `0b${channelBits}`,
  })
  expect(JSON.parse(readFileSync(sigmfPath, 'utf8')).annotations[0]).toMatchObject({
    'wavesift:line_code': 'NRZ',
    'wavesift:packet_count': 1,
  })

  setDemodulationOverrides(context, { ...reference, overrides: previous })
  expect(await getBits()).toBe(payload)
  const { document } = await buildReport(context, {
    runIds: [],
    recordingIds: [recordingId],
    title: 'Report',
    analyst: 'A',
    notes: '',
  })
  expect(JSON.stringify(document).replaceAll(' ', '')).toContain(formatHex(payload))
})
