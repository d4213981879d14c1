import { expect } from '@playwright/test'
import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import type { AppDriver } from './launch.ts'

const TRACING = '-D -f -qq --seccomp-bpf -e signal=none -e trace=connect,bind,execve -s 300'

/**
 * Has strace list every socket that the app, Chromium's helpers and the engines connect or bind, from each later
 * start on. Gives the check to make at the end of the session.
 */
export function watchNetwork(app: AppDriver): () => void {
  if (spawnSync('strace', [...TRACING.split(' '), 'true']).status !== 0) {
    return () => console.warn('The network was not watched: strace is missing, or may not trace here.')
  }
  const trace = join(app.directory, 'trace')
  const electron = createRequire(import.meta.url)('electron')
  app.executablePath = join(app.directory, 'traced')
  const script = `#!/bin/sh\nexec strace ${TRACING} -A -o '${trace}' '${electron}' "$@"\n`
  writeFileSync(app.executablePath, script, { mode: 0o755 })

  return () => {
    const calls = readFileSync(trace, 'utf8').split('\n')
    const count = (pattern: RegExp) => calls.filter((call) => pattern.test(call)).length
    // Playwright's two debugging ports are the only sockets, and prove that the trace shows sockets at all.
    const debugging = /bind\(.*htons\(0\).*"127\.0\.0\.1"/
    expect(count(debugging)).toBe(2 * count(/execve\(.*--inspect=0/))
    expect(count(/execve\(.*engine\.js/)).toBeGreaterThan(0)
    expect(calls.filter((call) => call.includes('AF_INET') && !debugging.test(call))).toEqual([])
  }
}
