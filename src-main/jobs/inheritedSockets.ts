import { closeSync, readdirSync, statSync } from 'node:fs'

/** Standard input, output and error, and the channel to main. */
const OWN_DESCRIPTORS = 4

/**
 * On Linux a child of Electron inherits Chromium's sockets. Held open here, they hide the exit of a process such as
 * the GPU's from Chromium, which then waits for it and never draws the window.
 */
export function closeInheritedSockets(): void {
  if (process.platform !== 'linux' || !process.versions.electron) return
  for (const descriptor of readdirSync('/proc/self/fd').map(Number)) {
    const isSocket = statSync(`/proc/self/fd/${descriptor}`, { throwIfNoEntry: false })?.isSocket()
    if (isSocket && descriptor >= OWN_DESCRIPTORS) closeSync(descriptor)
  }
}
