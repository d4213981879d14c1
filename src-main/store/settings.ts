import type { Workspace } from './types.ts'

type SettingName = 'analyst' | 'report title' | 'report notes'

export const getSetting = ({ db }: Workspace, name: SettingName) =>
  db.prepare<[string], string>('SELECT value FROM settings WHERE name = ?').pluck().get(name)

export function setSetting({ db }: Workspace, name: SettingName, value: string): void {
  db.prepare('INSERT OR REPLACE INTO settings VALUES (?, ?)').run(name, value)
}

/** Who signs labels and reports: the name given in this workspace, or else the account's. */
export const getAnalystName = (workspace: Workspace) =>
  getSetting(workspace, 'analyst') ?? process.env.USER ?? process.env.USERNAME ?? 'Analyst'

export const setAnalystName = (workspace: Workspace, name: string) => setSetting(workspace, 'analyst', name)
