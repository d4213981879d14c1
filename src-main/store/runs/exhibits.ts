import type { Exhibit } from '../../../src-preload/contract/types/methods.ts'
import type { Workspace } from '../types.ts'
import { insertRow } from '../workspace.ts'

export function addExhibits(workspace: Workspace, runId: number, exhibits: Exhibit[]): void {
  for (const exhibit of exhibits) {
    const all = exhibit.kind === 'generated-frames' ? [exhibit.generated, exhibit.real] : exhibit.gainsDb
    all.forEach(({ buffer, byteOffset, byteLength }, position) =>
      insertRow(workspace, 'exhibit_series', {
        run_id: runId,
        kind: exhibit.kind,
        class_name: exhibit.className,
        position,
        series: new Uint8Array(buffer, byteOffset, byteLength),
      }),
    )
  }
}

interface Row {
  kind: Exhibit['kind']
  className: string
  series: Uint8Array
}

export function readExhibits({ db }: Workspace, runId: number): Exhibit[] {
  const rows = db
    .prepare<[number], Row>(
      'SELECT kind, class_name AS className, series FROM exhibit_series WHERE run_id = ? ORDER BY rowid',
    )
    .all(runId)
  return [...Map.groupBy(rows, ({ kind, className }) => `${kind} ${className}`).values()].map((group) => {
    const [{ kind, className }] = group
    const all = group.map(({ series }) => new Float32Array(new Uint8Array(series).buffer))
    return kind === 'generated-frames'
      ? { kind, className, generated: all[0], real: all[1] }
      : { kind, className, gainsDb: all }
  })
}
