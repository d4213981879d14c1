import { spawn } from 'node:child_process'
import { once } from 'node:events'

/** On Linux, gives Electron a virtual display of its own. Returns a function that ends it. */
export default async function startDisplay(): Promise<() => void> {
  if (process.platform !== 'linux') return () => undefined
  const xvfb = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '2560x1600x24', '-nolisten', 'tcp'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  const [number] = await Promise.race([
    once(xvfb.stdout, 'data'),
    once(xvfb, 'exit').then(() => Promise.reject(new Error('it ended at once'))),
  ]).catch((error) => {
    throw new Error(`Xvfb did not start (${error.message}). On Debian or Ubuntu: sudo apt-get install xvfb`)
  })
  process.env.DISPLAY = `:${String(number).trim()}`
  delete process.env.WAYLAND_DISPLAY
  return () => void xvfb.kill()
}
