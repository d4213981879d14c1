import { hash } from 'node:crypto'
import type { LibraryType } from '../../../src-preload/contract/types/surveys.ts'
import { summariseSignatures } from '../../methods/signalTypes/summary.ts'
import { listSightings } from '../../store/surveys/signals.ts'
import { countLabels, listExamples, listNamedTypes } from '../../store/surveys/signalTypes.ts'
import { listSurveys } from '../../store/surveys/surveys.ts'
import type { Workspace } from '../../store/types.ts'
import { findExampleBurst } from './members.ts'

export const LIBRARY_FORMAT = 'wavesift-signals/1'

export function listLibraryTypes(workspace: Workspace): LibraryType[] {
  const surveyNames = new Map(listSurveys(workspace).map(({ id, name }) => [id, name]))
  const sightings = Map.groupBy(listSightings(workspace), ({ typeId }) => typeId)
  return listNamedTypes(workspace).map(({ id, name, notes }) => {
    const examples = listExamples(workspace, id)
    return {
      id,
      name,
      notes,
      parameters:
        examples.length > 0 ? summariseSignatures(examples.map(({ signature }) => signature)) : null,
      labelCount: countLabels(workspace, id),
      examples: examples.map((example) => ({
        origin: example.origin,
        burst: findExampleBurst(workspace, example),
      })),
      sightings: (sightings.get(id) ?? []).map((signal) => ({
        ...signal,
        surveyName: surveyNames.get(signal.surveyId) ?? '',
      })),
    }
  })
}

/** The content of a library file. With `runId`, only the types that apply to a survey made with that run. */
export const exportLibrary = (workspace: Workspace, runId?: number | null) => ({
  format: LIBRARY_FORMAT,
  types: listNamedTypes(workspace, runId).map(({ id, name, notes }) => ({
    name,
    notes,
    examples: listExamples(workspace, id).map(({ origin, signature }) => ({
      origin,
      signature: Buffer.from(signature).toString('base64'),
    })),
  })),
})

/** Identifies the library's content in a report. */
export function describeLibrary(workspace: Workspace, runId: number | null) {
  const library = exportLibrary(workspace, runId)
  return { typeCount: library.types.length, sha256: hash('sha256', JSON.stringify(library)) }
}
