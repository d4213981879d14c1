import { join, parse } from 'node:path'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { writeFileAtomic } from '../../common/atomicWrite.ts'
import { InputError } from '../../common/errors.ts'
import { serializeError } from '../../common/failures.ts'
import { Random } from '../../common/random.ts'
import { writeFrames } from '../../formats/datasets/writeFrames.ts'
import { assertReplaceable } from '../../formats/export/outputPath.ts'
import { readModel, writeModel } from '../../methods/model/modelFile.ts'
import type { Context } from '../../queries/context.ts'
import { addImportedRun } from '../../store/runs/importRun.ts'
import { getModelPath } from '../../store/runs/runs.ts'

export const MODEL_EXTENSION = 'wavesift'

/** One file with the weights, the input contract, the thresholds and the saved operating point. */
export async function exportModel(
  { workspace, jobs }: Context,
  run: Run,
  path: string,
  { withSamples = false } = {},
): Promise<void> {
  assertReplaceable(path)
  const modelPath = getModelPath(workspace, run)
  const sections = withSamples
    ? {}
    : await jobs.run('computeSampleFreeSections', { modelPath }, { title: `Exporting ${run.name}` })
  const model = readModel(modelPath)
  const info = { ...model.info, acceptance: run.acceptance }
  await writeFileAtomic(path, (partial) => writeModel(partial, { ...model, ...sections, info }))
}

/** Runs the model on a frame of noise first, so that an inconsistent model never becomes a run. */
export function importModel(context: Context, path: string, name = parse(path).name): Promise<Run> {
  return addImportedRun(context, path, name, async (modelPath, model, scratch) => {
    const noise = new Random('trial').normals(2 * model.frameLength)
    const frames = await writeFrames(join(scratch, 'frames'), model.frameLength, [noise])
    await context.jobs
      .run('classify', { modelPath, frames }, { title: `Validating ${name}` })
      .catch((error) => {
        const { kind, message } = serializeError(error)
        throw kind === 'fault' ? new InputError(`${path} is not a valid model. ${message}`) : error
      })
  })
}
