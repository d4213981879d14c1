import { readdirSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { ReadOptions } from '../../../src-preload/contract/types/formats.ts'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import type { SignalType } from '../../../src-preload/contract/types/signalTypes.ts'
import { InputError } from '../../common/errors.ts'
import { listCapturePaths } from '../../formats/captureSearch.ts'
import { withTemporaryDirectory } from '../../formats/io/temporary.ts'
import type { Report } from '../../jobs/types.ts'
import { readModelInfo } from '../../methods/model/modelFile.ts'
import { copyModelWithSignalTypes, readSignalTypes } from '../../methods/signalTypes/modelTypes.ts'
import { isClutter } from '../../methods/signalTypes/signature.ts'
import { findCommonBursts, selectExamples } from '../../methods/signalTypes/teaching.ts'
import type { Context } from '../../queries/context.ts'
import { withScratchDirectory } from '../../store/files/storage.ts'
import { addRun, getModelPath } from '../../store/runs/runs.ts'

interface EnrollRequest {
  parent: Run
  directories: { name: string; path: string }[]
  options: ReadOptions
}

export interface Enrollment {
  run: Run
  /** The captures and bursts that became each type's examples. */
  types: { name: string; captureCount: number; examples: { path: string; sampleStart: number }[] }[]
  failures: { path: string; message: string }[]
}

const MAX_LISTED_NAMES = 3

const isDirectory = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory() === true

/** The name and path of each subdirectory that is not hidden. */
export function listTypeDirectories(directory: string) {
  if (!isDirectory(directory)) throw new InputError(`${directory} is not a directory.`)
  const found = readdirSync(directory)
    .sort()
    .map((name) => ({ name, path: resolve(directory, name) }))
    .filter(({ name, path }) => !name.startsWith('.') && isDirectory(path))
  if (found.length > 0) return found
  throw new InputError(
    `${directory} has no subdirectory. Put the captures of each signal type in one, named after the type.`,
  )
}

/** A name that is already taught keeps its examples, and gains the new ones. */
function mergeSignalTypes(types: SignalType[]): SignalType[] {
  return [...Map.groupBy(types, ({ name }) => name)].map(([name, own]) => {
    const examples = own.flatMap((type) => type.examples)
    return {
      name,
      examples: own.length > 1 ? selectExamples(examples).map((index) => examples[index]) : examples,
    }
  })
}

function addChildRun({ workspace, changed }: Context, parent: Run, types: SignalType[]): Promise<Run> {
  return withScratchDirectory(workspace, async (scratch) => {
    const [parentPath, modelPath] = [getModelPath(workspace, parent), join(scratch, 'model')]
    copyModelWithSignalTypes(
      parentPath,
      modelPath,
      mergeSignalTypes([...readSignalTypes(parentPath), ...types]),
    )
    const added =
      types.length > MAX_LISTED_NAMES
        ? `${types.length} signal types`
        : types.map(({ name }) => name).join(', ')
    const model = { ...readModelInfo(modelPath), acceptance: parent.acceptance }
    const run = await addRun(workspace, {
      name: `${parent.name} + ${added}`,
      origin: 'learned',
      parentId: parent.id,
      modelPath,
      model,
    })
    changed('runs')
    return run
  })
}

/** Makes a child of `parent` that also knows one signal type for each directory. A file that fails stops no other. */
export function enrollSignalTypes(context: Context, request: EnrollRequest): Promise<Enrollment> {
  return context.jobs.trackTask((report, signal) => teachDirectories(context, request, report, signal), {
    title: 'Teaching signal types',
  })
}

async function teachDirectories(
  context: Context,
  { parent, directories, options }: EnrollRequest,
  report: Report,
  signal: AbortSignal,
): Promise<Enrollment> {
  const pathsByType = await Promise.all(directories.map(({ path }) => listCapturePaths([path])))
  const captureCount = pathsByType.flat().length
  let scannedCount = 0
  const model = { modelPath: getModelPath(context.workspace, parent), acceptance: parent.acceptance }
  const failures: Enrollment['failures'] = []

  async function scanCapture(path: string) {
    const outcome = await withTemporaryDirectory((scratch) =>
      context.jobs.runPooled(
        'scanCapture',
        { ...model, file: { paths: [path], options, scratch }, answers: {} },
        { signal },
      ),
    )
    report({ stage: 'Scanning the examples', fraction: ++scannedCount / captureCount })
    const bursts = 'scanned' in outcome ? outcome.scanned.bursts : []
    if ('message' in outcome) failures.push({ path, message: outcome.message })
    return { path, bursts, signatures: bursts.map(({ signature }) => signature) }
  }

  async function teachType({ name, path }: (typeof directories)[number], typeIndex: number) {
    const scanned = await Promise.all(pathsByType[typeIndex].map(scanCapture))
    const captures = scanned.filter(({ signatures }) => !signatures.every(isClutter))
    if (captures.length === 0)
      failures.push({
        path,
        message: scanned.length > 0 ? 'No capture in it holds a signal.' : 'It holds no capture.',
      })
    const examples = findCommonBursts(captures.map(({ signatures }) => signatures)).map(
      ({ captureIndex, burstIndex }) => ({
        path: captures[captureIndex].path,
        ...captures[captureIndex].bursts[burstIndex],
      }),
    )
    return { name, captureCount: captures.length, examples }
  }

  const taught = (await Promise.all(directories.map(teachType))).filter(({ examples }) => examples.length > 0)
  failures.sort((a, b) => a.path.localeCompare(b.path))
  if (taught.length === 0)
    throw new InputError(`No signal type could be taught. ${failures[0].path}: ${failures[0].message}`)
  const run = await addChildRun(
    context,
    parent,
    taught.map(({ name, examples }) => ({ name, examples: examples.map(({ signature }) => signature) })),
  )
  const types = taught.map((type) => ({
    ...type,
    examples: type.examples.map(({ path, box }) => ({ path, sampleStart: box.sampleStart })),
  }))
  return { run, types, failures }
}
