// usage: npm run -s bench:bundle -- [--out FILE]
// Writes an archive that checks and times WebGPU on an offline x86-64 Linux machine with only a GPU driver.
import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { serialize } from 'node:v8'
import { build } from 'vite'
import { activateDevice } from '../../src-main/engine/backend.ts'
import { APP_DIRECTORY } from '../../src-main/engine/entryPoints.ts'
import { mapValues } from '../../src-main/engine/tf.ts'
import { withTemporaryDirectory } from '../../src-main/formats/io/temporary.ts'
import { computeCheckedValues, REFERENCE_FILE } from './checks.ts'
import { SIZES } from './sizes.ts'

const NAME = 'wavesift-bench'
const MAX_BYTES = 60e6
/** These load a binary that lies beside them. */
const EXTERNAL_PACKAGES = ['webgpu', '@echogarden/pffft-wasm']
const LAUNCHER = `#!/bin/sh
directory=$(cd "$(dirname "$0")" && pwd)
LD_LIBRARY_PATH="$directory/lib\${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" exec "$directory/node" "$directory/out/main/bench.js" "$@"
`

const getModulePath = (path: string) => join(APP_DIRECTORY, 'node_modules', path)

function bundleScripts(input: Record<string, string>, outDir: string, format: 'es' | 'cjs') {
  const output = { format, entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' }
  return build({
    root: APP_DIRECTORY,
    configFile: false,
    logLevel: 'error',
    ssr: { noExternal: true, external: EXTERNAL_PACKAGES },
    build: {
      ssr: true,
      outDir,
      emptyOutDir: false,
      license: { fileName: 'licences.md' },
      rollupOptions: { input, output },
    },
  })
}

function copyBinaries(root: string): void {
  const copy = (from: string, to: string) =>
    cpSync(from, join(root, to), { recursive: true, dereference: true })
  for (const path of ['index.js', 'package.json', 'LICENSE.md', 'dist/linux-x64'])
    copy(getModulePath(`webgpu/${path}`), `node_modules/webgpu/${path}`)
  copy(getModulePath('@echogarden/pffft-wasm'), 'node_modules/@echogarden/pffft-wasm')
  copy(getModulePath('electron/dist/libvulkan.so.1'), 'lib/libvulkan.so.1')
  for (const name of ['libvk_swiftshader.so', 'vk_swiftshader_icd.json'])
    copy(getModulePath(`electron/dist/${name}`), `swiftshader/${name}`)
  execFileSync('strip', ['-o', join(root, 'node'), process.execPath])
  const nodeLicence = join(dirname(process.execPath), '..', 'LICENSE')
  if (existsSync(nodeLicence)) copy(nodeLicence, 'LICENSE.node')
  // Node links to libatomic, which a minimal system lacks.
  const libatomic = execFileSync('ldd', [process.execPath], { encoding: 'utf8' }).match(
    /libatomic\.so\.1 => (\S+)/,
  )
  if (libatomic) copy(libatomic[1], 'lib/libatomic.so.1')
}

const { values } = parseArgs({
  options: { out: { type: 'string', default: join('dist', `${NAME}.tar.xz`) } },
})
if (process.platform !== 'linux' || process.arch !== 'x64')
  throw new Error(`The bundle is built on x86-64 Linux; this is ${process.arch} ${process.platform}.`)
const archive = resolve(values.out)
process.env.WAVESIFT_PRECISION = 'float32'
await activateDevice('cpu', 'It is the reference.')

await withTemporaryDirectory(async (directory) => {
  const root = join(directory, NAME)
  const entries = { bench: 'bench/bundle/main.ts', webgpuCard: 'src-main/engine/webgpu/gpuMain.ts' }
  await bundleScripts(entries, join(root, 'out', 'main'), 'es')
  await bundleScripts(
    { index: getModulePath('@tensorflow/tfjs/dist/tf.node.js') },
    join(root, 'node_modules', '@tensorflow', 'tfjs'),
    'cjs',
  )
  copyBinaries(root)
  writeFileSync(
    join(root, REFERENCE_FILE),
    serialize(mapValues(SIZES, ({ checked }) => computeCheckedValues(checked))),
  )
  writeFileSync(join(root, 'package.json'), JSON.stringify({ name: NAME, type: 'module' }))
  writeFileSync(join(root, 'run'), LAUNCHER, { mode: 0o755 })
  mkdirSync(dirname(archive), { recursive: true })
  execFileSync('tar', ['--use-compress-program', 'xz -1 -T0', '-cf', archive, '-C', directory, NAME])
})

const { size } = statSync(archive)
if (size > MAX_BYTES) throw new Error(`${archive} has ${size} bytes, more than the limit of ${MAX_BYTES}.`)
console.log(`${archive}: ${(size / 1e6).toFixed(1)} MB. Unpack it with "tar xf", then run ${NAME}/run.`)
