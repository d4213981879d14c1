// A survey of 10,000 captures with eleven packets each, and of a tenth of that, from files on disk to the window's table.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Random } from '../src-main/common/random.ts'
import { median } from '../src-main/common/statistics.ts'
import { encodeCu8, renderCapture } from '../src-main/dsp/simulation/protocols/capture.ts'
import { EXAMPLE_TYPES } from '../src-main/dsp/simulation/protocols/exampleSurvey.ts'
import type { Protocol } from '../src-main/dsp/simulation/protocols/protocol.ts'
import { generateDevice } from '../src-main/dsp/simulation/protocols/transmitter.ts'
import { callFromPage } from '../tests/window/support/calls.ts'
import type { AppDriver } from '../tests/window/support/launch.ts'
import { CommandLine } from './support/command.ts'
import { flattenFigures, scaleCount, type Benchmarks, type Figures } from './support/figures.ts'
import { getPeakMegabytes, withApp } from './support/window.ts'

const CAPTURE_COUNT = scaleCount(10_000, 20)
const BURSTS_PER_CAPTURE = 11
const TYPE_COUNT = 20
const BURSTS_PER_TYPE = 100
const SAMPLE_RATE = 250e3
const ROUND_COUNT = 9

/** Short packets keep the scan to minutes. The types differ in modulation, line code and symbol rate. */
function createProtocol(typeIndex: number): Protocol {
  const { protocol } = EXAMPLE_TYPES[typeIndex % EXAMPLE_TYPES.length]
  return {
    ...protocol,
    unitSeconds: 24e-6 * 1.2 ** Math.floor(typeIndex / EXAMPLE_TYPES.length),
    deviationHz: protocol.deviationHz && 20e3,
    messageFormats: protocol.messageFormats.map((fields) =>
      fields.map((field) => ({ ...field, bits: field.bits.slice(0, 12) })),
    ),
    repeatRange: [1, 1],
  }
}

/** Each capture joins eleven of 2,000 rendered bursts, with the noise around them. */
function writeCaptures(directory: string, captureCount: number): void {
  const random = new Random(1, 'survey benchmark')
  const blocks = Array.from({ length: TYPE_COUNT * BURSTS_PER_TYPE }, (_, index) => {
    const centre = random.uniformRange(-0.25, 0.25)
    const settings = { sampleRate: SAMPLE_RATE, centre, snrDb: 20, amplitude: 0.4, margin: 1500 }
    return encodeCu8(
      renderCapture(generateDevice(createProtocol(index % TYPE_COUNT), random), settings, random).signal,
    )
  })
  mkdirSync(directory)
  for (let index = 0; index < captureCount; index++) {
    const time = new Date(Date.UTC(2026, 0, 1) + 60e3 * index).toISOString().replace(/[-:]|\.\d+/g, '')
    const parts = Array.from(
      { length: BURSTS_PER_CAPTURE },
      () => blocks[Math.floor(random.uniform() * blocks.length)],
    )
    writeFileSync(join(directory, `${time}_433.92M_250k.cu8`), Buffer.concat(parts))
  }
}

async function measureMs(action: () => Promise<unknown>, roundCount = ROUND_COUNT): Promise<number> {
  const times: number[] = []
  for (let round = 0; round < roundCount; round++) {
    const startTime = performance.now()
    await action()
    times.push(performance.now() - startTime)
  }
  return median(times)
}

/** Calls are timed from the page to main and back. */
async function measureWindow(app: AppDriver): Promise<Figures> {
  const page = await app.start({ screen: 'Survey' })
  await page.getByRole('listbox', { name: 'Bursts' }).getByRole('option').first().waitFor()
  const [{ id: surveyId }] = await callFromPage(app, 'surveys.list', {})
  const { signals } = await callFromPage(app, 'surveys.overview', { surveyId })
  const { number } = signals
    .filter(({ status }) => status === 'new')
    .sort((a, b) => b.burstCount - a.burstCount)[0]
  const memberPage = { surveyId, number, onlyDoubtful: false, offset: 0, limit: 48 }
  return {
    tableMs: await measureMs(() => callFromPage(app, 'surveys.overview', { surveyId })),
    membersMs: await measureMs(() => callFromPage(app, 'surveys.members', memberPage)),
    nameLargestGroupMs: await measureMs(
      () => callFromPage(app, 'signals.name', { surveyId, number, name: 'Named' }),
      1,
    ),
    windowPeakMegabytes: await getPeakMegabytes(app),
  }
}

const measureSurvey = (captureCount: number) =>
  withApp(async (app): Promise<Figures> => {
    const directory = join(app.directory, 'captures')
    writeCaptures(directory, captureCount)
    const commandLine = new CommandLine(app.directory, app.workspace)
    const { cost, json } = commandLine.run<{ recordings: { bursts: unknown[] }[]; groups: unknown[] }>([
      'survey',
      directory,
    ])
    return {
      captureCount: json.recordings.length,
      burstCount: json.recordings.reduce((total, { bursts }) => total + bursts.length, 0),
      groupCount: json.groups.length,
      ...cost,
      rescanSeconds: commandLine.cost('survey', directory).seconds,
      ...(await measureWindow(app)),
    }
  })

export const benchmarks: Benchmarks = {
  async survey() {
    const tenth = await measureSurvey(Math.ceil(CAPTURE_COUNT / 10))
    const full = await measureSurvey(CAPTURE_COUNT)
    return { ...flattenFigures({ tenth, full }), timeRatio: full.seconds / tenth.seconds }
  },
}
