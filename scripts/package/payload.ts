import type { AfterPackContext } from 'electron-builder'
import { cpSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { root } from '../setup/process.js'
import { readBundledNotices, writeLicences } from './licenses.ts'
import { copyNpmPackages } from './npmPackages.ts'
import { copyRuntime } from './runtime.ts'

/** Adds the runtime dependencies, laid out as in a checkout, and their licences. */
export function addPayload({ packager, appOutDir }: AfterPackContext): void {
  const resources = packager.getResourcesDir(appOutDir)
  const app = join(resources, 'app')
  rmSync(join(resources, 'default_app.asar'), { force: true })
  const notices = [...copyNpmPackages(app), ...copyRuntime(app), ...readBundledNotices()]
  const documents = process.platform === 'darwin' ? resources : appOutDir
  writeLicences(join(documents, 'THIRD-PARTY-LICENCES.txt'), notices)
  for (const name of ['LICENSE', 'README.md', 'CHANGELOG.md', 'docs'])
    cpSync(join(root, name), join(documents, name), { recursive: true })
}
