import type { Adoption, Learning } from '../../../src-preload/contract/types/review.ts'
import { getAnalystName } from '../settings.ts'
import type { Workspace } from '../types.ts'
import { insertRow } from '../workspace.ts'

const UNMEASURED_REASON =
  'None of its frames could be held back: teaching takes at least 20, and a transmission is never split. Label more of it, from other transmissions, and teach again.'

export function addLearning(
  workspace: Workspace,
  runId: number,
  { lessons, figures, ...learning }: Omit<Learning, 'unmeasured'>,
) {
  insertRow(workspace, 'learnings', { run_id: runId, ...learning })
  for (const { className, frames } of lessons) {
    insertRow(workspace, 'learning_lessons', { run_id: runId, class_name: className, frames })
  }
  for (const { measure, className, frames, parentHits, childHits } of figures) {
    const hits = { parent_hits: parentHits, child_hits: childHits }
    insertRow(workspace, 'learning_figures', {
      run_id: runId,
      measure,
      class_name: className,
      frames,
      ...hits,
    })
  }
}

/** Null for a run that was trained or imported. */
export function getLearning({ db }: Workspace, runId: number): Learning | null {
  const selectRows = <Row>(columns: string, table: string) =>
    db.prepare<[number], Row>(`SELECT ${columns} FROM ${table} WHERE run_id = ? ORDER BY rowid`).all(runId)
  const [learning] = selectRows<Omit<Learning, 'lessons' | 'figures' | 'unmeasured'>>(
    'mode, source, author, seconds',
    'learnings',
  )
  if (!learning) return null
  const unmeasuredClasses = db
    .prepare<{ runId: number }, string>(
      `SELECT name FROM run_classes WHERE run_id = :runId
        AND position >= (SELECT count(*) FROM run_classes WHERE run_id = (SELECT parent_id FROM runs WHERE id = :runId))
        AND name NOT IN (SELECT class_name FROM learning_figures WHERE run_id = :runId AND measure = 'newRecall')
      ORDER BY position`,
    )
    .pluck()
    .all({ runId })
  return {
    ...learning,
    unmeasured: unmeasuredClasses.map((className) => ({ className, reason: UNMEASURED_REASON })),
    lessons: selectRows('class_name AS className, frames', 'learning_lessons'),
    figures: selectRows(
      'measure, class_name AS className, frames, parent_hits AS parentHits, child_hits AS childHits',
      'learning_figures',
    ),
  }
}

/** Newest first. */
export const listAdoptions = ({ db }: Workspace) =>
  db
    .prepare<[], Adoption>(
      'SELECT run_id AS runId, created_at AS createdAt, author FROM adoptions ORDER BY id DESC',
    )
    .all()

export function addAdoption(workspace: Workspace, runId: number): void {
  const row = { run_id: runId, created_at: new Date().toISOString(), author: getAnalystName(workspace) }
  insertRow(workspace, 'adoptions', row)
}
