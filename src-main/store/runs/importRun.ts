import { chmod, copyFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { ModelInfo } from '../../../src-preload/contract/types/methods.ts'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { readModelInfo } from '../../methods/model/modelFile.ts'
import { withScratchDirectory } from '../files/storage.ts'
import type { WriteContext } from '../types.ts'
import { addRun } from './runs.ts'

/** Copies the model file at `path` into the workspace as a run, unless `validate` rejects the copy. */
export function addImportedRun(
  { workspace, changed }: WriteContext,
  path: string,
  name: string,
  validate?: (modelPath: string, model: ModelInfo, scratch: string) => Promise<void>,
): Promise<Run> {
  return withScratchDirectory(workspace, async (scratch) => {
    const model = readModelInfo(path)
    const modelPath = join(scratch, 'model')
    await copyFile(path, modelPath)
    // A copy of a read-only file is read-only too.
    await chmod(modelPath, 0o644)
    await validate?.(modelPath, model, scratch)
    const run = await addRun(workspace, { name, origin: 'imported', modelPath, model })
    changed('runs')
    return run
  })
}
