import { join } from 'node:path'
import type { Dataset } from '../../../src-preload/contract/types/library.ts'
import type { ImportedDataset } from '../../formats/importFiles.ts'
import type { WriteContext } from '../types.ts'
import { withScratchDirectory } from '../files/storage.ts'
import { addDataset } from './datasets.ts'
import { assertNameAvailable } from './names.ts'

export function makeDataset(
  { workspace, changed }: WriteContext,
  { name, origin }: Pick<Dataset, 'name' | 'origin'>,
  writeDatasetFrames: (framesPath: string, scratch: string) => Promise<ImportedDataset>,
): Promise<Dataset> {
  assertNameAvailable(workspace, 'datasets', name)
  return withScratchDirectory(workspace, async (scratch) => {
    const { frames, index, findings } = await writeDatasetFrames(join(scratch, 'frames'), scratch)
    const dataset = await addDataset(workspace, name, frames, index, { origin, findings })
    changed('datasets')
    return dataset
  })
}
