// The signal library as one JSON file. It holds signatures and the names of their captures, and no samples.
import { readFile, stat } from 'node:fs/promises'
import { basename } from 'node:path'
import { z } from 'zod'
import { displayNameSchema } from '../../../src-preload/contract/define.ts'
import { signalNotesSchema } from '../../../src-preload/contract/surveys.ts'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { formatCountedNoun } from '../../../src-preload/shared/signalText.ts'
import { InputError } from '../../common/errors.ts'
import { readSignalTypes } from '../../methods/signalTypes/modelTypes.ts'
import { parseSignature } from '../../methods/signalTypes/signature.ts'
import { writeExport } from '../../queries/documents/write.ts'
import { exportLibrary, LIBRARY_FORMAT } from '../../queries/surveys/library.ts'
import { getModelPath } from '../../store/runs/runs.ts'
import { findTypeByName, hasRunTypes, listLabels } from '../../store/surveys/signalTypes.ts'
import type { Workspace, WriteContext } from '../../store/types.ts'
import { applyEdit, assertValidTypeName } from './typeEdits.ts'

export const LIBRARY_EXTENSION = 'wavesift-signals'
const MAX_FILE_BYTES = 64 * 2 ** 20

const librarySchema = z.object({
  format: z.literal(LIBRARY_FORMAT),
  types: z.array(
    z.object({
      name: displayNameSchema,
      notes: z.string().max(10 * (signalNotesSchema.maxLength ?? 0)),
      examples: z.array(z.object({ origin: z.string().max(500), signature: z.base64() })).max(1000),
    }),
  ),
})

export const writeLibraryFile = (workspace: Workspace, path: string) =>
  writeExport(path, `${JSON.stringify(exportLibrary(workspace), null, 2)}\n`)

async function readLibraryFile(path: string) {
  const { size } = await stat(path)
  try {
    if (size > MAX_FILE_BYTES) throw new InputError(`It has ${size} bytes; the limit is ${MAX_FILE_BYTES}.`)
    const { data, error } = librarySchema.safeParse(JSON.parse(await readFile(path, 'utf8')))
    if (!data) throw new InputError([...error.issues[0].path, error.issues[0].message].join(': '))
    return data.types.map((type) => ({
      ...type,
      examples: type.examples.map(({ origin, signature }) => ({
        origin,
        signature: parseSignature(Buffer.from(signature, 'base64')),
      })),
    }))
  } catch (error) {
    if (!(error instanceof InputError || error instanceof SyntaxError)) throw error
    throw new InputError(
      `${basename(path)} is not a signal library that this Wavesift reads. ${error.message}`,
    )
  }
}

/** A type whose name the library has gains the examples and notes that it lacks. Returns what was imported. */
export async function importLibraryFile(context: WriteContext, path: string): Promise<string> {
  const { workspace } = context
  const types = await readLibraryFile(path)
  return applyEdit(context, (edit) => {
    let [typeCount, exampleCount] = [0, 0]
    for (const namesakes of Map.groupBy(types, ({ name }) => name.toLowerCase()).values()) {
      const [{ name }] = namesakes
      assertValidTypeName(name)
      const existing = findTypeByName(workspace, name)
      const typeId = existing?.id ?? edit.createType({ kind: 'named', name })
      if (!existing) typeCount++
      const present = new Set(listLabels(workspace, typeId).map(({ signature }) => signature.join()))
      for (const { notes, examples } of namesakes) {
        const ownNotes = edit.getType(typeId).notes
        if (!ownNotes.includes(notes)) edit.updateType(typeId, { notes: `${ownNotes}\n${notes}`.trim() })
        for (const example of examples.filter(({ signature }) => !present.has(signature.join()))) {
          edit.addExample(typeId, example)
          exampleCount++
        }
      }
    }
    return `Import ${formatCountedNoun(typeCount, 'new type')} and ${formatCountedNoun(exampleCount, 'example')} from ${basename(path)}`
  })
}

/** Makes the types in a run's model available to the surveys made with that run. */
export function importRunTypes(context: WriteContext, run: Run): void {
  const { workspace } = context
  const types = readSignalTypes(getModelPath(workspace, run))
  applyEdit(context, (edit) => {
    for (const { name, examples } of hasRunTypes(workspace, run.id) ? [] : types) {
      const typeId = edit.createType({ kind: 'named', name }, run.id)
      for (const signature of examples) edit.addExample(typeId, { signature, origin: `Run ${run.id}` })
    }
    return `Import ${formatCountedNoun(types.length, 'type')} from run ${run.id}`
  })
}
