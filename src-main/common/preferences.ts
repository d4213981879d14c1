import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { writeFileAtomicSync } from './atomicWrite.ts'
import { getConfigDirectory } from './configDirectory.ts'

/** A missing or invalid value falls back to its default. Keys from a newer version are kept. */
const schema = z.looseObject({
  device: z.string().catch('auto'),
  /** The lab's queue of trainings. `server` holds no password, so it may be shown. */
  queue: z
    .object({ enabled: z.boolean(), server: z.string(), password: z.string(), folder: z.string() })
    .nullable()
    .catch(null),
  /** The one last opened from the window, which the next plain launch opens. */
  chosenWorkspace: z.string().nullable().catch(null),
  /** Newest first. */
  recentWorkspaces: z.array(z.string()).catch([]),
  theme: z.enum(['system', 'light', 'dark']).catch('system'),
  zoom: z.number().min(0.5).max(3).catch(1),
  window: z
    .object({ x: z.int(), y: z.int(), width: z.int(), height: z.int(), maximized: z.boolean() })
    .nullable()
    .catch(null),
})

/** Per-user settings, independent of the workspace. */
export type Preferences = z.output<typeof schema>

const getPreferencesPath = () => join(getConfigDirectory(), 'settings.json')

/** Not cached, because the window and the command line share the file. */
export function readPreferences(): Preferences {
  try {
    return schema.parse(JSON.parse(readFileSync(getPreferencesPath(), 'utf8')))
  } catch (error) {
    // The parser's own message quotes the file, and with it perhaps a password.
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT')
      console.warn(`${getPreferencesPath()} cannot be read, so the default settings apply.`)
    return schema.parse({})
  }
}

export function updatePreferences(changes: Partial<Preferences>): void {
  const text = JSON.stringify({ ...readPreferences(), ...changes }, null, 2)
  mkdirSync(getConfigDirectory(), { recursive: true })
  writeFileAtomicSync(getPreferencesPath(), `${text}\n`, 0o600)
}
