import { join } from 'node:path'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { EXAMPLE_SURVEY_NAME } from '../../../src-preload/shared/signalText.ts'
import { findCommonBursts } from '../../methods/signalTypes/teaching.ts'
import type { Context } from '../../queries/context.ts'
import { listCaptures } from '../../store/surveys/captures.ts'
import { findTypeByName } from '../../store/surveys/signalTypes.ts'
import { readBurstPages } from '../../store/surveys/signatures.ts'
import { getCacheDirectory } from '../../store/workspace.ts'
import { scanSurvey } from './scanning.ts'
import { createSurvey, findIdenticalSurvey, queueFiles } from './sources.ts'
import { applyEdit } from './typeEdits.ts'

async function scanDay(
  context: Context,
  run: Run,
  paths: string[],
  settings: { name: string; baselineId?: number },
) {
  const surveyId =
    findIdenticalSurvey(context.workspace, paths, {})?.id ?? createSurvey(context, paths, settings)
  await queueFiles(context, surveyId, [], paths)
  await scanSurvey(context, surveyId, run)
  return surveyId
}

/** Two generated days. The first teaches its types and is the baseline of the second, whose id is returned. */
export async function addExampleSurvey(context: Context, run: Run): Promise<number> {
  const { workspace, jobs } = context
  const { paths, knownTypes } = await jobs.run(
    'writeExampleSurvey',
    { directory: join(getCacheDirectory(workspace), 'example') },
    { title: 'Generating the example captures' },
  )
  const firstDay = knownTypes.flatMap((type) => type.paths)
  const baselineId = await scanDay(context, run, firstDay, { name: `${EXAMPLE_SURVEY_NAME} 1` })

  const recordingIds = new Map(
    listCaptures(workspace, baselineId).captures.map(({ path, recordingId }) => [path, recordingId]),
  )
  const bursts = [...readBurstPages(workspace, baselineId)].flat()
  applyEdit(
    context,
    (edit) => {
      for (const type of knownTypes) {
        const name = `Example ${type.name.toLowerCase()}`
        if (findTypeByName(workspace, name)) continue
        const captures = type.paths.map((path) =>
          bursts.filter((burst) => burst.recordingId === recordingIds.get(path)),
        )
        const burstIds = findCommonBursts(captures.map((own) => own.map(({ signature }) => signature))).map(
          ({ captureIndex, burstIndex }) => captures[captureIndex][burstIndex].id,
        )
        const typeId = edit.createType({ kind: 'named', name, notes: 'A generated transmitter.' })
        edit.setLabels(edit.ensureLabels(burstIds), typeId, 'member')
      }
      return "Teach the types of the example's first day"
    },
    'Example',
  )
  const secondDay = paths.filter((path) => !firstDay.includes(path))
  return scanDay(context, run, secondDay, { name: `${EXAMPLE_SURVEY_NAME} 2`, baselineId })
}
