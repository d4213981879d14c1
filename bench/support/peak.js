// Loaded into the command line and its engines: each writes its peak memory and CPU time to a file.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

function record() {
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage()
  // On Linux a process inherits maxRSS from the one that started it.
  const own = process.platform === 'linux' && /VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))
  const usage = { kilobytes: own ? Number(own[1]) : maxRSS, microseconds: userCPUTime + systemCPUTime }
  writeFileSync(join(String(process.env.WAVESIFT_PEAK_DIRECTORY), String(process.pid)), JSON.stringify(usage))
}
process.on('exit', record)

// The engine is killed once it has answered, so it records just before.
const send = process.send?.bind(process)
if (send) {
  process.send = (/** @type {{ type: string }} */ message) => {
    if (message.type !== 'progress') record()
    return send(message)
  }
}
