// What an analyst may change of a finished run.
import type { Workspace } from '../types.ts'

export function renameRun({ db }: Workspace, id: number, name: string): void {
  db.prepare('UPDATE runs SET name = ? WHERE id = ?').run(name, id)
}

/** Call this in a transaction. A study that the run belongs to keeps its training, and can train it again. */
export function removeRun({ db }: Workspace, id: number): void {
  db.prepare('DELETE FROM trainings WHERE run_id = ? AND study_id IS NULL').run(id)
  db.prepare("UPDATE trainings SET state = 'stopped', run_id = NULL WHERE run_id = ?").run(id)
  db.prepare('DELETE FROM runs WHERE id = ?').run(id)
}

export function removeUnusedPlans({ db }: Workspace): void {
  db.exec(`
    DELETE FROM recipes WHERE id NOT IN (SELECT recipe_id FROM runs UNION SELECT recipe_id FROM trainings);
    DELETE FROM experiments WHERE id NOT IN (
      SELECT experiment_id FROM runs WHERE experiment_id NOT NULL UNION SELECT experiment_id FROM trainings
    )`)
}
