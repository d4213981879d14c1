// Large files in the layouts of the public datasets.
import h5, { dtype_to_metadata } from 'h5wasm/node'
import { closeSync, openSync, truncateSync, writeFileSync, writeSync } from 'node:fs'
import { Random } from '../../src-main/common/random.ts'
import { GENERATOR_CLASSES } from '../../src-main/dsp/simulation/generator.ts'
import { toBuffer, encodePickleEntry } from '../../tests/formats/writers.ts'

/** As RML2016.10a: Python 2's protocol 0, 11 classes at 20 SNRs. At 1,000 frames a key it has about 640 MB. */
export function writePickle(path: string, framesPerKey: number): void {
  const random = new Random('pickle')
  const file = openSync(path, 'w')
  writeSync(file, '(dp1\n')
  for (const name of GENERATOR_CLASSES.slice(0, 11)) {
    for (let snr = -20; snr < 20; snr += 2) {
      const bytes = toBuffer(random.normals(framesPerKey * 256, 0.006))
      writeSync(file, encodePickleEntry({ name, snr, shape: [framesPerKey, 2, 128], bytes }))
    }
  }
  writeSync(file, '.')
  closeSync(file)
}

export const HDF5_SUBSET = { classes: ['QPSK', '16QAM'], snr: [10, 12] }

/**
 * As RadioML 2018: contiguous, 24 classes at 26 SNRs, 21 GB at 4,096 frames a block. Labels and SNRs are
 * all there. Of the frames, only HDF5_SUBSET and the last block are; the rest, which nothing reads in bulk, is sparse.
 */
export async function writeHdf5(path: string, framesPerBlock: number): Promise<void> {
  const library = await h5.ready
  library.activate_throwing_error_handler()
  const random = new Random('hdf5')
  const count = 24 * 26 * framesPerBlock
  const file = new h5.File(path, 'w')
  const createDataset = (name: string, dtype: string, lengths: number[]) => {
    const shape = lengths.map(BigInt)
    const layout = {
      shape,
      maxshape: shape,
      chunks: null,
      compression: 0,
      compression_opts: [],
      track_order: false,
    }
    try {
      library.create_dataset(file.file_id, name, 0n, { ...dtype_to_metadata(dtype), ...layout })
    } catch {
      // The library only creates a contiguous dataset with all of its values. Given none, it fails once the dataset is made.
    }
    return new h5.Dataset(file.file_id, name)
  }
  const [X, Y, Z] = [
    createDataset('/X', '<f', [count, 1024, 2]),
    createDataset('/Y', '<q', [count, 24]),
    createDataset('/Z', '<q', [count, 1]),
  ]
  for (let label = 0, start = 0; label < 24; label++) {
    const oneHot = new BigInt64Array(24 * framesPerBlock).map((_, index) => BigInt(index % 24 === label))
    for (let snr = -20; snr <= 30; snr += 2, start += framesPerBlock) {
      const rows: [number, number][] = [[start, start + framesPerBlock]]
      const isInSubset =
        (label === 4 || label === 12) && snr >= HDF5_SUBSET.snr[0] && snr <= HDF5_SUBSET.snr[1]
      if (isInSubset || start + framesPerBlock === count)
        X.write_slice(rows, random.normals(2048 * framesPerBlock))
      Y.write_slice(rows, oneHot)
      Z.write_slice(rows, new BigInt64Array(framesPerBlock).fill(BigInt(snr)))
    }
  }
  file.flush()
  file.close()
}

/** A sparse file after the first megabyte. A preview reads 256 short segments regardless of their content. */
export function writeRaw(path: string, bytes: number): void {
  writeFileSync(path, toBuffer(new Random('raw').normals(2 ** 18)))
  truncateSync(path, bytes)
}
