import { basename, join } from 'node:path'
import pLimit from 'p-limit'
import type { Sensitivity } from '../../../src-preload/contract/types/bursts.ts'
import type { ReadOptions } from '../../../src-preload/contract/types/formats.ts'
import { InputError } from '../../common/errors.ts'
import { CancelledError, serializeError } from '../../common/failures.ts'
import { listCapturePaths } from '../../formats/captureSearch.ts'
import { withTemporaryDirectory } from '../../formats/io/temporary.ts'
import { POOL_SIZE } from '../../jobs/enginePool.ts'
import { readSignalTypes } from '../../methods/signalTypes/modelTypes.ts'
import type { RecordingAnalysis } from '../../queries/bursts/analysis.ts'
import { matchSignalTypes } from '../../queries/bursts/signalTypes.ts'
import type { Context } from '../../queries/context.ts'
import type { ModelReference } from '../../queries/runs/starter.ts'
import { rm } from 'node:fs/promises'

export type FileOutcome = { path: string } & ({ analysis: RecordingAnalysis } | { message: string })

/** Classifies the recordings among `paths` on every core. A file that fails does not stop the others. */
export async function analyzeFiles(
  context: Context,
  { paths, options }: { paths: string[]; options: ReadOptions },
  model: ModelReference,
  sensitivity: Sensitivity = 'normal',
): Promise<FileOutcome[]> {
  const capturePaths = await listCapturePaths(paths)
  if (capturePaths.length === 0) throw new InputError(`No recording was found in ${paths.join(', ')}.`)
  const { modelPath, acceptance } = model
  const hasSignalTypes = readSignalTypes(modelPath).length > 0
  async function analyzePath(path: string, scratch: string, signal: AbortSignal): Promise<FileOutcome> {
    const file = { paths: [path], options, scratch }
    try {
      const input = { file, modelPath, acceptance, sensitivity }
      const analysis = {
        name: basename(path),
        file,
        model,
        ...(await context.jobs.runPooled('classifyRecording', input, { signal })),
      }
      return { path, analysis: hasSignalTypes ? await matchSignalTypes(context, analysis) : analysis }
    } catch (error) {
      if (error instanceof CancelledError) throw error
      return { path, message: serializeError(error).message }
    } finally {
      await rm(scratch, { recursive: true, force: true })
    }
  }
  return withTemporaryDirectory((directory) =>
    context.jobs.trackTask(
      (report, signal) => {
        let doneCount = 0
        return pLimit(2 * POOL_SIZE).map(capturePaths, async (path, index) => {
          const outcome = await analyzePath(path, join(directory, String(index)), signal)
          report({ stage: 'Classifying bursts', fraction: ++doneCount / capturePaths.length })
          return outcome
        })
      },
      { title: `Classifying ${capturePaths.length} recording(s)` },
    ),
  )
}
