import { copyFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join, relative } from 'node:path'
import { MICROMAMBA_ADVICE } from './conda.js'
import { ensureCudaLibraries, hasNvidiaDriver } from './cuda.js'
import { runOptionalStep } from './optionalStep.js'
import { ensureCondaTensorflow, hasCondaCudaBuild, RUNTIME_PREFIX } from './runtime.js'
import { modulesDirectory, runOnce, printStatus, SetupError, runStep } from './process.js'
import { requireCompiler } from './system.js'

const tfjsNode = join(modulesDirectory, '@tensorflow', 'tfjs-node-gpu')
const binding = join(tfjsNode, 'lib', 'napi-v8', 'tfjs_binding.node')
const stampPath = join(tfjsNode, '.wavesift-binding')
const gpuDownloadMarker = join(tfjsNode, 'deps', '.wavesift-gpu')

/** Set-up goes on without either part. @param {boolean} [shouldRetry] Whether to repeat a part that failed before. */
export function ensureTensorflow(shouldRetry = false) {
  const consequence =
    'Without libtensorflow, training needs a GPU; scanning and the starter model work on the CPU.'
  runOptionalStep('tensorflow', consequence, shouldRetry, () => {
    const usesConda = ensureCondaTensorflow(shouldRetry)
    if (shouldRetry && !usesConda && !existsSync(gpuDownloadMarker) && hasNvidiaDriver())
      rmSync(stampPath, { force: true })
    runOnce(stampPath, usesConda ? 'conda-forge' : 'download', () =>
      usesConda ? compileBinding(RUNTIME_PREFIX) : downloadBinding(),
    )
    if (process.platform !== 'linux' || !(usesConda ? hasCondaCudaBuild() : existsSync(gpuDownloadMarker)))
      return
    runOptionalStep('cuda', 'The CPU and WebGPU work without them.', shouldRetry, () =>
      ensureCudaLibraries(usesConda ? 'conda' : 'download'),
    )
  })
}

/** @param {string} prefix */
function compileBinding(prefix) {
  requireCompiler()
  printStatus('Compiling the TensorFlow binding…')
  mkdirSync(dirname(binding), { recursive: true })
  const libraries = join(prefix, 'lib')
  const compiled = runStep('c++', [
    ...['-std=c++17', '-O2', '-w', '-shared', '-fPIC', '-DNAPI_VERSION=8'],
    '-DNODE_GYP_MODULE_NAME=tfjs_binding',
    ...[`-I${join(prefix, 'include')}`, `-I${join(modulesDirectory, 'node-api-headers', 'include')}`],
    ...['tfjs_backend.cc', 'tfjs_binding.cc'].map((source) => join(tfjsNode, 'binding', source)),
    ...[`-L${libraries}`, '-ltensorflow', '-ltensorflow_framework'],
    // Relative, so that the checkout can be moved.
    `-Wl,-rpath,$ORIGIN/${relative(dirname(binding), libraries)}`,
    ...['-o', binding],
  ])
  if (!compiled) throw new SetupError('The TensorFlow binding did not compile; the message is above.')
}

function downloadBinding() {
  const variant = hasNvidiaDriver() ? 'gpu' : 'cpu'
  printStatus(`Downloading libtensorflow (${variant})…`)
  // The installer calls node-pre-gyp by name.
  const PATH = `${join(modulesDirectory, '.bin')}${delimiter}${process.env.PATH}`
  runStep(process.execPath, [join('scripts', 'install.js'), variant, 'download'], {
    cwd: tfjsNode,
    env: { ...process.env, PATH },
  })
  if (!existsSync(binding))
    throw new SetupError(
      'libtensorflow could not be downloaded and linked. This requires network access, Python 3 and a C++ compiler. ' +
        `On a restricted network with Linux, ${MICROMAMBA_ADVICE}.`,
    )
  // The installer puts it under the running Node's Node-API version, where the binding does not look.
  if (process.platform === 'win32') {
    const target = join(dirname(binding), 'tensorflow.dll')
    rmSync(target, { force: true })
    copyFileSync(join(tfjsNode, 'deps', 'lib', 'tensorflow.dll'), target)
  }
  if (variant === 'gpu') writeFileSync(gpuDownloadMarker, '')
}
