// The signal inspector in the real window: opening it on a typical burst, and panning over a very long one.
import { closeSync, openSync, writeFileSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { Random } from '../src-main/common/random.ts'
import { median, quantile } from '../src-main/common/statistics.ts'
import { computeTraces } from '../src-main/dsp/demodulation/traces.ts'
import { openFiles } from '../src-main/formats/open.ts'
import { withTemporaryDirectory } from '../src-main/formats/io/temporary.ts'
import { createBurst, createRandomBits, encodeLine, keyChannelBits } from '../tests/demodulation/signals.ts'
import { callFromPage } from '../tests/window/support/calls.ts'
import type { AppDriver } from '../tests/window/support/launch.ts'
import { dropFiles } from '../tests/window/support/steps.ts'
import { scaleCount, type Benchmarks, type Figures } from './support/figures.ts'
import { getPeakMegabytes, withApp } from './support/window.ts'

const LONG_SAMPLES = scaleCount(1e8, 2e6)
const SYMBOL_SAMPLES = 100
const PAN_FRAMES = 180

/** Six repeats of a 64-bit PWM packet, as a remote control sends them: 0.7 s at 250 kS/s. */
function generateRemoteControl() {
  const random = new Random(1)
  const frame = encodeLine(createRandomBits(random, 64), 'PWM') + '0'.repeat(30)
  const signal = keyChannelBits(frame.repeat(6), 'OOK', { period: SYMBOL_SAMPLES })
  const { source, box } = createBurst(random, signal, 8 / SYMBOL_SAMPLES, 0.01)
  return { bytes: Int8Array.from(source.read(0, source.samples), (value) => 80 * value), box }
}

/** The same transmission again and again. */
function writeLongRecording(path: string) {
  const { bytes, box } = generateRemoteControl()
  const file = openSync(path, 'w')
  for (let written = 0; written < 2 * LONG_SAMPLES;) written += writeSync(file, bytes)
  closeSync(file)
  return { ...box, sampleStart: 0, sampleCount: LONG_SAMPLES }
}

const getBurstRows = ({ page }: AppDriver) =>
  page.getByRole('listbox', { name: 'Burst list' }).getByRole('option')

/** From the key press to the frame that shows traces, spectrogram and bits. */
async function measureOpenMs({ page }: AppDriver): Promise<number> {
  await page.evaluate(`void (window.opened = new Promise((resolve) => addEventListener('keydown', ({ timeStamp }) => {
    const check = () => document.querySelector('canvas[aria-busy=false]') && document.querySelector('[data-testid=packet]')
      ? setTimeout(() => resolve(performance.now() - timeStamp)) : requestAnimationFrame(check)
    check()
  }, { capture: true, once: true })))`)
  await page.keyboard.press('i')
  return page.evaluate<number>('window.opened')
}

async function measureOpening(app: AppDriver): Promise<Figures> {
  const path = join(app.directory, 'remote_433.92M_250k.cs8')
  writeFileSync(path, generateRemoteControl().bytes)
  const page = await app.start()
  await dropFiles(page, [path])
  await getBurstRows(app).filter({ hasText: 'OOK' }).first().click()
  await page.getByRole('img', { name: 'Constellation' }).waitFor()
  const times: number[] = []
  for (let round = 0; round < 8; round++) {
    times.push(await measureOpenMs(app))
    await page.keyboard.press('i')
  }
  return { firstOpenMs: times[0], openMs: median(times.slice(1)) }
}

/** Pans by the wheel on every frame. */
async function measurePanning({ page }: AppDriver, name: string): Promise<Figures> {
  const intervals = await page.evaluate<number[]>(`(async () => {
    const canvas = document.querySelector('canvas[aria-busy]')
    const intervals = []
    for (let frame = 0, last = await new Promise(requestAnimationFrame); frame < ${PAN_FRAMES}; frame++) {
      canvas.dispatchEvent(new WheelEvent('wheel', { deltaX: 20, cancelable: true }))
      const now = await new Promise(requestAnimationFrame)
      intervals.push(now - last)
      last = now
    }
    return intervals
  })()`)
  intervals.sort((a, b) => a - b)
  return { [`${name}.frameMs`]: quantile(intervals, 0.5), [`${name}.frameP95Ms`]: quantile(intervals, 0.95) }
}

async function measureLongBurst(app: AppDriver): Promise<Figures> {
  const path = join(app.directory, 'long_433.92M_250k.cs8')
  const box = writeLongRecording(path)
  const page = await app.start()
  await dropFiles(page, [path])
  await page.getByRole('img', { name: 'Spectrogram' }).waitFor()
  for (const { id } of await callFromPage(app, 'jobs.list', {}))
    await callFromPage(app, 'jobs.cancel', { id })
  const [{ number }] = await callFromPage(app, 'bursts.edit', {
    recordingId: 1,
    edits: [{ box, overrides: {}, deleted: false }],
  })
  await getBurstRows(app)
    .filter({ hasText: new RegExp(`^\\s*${number}`) })
    .first()
    .click()
  const openMs = await measureOpenMs(app)
  const zoomedIn = await measurePanning(app, 'zoomedIn')
  for (const key of '0+++') await page.keyboard.press(key)
  return {
    openMs,
    ...zoomedIn,
    ...(await measurePanning(app, 'zoomedOut')),
    peakMegabytes: await getPeakMegabytes(app),
  }
}

/** The engine's share of a pan step, for views of three lengths, and its memory. */
const measureTraces = () =>
  withTemporaryDirectory(async (scratch): Promise<Figures> => {
    const path = join(scratch, 'long_250k.cs8')
    const box = writeLongRecording(path)
    const source = await openFiles([path], { options: {}, scratch, questions: [], report() {} })
    if (source.kind !== 'recording') throw new Error(`${path} is not a recording.`)
    const figures: Figures = {}
    for (const [name, sampleCount] of Object.entries({
      packet: 3e4,
      second: 2.5e5,
      half: LONG_SAMPLES / 2,
    })) {
      const times = Array.from({ length: 40 }, (_, step) => {
        const sampleStart = Math.floor((step * (LONG_SAMPLES - sampleCount)) / 40)
        const started = performance.now()
        computeTraces(source, box, {
          sampleStart,
          sampleCount,
          columns: 1000,
          centre: box.lower,
          smoothing: 20,
          squelch: 0.1,
        })
        return performance.now() - started
      })
      figures[`${name}Ms`] = median(times)
    }
    return { ...figures, peakMegabytes: process.resourceUsage().maxRSS / 1000 }
  })

export const benchmarks: Benchmarks = {
  'inspector.typical': () => withApp(measureOpening),
  'inspector.long': () => withApp(measureLongBurst),
  'inspector.traces': measureTraces,
}
