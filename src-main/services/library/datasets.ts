import { basename } from 'node:path'
import { generatorRequestSchema, type GeneratorRequest } from '../../../src-preload/contract/library.ts'
import type { Selection } from '../../../src-preload/contract/types/formats.ts'
import type { GeneratorSettings } from '../../../src-preload/contract/types/generator.ts'
import type { Dataset } from '../../../src-preload/contract/types/library.ts'
import { InputError } from '../../common/errors.ts'
import { createFileFrameSource } from '../../common/frames.ts'
import { GENERATOR_DEFAULTS } from '../../dsp/simulation/generator.ts'
import { buildClassSnrGrid, findFrameInCell } from '../../formats/datasets/classSnrGrid.ts'
import { summarizeDatasetContent } from '../../formats/datasets/content.ts'
import type { Context } from '../../queries/context.ts'
import type { FileRequest } from '../../queries/library/files.ts'
import { makeDataset } from '../../store/library/createDataset.ts'
import { getFrameFile, readFrameIndex } from '../../store/library/datasets.ts'

const MAX_LISTED_FILES = 12

/** Copies the files' frames into the workspace and audits them. A failure leaves nothing behind. */
export async function importDataset(
  context: Context,
  { name, ...request }: FileRequest & { name: string; selection?: Selection },
): Promise<Dataset> {
  const files = request.paths.slice(0, MAX_LISTED_FILES).map((path) => basename(path))
  const omittedCount = request.paths.length - files.length
  return makeDataset(
    context,
    { name, origin: files.join(', ') + (omittedCount ? ` and ${omittedCount} more` : '') },
    (framesPath, scratch) =>
      context.jobs.run(
        'importFiles',
        { ...request, scratch: request.scratch ?? scratch, framesPath },
        { title: `Importing ${name}` },
      ),
  )
}

export async function generateDataset(context: Context, request: GeneratorRequest): Promise<Dataset> {
  const { success, data, error } = generatorRequestSchema.safeParse(request)
  if (!success) throw new InputError(`${error.issues[0].path.join('.')}: ${error.issues[0].message}`)
  const { name, ...requestedSettings } = data
  const chosen = Object.entries(requestedSettings).filter(([, value]) => value !== undefined)
  const settings: GeneratorSettings = { ...GENERATOR_DEFAULTS, ...Object.fromEntries(chosen) }
  const origin =
    `Generated with seed ${settings.seed}: ${settings.samplesPerSymbol} samples a symbol, roll-off ${settings.rollOff}, ` +
    `${settings.multipath ? 'Rician multipath' : 'no multipath'}, carrier offset up to ${settings.carrierOffset} ` +
    `cycles a sample, clock offset up to ${settings.clockOffsetPpm} ppm`
  return makeDataset(context, { name, origin }, (framesPath) =>
    context.jobs.run('generate', { settings, framesPath }, { title: `Generating ${name}` }),
  )
}

export function describeDataset({ workspace }: Context, id: number) {
  return summarizeDatasetContent(
    readFrameIndex(workspace, id),
    createFileFrameSource(getFrameFile(workspace, id)).read([0]),
  )
}

/** Reads the frame at `indexInCell` among those of one class and SNR. */
export function readCellFrame({ workspace }: Context, id: number, cell: number, indexInCell: number) {
  const cells = buildClassSnrGrid(readFrameIndex(workspace, id))
  if (!(indexInCell < cells.counts[cell]))
    throw new InputError(`The dataset has no frame ${indexInCell} in cell ${cell}.`)
  const frame = findFrameInCell(cells, cell, indexInCell)
  return { frame, values: createFileFrameSource(getFrameFile(workspace, id)).read([frame]) }
}
