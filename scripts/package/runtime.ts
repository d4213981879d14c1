// Each conda prefix keeps its layout, because its binaries have relative RPATHs.
import { execFileSync } from 'node:child_process'
import {
  cpSync,
  existsSync,
  globSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
} from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { createPrefix } from '../setup/conda.js'
import { linkCxxRuntime, RUNTIME_PREFIX } from '../setup/runtime.js'
import { runOnce, root, SetupError, toolchainDirectory } from '../setup/process.js'
import { listFiles, type Notice } from './licenses.ts'

interface CondaPackage {
  name: string
  version: string
  license?: string
  files: string[]
  extracted_package_dir: string
}

const PROGRAM_OR_LIBRARY = /^bin\/node$|^(targets\/[^/]+\/)?lib\/[^/]+\.so(\.[\d.]+)?$/
/** Symbol tables are over a quarter of libtensorflow. */
const MIN_STRIP_BYTES = 20 << 20

/** Separate from libtensorflow's prefix, because the two require different versions of libabseil. */
const NODE_PREFIX = join(toolchainDirectory, 'package-node')
const NODE_SPEC = `nodejs=${parseInt(process.versions.node)}`

/**
 * Copies Node and libtensorflow with their shared libraries, and returns the licences. conda-forge's Node is preferred
 * to the running one, which may link to system libraries that the target machine lacks.
 */
export function copyRuntime(appDirectory: string): Notice[] {
  const nodeTarget = join(appDirectory, '.toolchain', 'node')
  if (!existsSync(RUNTIME_PREFIX)) return [copyRunningNode(nodeTarget)]
  runOnce(`${NODE_PREFIX}.stamp`, NODE_SPEC, () => {
    rmSync(NODE_PREFIX, { recursive: true, force: true })
    if (!createPrefix(NODE_PREFIX, [NODE_SPEC]))
      throw new SetupError(`micromamba could not install ${NODE_SPEC} from conda-forge.`)
  })
  const tensorflowTarget = join(appDirectory, relative(root, RUNTIME_PREFIX))
  const notices = [...copyPrefix(NODE_PREFIX, nodeTarget), ...copyPrefix(RUNTIME_PREFIX, tensorflowTarget)]
  linkCxxRuntime(tensorflowTarget)
  return notices
}

function copyPrefix(prefix: string, target: string): Notice[] {
  return globSync('conda-meta/*.json', { cwd: prefix }).flatMap((file) => {
    const record: CondaPackage = JSON.parse(readFileSync(join(prefix, file), 'utf8'))
    const binaries = record.files.filter((path) => PROGRAM_OR_LIBRARY.test(path))
    for (const path of binaries) copyBinary(join(prefix, path), join(target, path))
    return binaries.length > 0 ? [createNotice(prefix, record)] : []
  })
}

function copyBinary(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true })
  if (lstatSync(from).size < MIN_STRIP_BYTES) cpSync(from, to, { verbatimSymlinks: true })
  else execFileSync('strip', ['--strip-unneeded', '-o', to, from])
}

function createNotice(
  prefix: string,
  { name, version, license, files, extracted_package_dir: unpacked }: CondaPackage,
): Notice {
  if (!existsSync(unpacked))
    throw new SetupError(
      `The licence of ${name} is no longer in micromamba's cache. Delete .toolchain and run this again.`,
    )
  const installed = files
    .filter((path) => path.startsWith('share/licenses/'))
    .map((path) => join(prefix, path))
  return {
    name,
    version,
    identifier: license,
    files: [...listFiles(join(unpacked, 'info', 'licenses')), ...installed],
  }
}

/** Without conda-forge, libtensorflow is inside tfjs-node's own directory, and Node is one file. */
function copyRunningNode(target: string): Notice {
  const node = realpathSync(process.execPath)
  cpSync(node, join(target, 'bin', basename(node)))
  const files = [join(node, '..', 'LICENSE'), join(node, '..', '..', 'LICENSE')].filter(existsSync)
  return { name: 'nodejs', version: process.versions.node, identifier: 'MIT', files }
}
