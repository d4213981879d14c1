// The sizes of the public files: a 640 MB pickle, and 20 GB of HDF5 and of raw samples.
import { execFileSync } from 'node:child_process'
import { rmSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { range } from '../src-main/common/frames.ts'
import { readSelectedFrames } from '../src-main/formats/datasets/selection.ts'
import { withTemporaryDirectory } from '../src-main/formats/io/temporary.ts'
import { openDataset } from '../src-main/formats/open.ts'
import { CommandLine } from './support/command.ts'
import { SCALE, type Benchmarks } from './support/figures.ts'
import { HDF5_SUBSET, writeHdf5, writePickle, writeRaw } from './support/publicLayouts.ts'

/** A Python with NumPy, to time `pickle.load` on the same file. */
const PYTHON = process.env.WAVESIFT_PYTHON
const PEER =
  'import numpy, pickle, sys, time; file = open(sys.argv[1], "rb"); start = time.perf_counter(); ' +
  'data = pickle.load(file, encoding="latin1"); print(time.perf_counter() - start)'

const getFileMegabytes = (path: string) => statSync(path).size / 1e6
const getElapsedSeconds = (started: number) => (performance.now() - started) / 1000

/** On a workspace that is then removed, since it holds a copy of the file. */
function runCommand(name: string, path: string, ...args: string[]) {
  const cli = new CommandLine(dirname(path))
  const { cost, json } = cli.run([name, path, ...args])
  rmSync(cli.workspace, { recursive: true })
  return { seconds: cost.seconds, megabytes: cost.peakMegabytes, frames: Number(json.frames) }
}

/** Every value decoded, as `pickle.load` does. */
async function measureParseSeconds(path: string): Promise<number> {
  const started = performance.now()
  const reader = await openDataset([path], {
    options: {},
    scratch: dirname(path),
    questions: [],
    report() {},
  })
  readSelectedFrames(reader, range(reader.index.label.length)).forEach(() => undefined)
  return getElapsedSeconds(started)
}

export const benchmarks: Benchmarks = {
  'import.pickle': () =>
    withTemporaryDirectory(async (directory) => {
      const path = join(directory, 'radioml.pkl')
      writePickle(path, Math.ceil(1000 * SCALE))
      const imported = runCommand('import', path, '--name', 'all')
      return {
        fileMegabytes: getFileMegabytes(path),
        ...(PYTHON && {
          pythonLoadSeconds: Number(execFileSync(PYTHON, ['-c', PEER, path], { stdio: 'pipe' })),
        }),
        parseSeconds: await measureParseSeconds(path),
        previewSeconds: runCommand('inspect', path).seconds,
        importSeconds: imported.seconds,
        importPeakMegabytes: imported.megabytes,
      }
    }),

  /** Import and audit at the usual size and at ten times it, which takes 9 GB of disk. */
  'import.growth': () =>
    withTemporaryDirectory(async (directory) => {
      const [usual, tenfold] = [1, 10].map((times) => {
        const path = join(directory, 'radioml.pkl')
        writePickle(path, times * Math.ceil(1000 * SCALE))
        return runCommand('import', path, '--name', 'all')
      })
      return {
        usualFrames: usual.frames,
        usualSeconds: usual.seconds,
        tenfoldSeconds: tenfold.seconds,
        tenfoldPeakMegabytes: tenfold.megabytes,
      }
    }),

  'import.large': () =>
    withTemporaryDirectory(async (directory) => {
      const [hdf5, raw] = [join(directory, 'radioml.hdf5'), join(directory, 'capture.cf32')]
      await writeHdf5(hdf5, Math.ceil(4096 * SCALE))
      writeRaw(raw, 8 * Math.ceil(2.5e9 * SCALE))
      const { classes, snr } = HDF5_SUBSET
      const subset = runCommand(
        'import',
        hdf5,
        '--name',
        'subset',
        '--classes',
        classes.join(),
        '--snr',
        snr.join(':'),
      )
      return {
        hdf5Megabytes: getFileMegabytes(hdf5),
        hdf5PreviewSeconds: runCommand('inspect', hdf5).seconds,
        subsetFrames: subset.frames,
        subsetSeconds: subset.seconds,
        subsetPeakMegabytes: subset.megabytes,
        rawMegabytes: getFileMegabytes(raw),
        rawPreviewSeconds: runCommand('inspect', raw).seconds,
      }
    }),
}
