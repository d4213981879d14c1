import { execFileSync, spawnSync } from 'node:child_process'
import { appendFileSync, closeSync, existsSync, globSync, fsyncSync, openSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { detectBursts } from '../src-main/dsp/detection/detect.ts'
import { generateScene } from '../src-main/dsp/simulation/scene.ts'
import { Spectrogram } from '../src-main/dsp/spectrogram/spectrogram.ts'
import type { SampleSource } from '../src-main/dsp/types.ts'
import { withTemporaryDirectory } from '../src-main/formats/io/temporary.ts'
import { openFiles } from '../src-main/formats/open.ts'
import { matchDetections, createSampleSource, boxesOverlap } from './support/boxes.ts'
import { CommandLine, ROOT } from './support/command.ts'
import { scaleCount, type Benchmarks, type Figures } from './support/figures.ts'
import { NOISE_KINDS, createNoiseSource } from './support/noise.ts'
import { measureMedianSeconds } from './timing.ts'

const ISM_DIRECTORY = join(ROOT, '../shared/data/ism')
const SCENE_SAMPLES = 2 ** 22
/** A Python with SciPy, to time `scipy.signal.spectrogram` on the same samples. */
const PYTHON = process.env.WAVESIFT_PYTHON
/** Prints the median seconds with our window and overlap, then with SciPy's default overlap of an eighth. */
const PEER = `
import numpy, scipy.signal, sys, timeit
samples = numpy.fromfile(sys.argv[1], numpy.complex64)
for overlap in 512, 128:
    run = lambda: scipy.signal.spectrogram(samples, window="hann", nperseg=1024, noverlap=overlap, detrend=False, return_onesided=False)
    print(numpy.median(timeit.repeat(run, number=1, repeat=5)))`

const getPeakRssMegabytes = () => (process.resourceUsage().maxRSS * 1024) / 1e6
const getElapsedSeconds = (started: number) => (performance.now() - started) / 1000
const createFullView = ({ samples }: SampleSource) => ({
  sampleStart: 0,
  sampleCount: samples,
  lower: -0.5,
  upper: 0.5,
  columns: 1600,
  rows: 700,
})

/** A cf32 file that repeats a scene of 13 bursts. */
function withRecording(samples: number, use: (path: string) => Promise<Figures>): Promise<Figures> {
  return withTemporaryDirectory(async (directory) => {
    const path = join(directory, 'scene.cf32')
    const scene = new Uint8Array(generateScene({ samples: SCENE_SAMPLES }).samples.buffer)
    for (let written = 0; written < samples; written += SCENE_SAMPLES) appendFileSync(path, scene)
    const file = openSync(path, 'r+')
    fsyncSync(file)
    closeSync(file)
    return use(path)
  })
}

async function openSource(path: string): Promise<SampleSource> {
  const reader = await openFiles([path], { options: {}, scratch: dirname(path), questions: [], report() {} })
  if (reader.kind !== 'recording') throw new Error(`${path} is not a recording.`)
  return reader
}

function renderCompleteTile(spectrogram: Spectrogram, source: SampleSource): void {
  while (spectrogram.renderTile(createFullView(source)).coverage < 1);
}

/** GNU dd asks the kernel to drop a file from its cache, so that the disk is timed. */
function evictPageCache(path: string): void {
  if (process.platform === 'linux')
    execFileSync('dd', [`if=${path}`, 'iflag=nocache', 'count=0'], { stdio: 'pipe' })
}

export const benchmarks: Benchmarks = {
  'recordings.picture': () =>
    withRecording(scaleCount(1.25e9), async (path) => {
      evictPageCache(path)
      const started = performance.now()
      const source = await openSource(path)
      const spectrogram = new Spectrogram(source)
      const { coverage } = spectrogram.renderTile(createFullView(source))
      const firstSeconds = getElapsedSeconds(started)
      renderCompleteTile(spectrogram, source)
      return {
        fileMegabytes: statSync(path).size / 1e6,
        firstSeconds,
        firstCoverage: coverage,
        completeSeconds: getElapsedSeconds(started),
        peakMegabytes: getPeakRssMegabytes(),
      }
    }),

  /** Both sides start from samples in memory. Ours includes max-hold and decibels. */
  'recordings.spectrogram': () =>
    withRecording(scaleCount(2 ** 25), async (path) => {
      const file = await openSource(path)
      const source = createSampleSource(file.read(0, file.samples))
      const measureRate = (from: SampleSource) =>
        file.samples / measureMedianSeconds(() => renderCompleteTile(new Spectrogram(from), from), 5, 1)
      const figures = { samplesPerSecond: measureRate(source), fromFileSamplesPerSecond: measureRate(file) }
      if (!PYTHON) return figures
      const seconds = execFileSync(PYTHON, ['-c', PEER, path], { encoding: 'utf8' }).trim().split(/\s+/)
      const [scipy, scipyEighthOverlap] = seconds.map((time) => file.samples / Number(time))
      return { ...figures, scipy, timesScipy: figures.samplesPerSecond / scipy, scipyEighthOverlap }
    }),

  /** `classify` on a directory of real captures, from start to exit, beside Debian's rtl_433 if it is installed. */
  'recordings.ism': async (): Promise<Figures> => {
    if (!existsSync(ISM_DIRECTORY)) return {}
    const paths = globSync(join(ISM_DIRECTORY, '*/*.cu8'))
    const samples = paths.reduce((total, path) => total + statSync(path).size / 2, 0)
    const cost = await withTemporaryDirectory(async (directory) =>
      new CommandLine(directory).cost('classify', ISM_DIRECTORY),
    )
    const figures: Figures = { ...cost, files: paths.length, samplesPerSecond: samples / cost.seconds }
    const started = performance.now()
    const peer = spawnSync('rtl_433', ['-F', 'null', ...paths.flatMap((path) => ['-r', path])], {
      stdio: 'ignore',
    })
    const peerRate = samples / ((performance.now() - started) / 1000)
    return peer.status === 0
      ? { ...figures, rtl433: peerRate, timesRtl433: figures.samplesPerSecond / peerRate }
      : figures
  },

  'recordings.scan': () =>
    withRecording(scaleCount(2 ** 27), async (path) => {
      const source = await openSource(path)
      const started = performance.now()
      const boxes = detectBursts(source)
      return {
        samplesPerSecond: source.samples / getElapsedSeconds(started),
        bursts: boxes.length,
        occupancy:
          boxes.reduce((area, box) => area + box.sampleCount * (box.upper - box.lower), 0) / source.samples,
        peakMegabytes: getPeakRssMegabytes(),
      }
    }),

  /** Bursts of 1,000 to 3,000 symbols at 4 to 200 samples per symbol and an Es/N0 of 20 to 35 dB. */
  'recordings.found': async () => {
    const outcomes: ReturnType<typeof matchDetections>[] = []
    let falseAlarms = 0
    for (let seed = 0; seed < scaleCount(50); seed++) {
      const { samples, bursts } = generateScene({ seed: 1000 + seed, bursts: 26 })
      const boxes = detectBursts(createSampleSource(samples))
      outcomes.push(...bursts.map((burst) => matchDetections(burst, boxes)))
      falseAlarms += boxes.filter((box) => !bursts.some((burst) => boxesOverlap(box, burst))).length
    }
    const [found, asOneBox, withCloseEdges] = (['found', 'whole', 'close'] as const).map(
      (key) => outcomes.filter((outcome) => outcome[key]).length / outcomes.length,
    )
    return { bursts: outcomes.length, found, asOneBox, withCloseEdges, strays: falseAlarms }
  },

  /** For each kind of noise, in files of several lengths, since the length sets the resolution. */
  'recordings.falseBursts': async () => {
    const figures: Figures = {}
    for (const kind of NOISE_KINDS) {
      let [samples, boxes] = [0, 0]
      for (let seed = 0; samples < scaleCount(3e8); seed++) {
        const source = createNoiseSource(kind, 2 ** (14 + (seed % 10)), seed)
        samples += source.samples
        boxes += detectBursts(source).length
      }
      figures[`${kind}.samples`] = samples
      figures[`${kind}.per1e8`] = (1e8 * boxes) / samples
    }
    return figures
  },
}
