import { homedir } from 'node:os'
import { join } from 'node:path'

/** Holds this user's preferences and logs. */
export function getConfigDirectory(): string {
  const { WAVESIFT_CONFIG, APPDATA, XDG_CONFIG_HOME } = process.env
  return WAVESIFT_CONFIG || join(APPDATA || XDG_CONFIG_HOME || join(homedir(), '.config'), 'Wavesift')
}
