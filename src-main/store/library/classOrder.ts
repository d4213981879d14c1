import type { Workspace } from '../types.ts'

/** Every class name in the order of its arrival, which gives a class the same colour everywhere. */
export function getClassOrder({ db }: Workspace): string[] {
  const names = db
    .prepare<[], string>(
      `SELECT name FROM (
        SELECT c.name, created_at, position FROM dataset_classes c JOIN datasets ON id = dataset_id
        UNION ALL
        SELECT c.name, created_at, position FROM run_classes c JOIN runs ON id = run_id
        UNION ALL
        SELECT new_name, created_at, 0 FROM label_changes JOIN label_entries ON id = entry_id WHERE new_kind = 'class'
      ) ORDER BY created_at, position`,
    )
    .pluck()
    .all()
  return [...new Set(names)]
}
