import { execSync } from 'node:child_process'
import { cpSync, readdirSync, statSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import { root } from '../setup/process.js'
import type { Notice } from './licenses.ts'

interface NpmPackage {
  name: string
  version: string
  license?: string
  /** Relative to the checkout. */
  location: string
}

/** tfjs-node is listed for development only, so that a global install does not run its download. */
const TFJS_NODE = '[name="@tensorflow/tfjs-node-gpu"]'
const RUNTIME_PACKAGE_QUERY = `.prod, ${TFJS_NODE}, ${TFJS_NODE} *`
/** What only installers, compilers, browsers and other runtimes load. */
const UNUSED_PACKAGE = /^(@types\/.*|@webgpu\/types|adm-zip|bare-.*|core-js|node-addon-api|tar)$/

const PLATFORM = `${process.platform}-(${process.arch}|universal)`
const UNUSED_FILES = [
  /\.(map|[cm]?ts|md)$/,
  /^better-sqlite3\/(deps|src)$/,
  new RegExp(`^(better-sqlite3/prebuilds|webgpu/dist)/(?!${PLATFORM})`),
  // Of a tfjs package's many builds, Node loads one.
  /^@tensorflow\/(?!tfjs-node)[^/]+\/(?!package\.json$|dist$|dist\/[^/]+\.node\.js$)/,
]

/** Copies what the built code loads, and returns the licences. */
export function copyNpmPackages(appDirectory: string): Notice[] {
  const options = { cwd: root, encoding: 'utf8', maxBuffer: 1 << 28 } as const
  const packages: NpmPackage[] = JSON.parse(
    execSync(`npm query ${JSON.stringify(RUNTIME_PACKAGE_QUERY)} --loglevel=error`, options),
  )
  return packages
    .filter(({ name, location }) => location && !UNUSED_PACKAGE.test(name))
    .map(({ name, version, license, location }) => {
      const directory = join(root, location)
      const filter = (path: string) => {
        const inside = [name, ...relative(directory, path).split(sep)].join('/')
        const isNested = inside === `${name}/node_modules`
        return path === directory || !(isNested || UNUSED_FILES.some((pattern) => pattern.test(inside)))
      }
      cpSync(directory, join(appDirectory, location), { recursive: true, verbatimSymlinks: true, filter })
      const files = readdirSync(directory)
        .filter((file) => /licen[cs]e|copying|notice/i.test(file))
        .map((file) => join(directory, file))
        .filter((path) => statSync(path).isFile())
      return { name, version, identifier: license, files }
    })
}
