import type { Budget, Recipe, Settings } from '../../../src-preload/contract/types/methods.ts'
import type { Workspace } from '../types.ts'
import { insertRow } from '../workspace.ts'

export function addRecipe(workspace: Workspace, recipe: Recipe): number {
  const { method, budget, backbone, objective, scorer, training } = recipe
  const id = insertRow(workspace, 'recipes', {
    method,
    budget,
    backbone: backbone.id,
    objective: objective.id,
    scorer: scorer.id,
  })
  const parts = {
    backbone: backbone.settings,
    objective: objective.settings,
    scorer: scorer.settings,
    training,
  }
  for (const [part, settings] of Object.entries(parts)) {
    for (const [name, value] of Object.entries(settings)) {
      insertRow(workspace, 'recipe_settings', {
        recipe_id: id,
        part,
        name,
        number: typeof value === 'number' ? value : null,
        text: typeof value === 'string' ? value : null,
        flag: typeof value === 'boolean' ? Number(value) : null,
      })
    }
  }
  return id
}

interface SettingRow {
  name: string
  number: number | null
  text: string | null
  flag: number | null
}

export function getRecipe({ db }: Workspace, id: number): Recipe {
  const row = db.prepare('SELECT * FROM recipes WHERE id = ?').get(id) as Record<keyof Recipe, string>
  const rows = db.prepare<[number, string], SettingRow>(
    'SELECT * FROM recipe_settings WHERE recipe_id = ? AND part = ? ORDER BY rowid',
  )
  const settings = (part: string): Settings =>
    Object.fromEntries(
      rows.all(id, part).map(({ name, number, text, flag }) => [name, number ?? text ?? flag === 1]),
    )
  const readChoice = (part: keyof Recipe) => ({ id: row[part], settings: settings(part) })
  return {
    method: row.method,
    budget: row.budget as Budget,
    backbone: readChoice('backbone'),
    objective: readChoice('objective'),
    scorer: readChoice('scorer'),
    training: settings('training'),
  }
}
