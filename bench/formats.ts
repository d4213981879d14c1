// Each file format through the command line: a dataset's import with its audit, and a recording's import.
import { rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { Random } from '../src-main/common/random.ts'
import { splitRows } from '../src-main/common/rows.ts'
import { withTemporaryDirectory } from '../src-main/formats/io/temporary.ts'
import { encodeNpyColumn } from '../src-main/formats/writeNpz.ts'
import * as write from '../tests/formats/writers.ts'
import { CommandLine } from './support/command.ts'
import { flattenFigures, scaleCount, type Benchmarks, type Figures } from './support/figures.ts'

const LENGTH = 200
const CLASSES = ['BPSK', 'QPSK', 'GFSK', 'WBFM']
/** Text holds this share of the frames, since it is three times as large for each. */
const TEXT_SHARE = 0.25

interface Format {
  /** A file's name gives its format. */
  name: string
  /** Returns the bytes, unless it writes them itself. */
  make(path: string): Buffer | string | Promise<Buffer | undefined>
  options?: string[]
}

function createFormats(frames: number): Record<string, Format> {
  const values = new Random('formats').normals(frames * 2 * LENGTH, 0.1)
  const shape = [frames, 2, LENGTH]
  const labels = Int32Array.from({ length: frames }, (_, frame) =>
    Math.floor((frame * CLASSES.length) / frames),
  )
  const classValues = splitRows(values, values.length / CLASSES.length)
  const classShape = [frames / CLASSES.length, 2, LENGTH]
  const arrays = () => ({ 'X.npy': write.encodeNpy('<f4', shape, values), 'y.npy': encodeNpyColumn(labels) })
  const formatLines = (width: number, line: (cells: string, row: number) => string) =>
    splitRows(values.subarray(0, TEXT_SHARE * values.length), width)
      .map((row, index) => line(Array.from(row, (value) => value.toFixed(6)).join(), index))
      .join('\n')
  const columns = ['I', 'Q'].flatMap((part) =>
    Array.from({ length: LENGTH }, (_, index) => `${part}${index}`),
  )
  const doubles = [write.toBuffer(Float64Array.from(values))]
  const matlab = (compress: boolean) => ({
    name: 'data.mat',
    make: () =>
      write.encodeMat([{ name: 'iq', shape: [LENGTH, 2, frames], parts: doubles, type: 'f8' }], { compress }),
    options: ['--layout', 'Lx2xN'],
  })
  const pickled = CLASSES.map((name, index) => ({
    name,
    snr: 0,
    shape: classShape,
    bytes: write.toBuffer(classValues[index]),
  }))
  const members = Object.fromEntries(
    CLASSES.map((name, index) => [`${name}.npy`, write.encodeNpy('<f4', classShape, classValues[index])]),
  )
  const shorts = write.toBuffer(new Int16Array(values.map((value) => 32768 * value)))
  const sigmf = { 'a/a.sigmf-meta': write.encodeSigmfMetadata({}), 'a/a.sigmf-data': write.toBuffer(values) }
  return {
    npz: { name: 'data.npz', make: () => write.encodeZip(arrays()) },
    npzDeflated: { name: 'data.npz', make: () => write.encodeZip(arrays(), true) },
    hdf5: {
      name: 'data.h5',
      make: async (path) =>
        void (await write.writeHdf5(path, {
          X: { shape, dtype: '<f', data: values },
          y: { shape: [frames], dtype: '<i', data: labels },
        })),
    },
    matlab: matlab(false),
    matlabDeflated: matlab(true),
    pickle: { name: 'data.pkl', make: () => write.encodeRadioMlPickle(pickled, write.PICKLED_BYTES.counted) },
    tarGzip: {
      name: 'data.tar.gz',
      make: async () => gzipSync(await write.encodeTar(members), { level: 1 }),
    },
    csvFrames: {
      name: 'data.csv',
      make: () =>
        `label,${columns.join()}\n${formatLines(2 * LENGTH, (cells, row) => `${CLASSES[row % CLASSES.length]},${cells}`)}`,
    },
    sigmf: { name: 'capture.sigmf', make: () => write.encodeTar(sigmf) },
    wav: {
      name: 'capture.wav',
      make: () => write.encodeWav([write.encodeWavFormatChunk(), write.encodeRiffChunk('data', shorts)]),
    },
    raw: { name: 'capture.cs16', make: () => shorts },
    csvSamples: { name: 'capture.csv', make: () => `I,Q\n${formatLines(2, (cells) => cells)}` },
  }
}

const benchmarkImports = (frames: number) => () =>
  withTemporaryDirectory(async (directory) => {
    const costs: Record<string, Figures> = {}
    for (const [format, { name, make, options = [] }] of Object.entries(createFormats(frames))) {
      const path = join(directory, name)
      const content = await make(path)
      if (content) writeFileSync(path, content)
      const cli = new CommandLine(directory)
      costs[format] = {
        fileMegabytes: statSync(path).size / 1e6,
        ...cli.cost('import', path, '--name', 'data', ...options),
      }
      rmSync(cli.workspace, { recursive: true })
    }
    return flattenFigures(costs)
  })

export const benchmarks: Benchmarks = {
  'formats.small': benchmarkImports(400),
  'formats.large': benchmarkImports(CLASSES.length * scaleCount(10_000)),
}
